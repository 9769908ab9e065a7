"""Identification: which of the gallery's people does each probe show?"""

from collections.abc import Iterator
from functools import cache
from itertools import islice

import numpy as np

from fr_bench.errors import NotApplicableError, first_few
from fr_bench.evaluation.identification import IdentificationResults
from fr_bench.evaluation.scores import FULL_MATRIX_LIMIT, KEPT, Probes, Scores, columns_of
from fr_bench.experiment.memory import require_room
from fr_bench.experiment.options import Options
from fr_bench.experiment.protocol import Split, held_out_split, make_split, person_folds, redrawn
from fr_bench.experiment.selection import Grid, best_point, cross_fitted, with_point
from fr_bench.experiment.summary import describe_split
from fr_bench.experiment.task import Task
from fr_bench.methods.base import Method
from fr_bench.pictures.picture_set import PictureSet
from fr_bench.recogniser.pipeline import Training, learned_part
from fr_bench.support.arrays import Array
from fr_bench.support.fingerprint import fingerprint
from fr_bench.support.progress import progress


class Identification(Task):
    use = "target"

    @staticmethod
    def reads_source(method: Method, options: Options, is_named: bool) -> bool:
        """With folds, the target's other people are the source."""
        learns = method.needs.source and (is_named or not method.needs.spares_source)
        return options.folds is None and (learns or options.select == "source")

    def run(self) -> IdentificationResults:
        splits, target = self._splits(), self.target
        require_room(self.pipeline, splits[0])
        self.source_size = len(splits[0].source)
        for split in splits:
            gallery = split.unprobed_gallery if self.mean_gallery else split.gallery
            if len(gallery) < len(split.gallery):
                self.guard.mark("each gallery face is the mean of its person's pictures, the probes among them.")
            training = target.only(gallery + split.fit_gallery)
            self.guard.check(self._pool.only(split.source), training, target.only(split.probes))
            self.guard.notes += _unenrolled(split)
        self.summary = describe_split(splits[0], self._pool, target, self.pipeline)
        scores = [self._scores(split) for split in (progress(splits, "Splits") if splits[1:] else splits)]
        if any(each.truncated for each in scores):
            self.guard.notes.append(
                f"Only each probe's best {KEPT} scores are kept. Ranks are exact; ROC figures are approximate."
            )
        return IdentificationResults(scores)

    @property
    def _pool(self) -> PictureSet:
        return self.source or self.target

    def _splits(self) -> list[Split]:
        folds, draws, pictures = self.options.folds, self.options.draws, self.target.pictures
        splits = person_folds(pictures, folds) if folds else [make_split(self.source.pictures, pictures)]
        if self.mean_gallery and draws and splits[0].unprobed_gallery != splits[0].gallery:
            raise NotApplicableError("This mean-face gallery uses every picture, so there is nothing to draw.")
        generator = np.random.default_rng(self.options.seed)
        return [redrawn(split, generator) for split in splits for _ in range(draws)] if draws else splits

    def _scores(self, split: Split) -> Scores:
        """One split, under the selection rule."""
        grid, probes = self.grid, self.target.only(split.probes)
        if self.options.select == "source" and len(grid) > 1:
            inner = held_out_split(split.source, 1 if self.mean_gallery else len(split.gallery) // len(split.enrolled))
            training = self._training(inner, self._pool, mean_gallery=False)
            grid = [grid[best_point(self._candidates(grid, inner, self._pool, training), _truth(inner))[0][0]]]
        training = self._training(split, self.target, self.mean_gallery)
        if (learned := len(learned_part(self.target.only(split.gallery)))) < len(
            split.gallery
        ) and not split.fit_gallery:
            self.guard.notes.append(f"The method learned from {learned:,} gallery pictures, and enrolled all.")
        pipeline = None
        if len(grid) == 1:
            pipeline = self.fitted(with_point(self.pipeline.method, grid[0]), training)
            indices, blocks = [0], pipeline.score_blocks(probes, split.frames)
        else:
            choose = cross_fitted if self.options.select == "crossfit" else best_point
            indices, values = choose(self._candidates(grid, split, self.target, training), _truth(split))
            blocks = iter([values])
        self.chosen += [grid[index] for index in indices if grid[index]]
        scores = Scores.of(blocks, split.enrolled, _described_probes(split, probes))
        self.artifacts = pipeline.artifacts() if pipeline else {}
        return scores

    def _training(self, split: Split, within: PictureSet, mean_gallery: bool) -> Training:
        source, gallery = self._pool.only(split.source), within.only(split.gallery)
        return self.pipeline.training(source, gallery, within.only(split.fit_gallery), mean_gallery)

    def _candidates(self, grid: Grid, split: Split, within: PictureSet, training: Training) -> Iterator[Array]:
        """The scores of each point of the grid."""
        if len(split.probes) * len(split.enrolled) > FULL_MATRIX_LIMIT:
            raise NotApplicableError(
                f"Choosing parameters needs at most {FULL_MATRIX_LIMIT:,} scores. Use select=fixed."
            )
        template, probes = self.pipeline.method, within.only(split.probes)
        shared = training._replace(at_side=cache(training.at_side))

        def scores_of(method: Method) -> Array:
            return np.concatenate(list(self.fitted(method, shared).score_blocks(probes, split.frames)))

        scored = template.scores_over((with_point(template, point) for point in grid), scores_of)
        return iter(progress(scored, "Grid", total=len(grid)))


def _truth(split: Split) -> Array:
    return np.where(split.missed, -1, columns_of(split.people, split.enrolled))


def _unenrolled(split: Split) -> list[str]:
    people = {probe.person for probe in split.probes}
    kinds = {
        "These people could not be enrolled, so their probes are misses:": people & split.lost,
        "Probes of people outside the gallery count only as impostors, in the open-set figures:": (
            people - split.lost - set(split.enrolled)
        ),
    }
    return [kind + first_few(sorted(names), 20) for kind, names in kinds.items() if names]


def _described_probes(split: Split, pictures: PictureSet) -> Probes:
    """A template has the name of its first frame, the size of its largest, and the details that its frames share."""
    digests, details = iter(pictures.pixel_digests().tolist()), []
    joined = [list(islice(digests, frames)) for frames in split.frames]
    columns = list(dict.fromkeys(column for probe in split.probes for column, _ in probe.details))
    for own in split.templates if columns else []:
        values = [{dict(frame.details).get(column, "") for frame in own} for column in columns]
        details.append([each.pop() if len(each) == 1 else "(several)" for each in values])
    return Probes(
        people=split.people,
        names=np.array([own[0].stored_name for own in split.templates]),
        digests=np.array([fingerprint(sorted(own)) if own[1:] else own[0] for own in joined]),
        sets={name: split.by_row(mask, np.logical_or) for name, mask in split.probe_sets.items()},
        faceless=split.missed,
        lost=np.isin(split.people, list(split.lost)),
        sizes=split.by_row(pictures.sizes(), np.fmax),
        details=dict(zip(columns, map(np.array, zip(*details, strict=True)), strict=True)),
    )
