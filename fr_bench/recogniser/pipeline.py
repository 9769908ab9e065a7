"""From pictures to scores: the fitted object that a run evaluates."""

import copy
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from fr_bench.errors import NotApplicableError
from fr_bench.faces import Faces
from fr_bench.methods.base import EmbeddingMethod, Method, embedded
from fr_bench.pictures.crops import Layout
from fr_bench.pictures.picture import STANDARD_SIZE
from fr_bench.pictures.picture_set import PictureSet
from fr_bench.recogniser.describer import Describer, Pictures
from fr_bench.support.arrays import Array, row_blocks
from fr_bench.support.progress import progress
from fr_bench.support.reuse import reusing
from fr_bench.support.seeds import seeded

# A larger gallery is enrolled whole, but methods learn from an evenly spaced part of it.
FIT_LIMIT = 5000


class Described(NamedTuple):
    source: Faces | None
    learned: Faces
    enrolled: Faces | None = None  # the gallery, if it is not `learned`


class Training(NamedTuple):
    """What a pipeline is fitted on. Pipelines that differ only in their method's parameters can share it."""

    at_side: Callable[[int], Described]
    people: Array
    layout: Layout | None


@dataclass(kw_only=True)
class Pipeline(Describer):
    """Find the face, cut, preprocess, describe, match. No probe's person is ever read.

    It takes lists of `Picture` or of paths. A path's face is found by `detector`, and its person is its folder's name.
    With `preprocess.sizes`, the method is fitted for a side when the first probe needs it.

    Attributes:
        methods_: The fitted method for each side of the probes, with 0 for whole ones or for `probe_size`.
        classes_: The enrolled people, in the order of the scores' columns.
        layout_: Where the gallery's ready crops have their eyes, if that matters.
        seconds_: The time that the method has taken to "fit" and to "score", with cached steps at their first cost.
    """

    def fit(self, source: Pictures | None, gallery: Pictures) -> Self:
        return self.fit_on(self.training(source, gallery))

    def enrol(self, gallery: Pictures) -> Self:
        """Replace the gallery, keeping what was learned."""
        read = self.read(gallery)
        self.layout_, self.classes_ = self.layout(read), _people(read)
        self._gallery: PictureSet | None = self.located(read, self.layout_)
        for side, method in self.methods_.items():
            with self._working("fit"):
                method.enrol(self.at_side(side).described_on_demand(self._gallery))
        return self

    @property
    def method_(self) -> Method:
        return self._method_at(0)

    def decision_function(self, probes: Pictures) -> Array:
        """Scores (probes, people in `classes_`), higher when more alike."""
        return np.concatenate(list(self.score_blocks(probes)))

    def predict(self, probes: Pictures) -> Array:
        return np.concatenate([self.classes_[scores.argmax(axis=1)] for scores in self.score_blocks(probes)])

    def score_blocks(self, probes: Pictures, frames: Sequence[int] | None = None) -> Iterator[Array]:
        """The rows of `decision_function`, a block at a time.

        With `frames`, so many consecutive pictures are one probe, with the mean of their scores, weighted by size.
        """
        read = self.located(self.read(probes), self.layout_)
        starts = np.append(0, np.cumsum(np.ones(len(read), int) if frames is None else frames))
        row_size = max(self.face_size, len(self.classes_)) * -(-len(read) // (len(starts) - 1))
        for block in progress(list(row_blocks(len(starts) - 1, row_size)), "Scoring"):
            some = read[starts[block.start] : starts[block.stop]]
            sizes = some.sizes()
            yield _pooled(self._scores(some, sizes), sizes, starts[block] - starts[block.start])

    def embed(self, pictures: Pictures, as_probes: bool = False, side: int = 0) -> Array:
        """One row a picture, for a method that gives an embedding. Only rows of the same `side` can be compared."""
        method, read = self.embedding_at(side), self.located(self.read(pictures), self.layout_)

        def rows(some: PictureSet) -> Array:
            samples = self.described_probes(some, side) if as_probes else self.at_side(side).described(some).samples
            return self._checked(lambda: embedded(method, samples, as_probes))

        blocks = progress(list(row_blocks(len(read), self.face_size)), "Embedding")
        return np.concatenate([rows(read[block]) for block in blocks])

    def embedding_at(self, side: int) -> EmbeddingMethod:
        if not isinstance(method := self._method_at(side), EmbeddingMethod):
            raise NotApplicableError(f"{type(method).__name__} gives no embedding.")
        return method

    def artifacts(self) -> dict[str, bytes]:
        """Those of the first method that was fitted."""
        return next((method.artifacts() for method in self.methods_.values()), {})

    def training(
        self, source: Pictures | None, gallery: Pictures, learn_from: Pictures = (), mean_gallery: bool = False
    ) -> Training:
        """The method learns from `learn_from` in place of the gallery, if there are any such pictures."""
        layout = self.layout(read := self.read(gallery))
        taught = (
            self.located(self.read(source), layout, as_source=True) if source and self.method.needs.source else None
        )
        enrolled = self.located(read, layout)
        learned = self.located(self.read(learn_from), layout) if learn_from else learned_part(enrolled)

        def at_side(side: int) -> Described:
            sized = self.at_side(side)
            described = sized.described(taught, as_source=True) if taught else None
            if learned is enrolled:
                return Described(described, sized.described(enrolled, averaged=mean_gallery))
            faces = sized.described(enrolled, averaged=True) if mean_gallery else sized.described_on_demand(enrolled)
            return Described(described, sized.described(learned), faces)

        return Training(at_side, _people(enrolled), layout)

    def fit_on(self, training: Training) -> Self:
        self.check()
        self._training, self.classes_, self.layout_ = training
        self._gallery = None
        self.methods_: dict[int, Method] = {}
        self.seconds_ = {"fit": 0.0, "score": 0.0}
        if self.preprocess.probe_size or not (self.preprocess.sizes and self.depends_on_size):
            self._method_at(0)
            del self._training
        return self

    def _method_at(self, side: int) -> Method:
        if side not in self.methods_:
            sized = self.at_side(side)
            method, (source, learned, enrolled) = copy.deepcopy(sized.working.method), self._training(side)
            enrolled = sized.described_on_demand(self._gallery) if self._gallery else enrolled
            with self._working("fit"):
                method.fit(source, learned)
                self.methods_[side] = method if enrolled is None else method.enrol(enrolled)
        return self.methods_[side]

    def _scores(self, probes: PictureSet, sizes: Array) -> Array:
        """A picture with no face gets zeros."""
        sides = np.where([picture.faceless for picture in probes.pictures], -1, self.sides(sizes))
        scores = np.zeros((len(probes), len(self.classes_)), np.float32)
        for side in np.unique(sides[sides >= 0]).tolist():
            rows, method = np.flatnonzero(sides == side), self._method_at(side)
            samples = self.described_probes(probes.only(probes.pictures[row] for row in rows), side)
            values = self._checked(partial(method.decision_function, samples))
            scores = scores.astype(np.result_type(scores, values), copy=False)
            scores[rows] = values
        return scores

    def _checked(self, work: Callable[[], Array]) -> Array:
        with self._working("score"):
            values = work()
        if not np.isfinite(values).all():
            raise NotApplicableError(f"{type(self.method).__name__} gave scores that are not finite on this data.")
        return values

    @contextmanager
    def _working(self, step: str) -> Iterator[None]:
        started = self.cache.clock()
        with reusing(self.cache), seeded(self.seed):
            yield
        self.seconds_[step] += self.cache.clock() - started


def learned_part(gallery: PictureSet) -> PictureSet:
    return gallery if len(gallery) <= FIT_LIMIT else gallery[:: -(-len(gallery) // FIT_LIMIT)]


def _people(gallery: PictureSet) -> Array:
    return np.array(list(dict.fromkeys(picture.person for picture in gallery.pictures)))


def _pooled(scores: Array, sizes: Array, starts: Array) -> Array:
    if len(starts) == len(scores):
        return scores
    weights = np.nan_to_num(np.minimum(sizes, STANDARD_SIZE)).astype(scores.dtype)[:, None]
    return np.add.reduceat(weights * scores, starts) / np.maximum(np.add.reduceat(weights, starts), 1)
