"""Verification: do two pictures, or two videos, show one person?"""

from collections.abc import Sequence

import numpy as np

from fr_bench.datasets.pairs import Pair, pairs_in
from fr_bench.errors import DataError, NotApplicableError, SettingError
from fr_bench.evaluation.scores import PairScores
from fr_bench.evaluation.verification import VerificationResults
from fr_bench.experiment.options import Options
from fr_bench.experiment.summary import describe_pictures
from fr_bench.experiment.task import Task
from fr_bench.faces import Faces
from fr_bench.methods.base import EmbeddingMethod, Method
from fr_bench.pictures.picture import Picture
from fr_bench.recogniser.pipeline import Described, Pipeline, Training
from fr_bench.support.arrays import Array
from fr_bench.support.fingerprint import fingerprint


class Verification(Task):
    """A pair's first side is treated as a gallery picture, and its second as a probe. With no face, it is refused."""

    use = "pairs"

    @staticmethod
    def reads_source(method: Method, options: Options, is_named: bool) -> bool:
        if not isinstance(method, EmbeddingMethod):
            raise NotApplicableError(f"Verification needs an embedding, and {type(method).__name__} gives none.")
        if options.select != "fixed" or options.draws or options.folds:
            raise SettingError("Verification takes its folds from its pair list. Leave select, draws and folds unset.")
        return method.needs.source or (is_named and method.needs.coupled)

    def run(self) -> VerificationResults:
        pairs, target = pairs_in(self.target.pictures), self.target
        tested = target.only({picture.name: picture for picture in target.pictures}.values())
        self.guard.check(self.source, target[:0], tested)
        self.summary = describe_pictures({"Source": self.source, f"{len(pairs):,} pairs": tested})
        folds, same = np.array([pair.fold for pair in pairs]), np.array([pair.same for pair in pairs])
        if len(set(folds)) < 2 or any(len(set(same[folds == fold])) < 2 for fold in set(folds)):
            raise DataError(
                "Verification needs at least two folds, so that a threshold comes from other pairs than it judges, "
                "and both same-person and different-person pairs in each fold. Is the list sorted by kind?"
            )
        pipeline = self.fitted(self.pipeline.method, self._training(pairs))
        values, sides = np.full(len(pairs), -np.inf), self._sides(pipeline, pairs)
        for side in np.unique(sides[sides >= 0]).tolist():
            chosen = [pair for pair, own in zip(pairs, sides, strict=True) if own == side]
            first = self._templates(pipeline, [pair.first for pair in chosen], False, side)
            second = self._templates(pipeline, [pair.second for pair in chosen], True, side)
            values[sides == side] = pipeline.embedding_at(side).pair_scores(first, second)
        self.source_size, self.artifacts = len(self.source), pipeline.artifacts()
        halves = [half for pair in pairs for half in (pair.first, pair.second)]
        known = [(s[0].person, s[0].stored_name, fingerprint(target.only(s).pixel_digests())) for s in halves]
        people, names, digests = (np.reshape(column, (-1, 2)) for column in zip(*known, strict=True))
        return VerificationResults([PairScores(values, same, folds, people, names, digests)])

    def _training(self, pairs: Sequence[Pair]) -> Training:
        """There is no gallery to learn from, so the first picture of each source person stands in for one."""
        layout = self.pipeline.layout(self.target.only(pair.first[0] for pair in pairs))
        taught = self.pipeline.located(self.source, layout, as_source=True) if self.source else None

        def at_side(side: int) -> Described:
            if taught:
                source = self.pipeline.at_side(side).described(taught, as_source=True)
                return Described(source, source[np.unique(source.labels, return_index=True)[1]])
            # A blank face of the right shape: nothing of a test picture may be learned.
            shaped = self.pipeline.at_side(side).described(self.target[:1])
            return Described(None, Faces(np.zeros_like(shaped.samples), np.zeros(1), np.zeros_like(shaped.low_samples)))

        return Training(at_side, np.empty(0), layout)

    def _sides(self, pipeline: Pipeline, pairs: Sequence[Pair]) -> Array:
        """The side at which each pair is scored, by its largest probe. It is -1 if either half has no face."""
        probes = pipeline.located(self.target.only(p for pair in pairs for p in pair.second), pipeline.layout_)
        sizes = np.fmax.reduceat(probes.sizes(), np.cumsum([0, *(len(pair.second) for pair in pairs[:-1])]))
        return np.where([bool(_found(p.first) and _found(p.second)) for p in pairs], pipeline.sides(sizes), -1)

    def _templates(self, pipeline: Pipeline, halves: Sequence[Sequence[Picture]], as_probes: bool, side: int) -> Array:
        """One row for each half of a pair. A video's is the mean of its frames'. Each picture is embedded once."""
        pictures = {picture.name: picture for half in halves for picture in _found(half)}
        embedded = pipeline.embed(self.target.only(pictures.values()), as_probes, side)
        rows = {name: row for row, name in enumerate(pictures)}
        return np.stack([embedded[[rows[picture.name] for picture in _found(half)]].mean(axis=0) for half in halves])


def _found(pictures: Sequence[Picture]) -> list[Picture]:
    return [picture for picture in pictures if not picture.faceless]
