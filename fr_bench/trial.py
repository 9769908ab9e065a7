"""Fitting and scoring. A method gets `Faces` to learn from and bare arrays to score: probes' people stay here."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np

from fr_bench.arrays import Array, row_blocks
from fr_bench.errors import NotApplicableError
from fr_bench.evaluation.scores import FULL_MATRIX_LIMIT, Scores, columns_of
from fr_bench.experiment import Experiment
from fr_bench.faces import Faces
from fr_bench.methods.base import Method
from fr_bench.picture_set import PictureSet
from fr_bench.progress import progress
from fr_bench.protocol import Split, held_out_split
from fr_bench.selection import Grid, best_point, cross_fitted, with_point
from fr_bench.views import Views


@dataclass
class Trial:
    """What identification and verification share: the views, the clock, and what a run keeps besides scores."""

    experiment: Experiment
    source_set: PictureSet
    target_set: PictureSet
    clock: Callable[[], float]
    seconds: dict[str, float] = field(default_factory=lambda: {"fit": 0.0, "score": 0.0})
    chosen: Grid = field(default_factory=list)
    artifacts: dict[str, bytes] = field(default_factory=dict)

    @property
    def views(self) -> Views:
        experiment = self.experiment
        return Views(experiment.preprocess, experiment.features, experiment.method.coupled, experiment.options.seed)

    @contextmanager
    def timing(self, step: str) -> Iterator[None]:
        started = self.clock()
        yield
        self.seconds[step] += self.clock() - started

    def finite(self, values: Array) -> Array:
        if not np.isfinite(values).all():
            raise NotApplicableError(f"{self.experiment.names['method']} gave scores that are not finite on this data.")
        return values


class Identification(Trial):
    def run(self, split: Split) -> Scores:
        """One split, under the experiment's selection rule."""
        grid, rule = self.experiment.grid, self.experiment.options.select
        if rule == "source" and len(grid) > 1:
            inner = held_out_split(split.source, len(split.gallery) // len(_gallery_people(split)))
            grid = [grid[best_point(self._candidates(grid, inner, self.source_set), _truth(inner))[0]]]
        if len(grid) == 1:
            method = self._fitter(split, self.target_set)(with_point(self.experiment.method, grid[0]))
            self.artifacts = method.artifacts()
            indices, blocks = [0], self._blocks(method, split, self.target_set)
        elif rule == "crossfit":
            indices, values = cross_fitted(self._candidates(grid, split, self.target_set), _truth(split))
            blocks = iter([values])
        else:
            index, values = best_point(self._candidates(grid, split, self.target_set), _truth(split))
            indices, blocks = [index], iter([values])
        self.chosen += [grid[index] for index in indices if grid[index]]
        people, names = np.array([p.person for p in split.probes]), np.array([p.name for p in split.probes])
        return Scores.of(blocks, _gallery_people(split), people, names, split.probe_sets)

    def _candidates(self, grid: Grid, split: Split, within: PictureSet) -> Iterator[Array]:
        """The scores of each point of the grid."""
        if len(split.probes) * len(_gallery_people(split)) > FULL_MATRIX_LIMIT:
            raise NotApplicableError(
                f"Choosing parameters needs at most {FULL_MATRIX_LIMIT:,} scores. Use select=fixed."
            )
        fit, template = self._fitter(split, within), self.experiment.method

        def scores_of(method: Method) -> Array:
            return np.concatenate(list(self._blocks(fit(method), split, within)))

        scored = template.scores_over((with_point(template, point) for point in grid), scores_of)
        return (scores.astype(np.float32) for scores in progress(scored, "Grid", total=len(grid)))

    def _fitter(self, split: Split, within: PictureSet) -> Callable[[Method], Method]:
        views = self.views
        source: Faces | None = (
            views.training(split.source, self.source_set) if self.experiment.method.takes_source else None
        )
        fit_gallery = views.training(split.learned_gallery, within) if split.learned_gallery else None
        if fit_gallery is None or within.listing.mean_gallery:
            gallery = views.training(split.gallery, within, within.listing.mean_gallery)
        else:
            gallery = views.on_demand(split.gallery, within)

        def fit(method: Method) -> Method:
            with self.timing("fit"):
                return (
                    method.fit(source, gallery)
                    if fit_gallery is None
                    else method.fit(source, fit_gallery).enrol(gallery)
                )

        return fit

    def _blocks(self, method: Method, split: Split, within: PictureSet) -> Iterator[Array]:
        blocks = row_blocks(len(split.probes), max(self.experiment.preprocess.size**2, len(method.classes_)))
        for block in progress(list(blocks), "Scoring"):
            probes = self.views.probes(split.probes[block], within)
            with self.timing("score"):
                scores = method.decision_function(probes)
            yield self.finite(scores)


def _gallery_people(split: Split) -> Array:
    return np.array(list(dict.fromkeys(picture.person for picture in split.gallery)))


def _truth(split: Split) -> Array:
    return columns_of(np.array([probe.person for probe in split.probes]), _gallery_people(split))
