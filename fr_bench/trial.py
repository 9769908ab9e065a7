"""Fitting and scoring one split, under the experiment's selection rule."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from fr_bench.arrays import Array, row_blocks
from fr_bench.errors import NotApplicableError
from fr_bench.evaluation.scores import Scores, columns_of
from fr_bench.experiment import Experiment
from fr_bench.methods.base import Method
from fr_bench.picture_set import PictureSet
from fr_bench.progress import progress
from fr_bench.protocol import Split, held_out_split
from fr_bench.selection import Grid, best_point, cross_fitted, with_point
from fr_bench.views import Views


@dataclass
class Trial:
    """A method receives `Faces` to learn from and bare arrays to score. Probes' people stay in this class."""

    experiment: Experiment
    source_set: PictureSet
    target_set: PictureSet
    clock: Callable[[], float]
    seconds: dict[str, float] = field(default_factory=lambda: {"fit": 0.0, "score": 0.0})
    chosen: Grid = field(default_factory=list)

    @property
    def views(self) -> Views:
        return Views(self.experiment.preprocess, self.experiment.features, self.experiment.method.coupled)

    def run(self, split: Split) -> Scores:
        grid, rule = self.experiment.grid, self.experiment.options.select
        if rule == "source" and len(grid) > 1:
            inner = held_out_split(split.source, len(split.gallery) // len(_gallery_people(split)))
            grid = [grid[best_point(self._candidates(grid, inner, self.source_set), _truth(inner))[0]]]
        candidates = self._candidates(grid, split, self.target_set)
        if len(grid) == 1:
            indices, values = [0], next(candidates)
        elif rule == "crossfit":
            indices, values = cross_fitted(candidates, _truth(split))
        else:
            index, values = best_point(candidates, _truth(split))
            indices = [index]
        self.chosen += [grid[index] for index in indices if grid[index]]
        return Scores(
            values,
            _gallery_people(split),
            np.array([probe.person for probe in split.probes]),
            np.array([probe.name for probe in split.probes]),
            np.array(list(split.probe_sets)),
            np.stack(list(split.probe_sets.values())),
        )

    def _candidates(self, grid: Grid, split: Split, within: PictureSet) -> Iterator[Array]:
        """The scores of each point of the grid."""
        views, template = self.views, self.experiment.method
        source = views.training(split.source, self.source_set) if template.takes_source else None
        gallery = views.training(split.gallery, within, within.listing.mean_gallery)
        fit_gallery = views.training(split.fit_gallery, within) if split.fit_gallery else None

        def scores_of(method: Method) -> Array:
            started = self.clock()
            method.fit(source, gallery if fit_gallery is None else fit_gallery)
            if fit_gallery is not None:
                method.enrol(gallery)
            self.seconds["fit"] += self.clock() - started
            return self._score(method, split, within)

        methods = (with_point(template, point) for point in grid)
        scored = template.scores_over(methods, scores_of)
        return iter(progress(scored, "Grid", total=len(grid))) if len(grid) > 1 else scored

    def _score(self, method: Method, split: Split, within: PictureSet) -> Array:
        values = np.empty((len(split.probes), len(method.classes_)), dtype=np.float32)
        blocks = list(row_blocks(len(values), max(self.experiment.preprocess.size**2, values.shape[1])))
        for block in progress(blocks, "Scoring"):
            probes = self.views.probes(split.probes[block], within)
            started = self.clock()
            values[block] = method.decision_function(probes)
            self.seconds["score"] += self.clock() - started
        if not np.isfinite(values).all():
            raise NotApplicableError(f"{type(method).__name__} gave scores that are not finite on this data.")
        return values


def _gallery_people(split: Split) -> Array:
    return np.array(list(dict.fromkeys(picture.person for picture in split.gallery)))


def _truth(split: Split) -> Array:
    return columns_of(np.array([probe.person for probe in split.probes]), _gallery_people(split))
