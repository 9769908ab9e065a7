"""The recommended method as an estimator: what is learned from which faces, and in what order."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Annotated, ClassVar

import numpy as np

from fr_bench.arrays import Array, row_blocks
from fr_bench.errors import SettingError
from fr_bench.methods.base import EmbeddingMethod, Faces
from fr_bench.methods.recommended.enlarge import Enlarger, learn_enlarger
from fr_bench.methods.recommended.filters import learn_filters
from fr_bench.methods.recommended.metric import learn_local_axes, learn_whitening
from fr_bench.methods.recommended.pictures import PictureDescriber, camera_views, log_brightness, oval_weights
from fr_bench.methods.recommended.vectors import VectorDescriber
from fr_bench.numerics.scatter import gram, variations
from fr_bench.numerics.vectors import unit
from fr_bench.settings import Count, Natural, NonNegative, Range, Seed

# Faces are described at twice the probes' side, within these limits.
SMALLEST_FRAME, LARGEST_FRAME = 24, 64
# Past this, interpolation loses little and the regression grows large.
MOST_PIXELS_TO_ENLARGE = 32 * 32
# The most faces of one domain that a step learns from. The within-person scatter takes the whole source.
FILTER_FACES, TRAINING_FACES = 200, 1000
BLOCK_FACES = 2048
# The source's mean counts as this many gallery faces, which steadies the mean of a tiny gallery.
SOURCE_MEAN_WEIGHT = 3


@dataclass(kw_only=True)
class Recommended(EmbeddingMethod):
    """Local features at the probes' resolution, whitened by how one person varies and what the gallery shares.

    docs/recommended.md explains the steps and the parameters.
    """

    photometric: ClassVar[str] = "none"

    patch_sides: list[Annotated[int, Range(3, 15)]] = field(default_factory=lambda: [3, 5])
    filter_pairs: Annotated[int, Range(1, 256)] = 16
    cells: Annotated[int, Range(1, 24)] = 12
    mirror: bool = True
    oval: bool = True
    enlarge: bool = True
    source_views: Natural = 2
    gallery_views: Natural = 16
    dimensions: Count = 2560
    ridge: Annotated[float, Range(1e-3)] = 0.1
    contrast: NonNegative = 0.3
    seed: Seed = 0

    @property
    def coupled(self) -> bool:
        return True

    def check(self, prefix: str = "") -> None:
        super().check(prefix)
        if not self.patch_sides or any(side % 2 == 0 for side in self.patch_sides):
            raise SettingError(f"{prefix}patch_sides must list odd numbers, as in [3,5], not {self.patch_sides}.")

    def learn(self, source: Faces, gallery: Faces) -> None:
        generator = np.random.default_rng(self.seed)
        gallery, some_source = _spread(gallery, TRAINING_FACES), _spread(source, TRAINING_FACES)
        self.describer_: PictureDescriber | VectorDescriber = (
            self._picture_describer(some_source, gallery, generator) if gallery.samples.ndim == 3 else VectorDescriber()
        )
        seen = [self.describer_.probes(_spread(each, TRAINING_FACES // 2).low_samples) for each in (source, gallery)]
        self.axes_ = learn_local_axes(np.concatenate(seen), self.dimensions)

        within = np.zeros((len(self.axes_.kept),) * 2, dtype=np.float32)
        for faces, virtual in ((source, self.source_views), (gallery, self.gallery_views)):
            for block in _person_by_person(faces, BLOCK_FACES // (virtual + 1)):
                views = [self.axes_(view) for view in self.describer_.views(block, virtual, generator)]
                within += gram(variations(np.concatenate(views), np.tile(block.labels, len(views))))

        enrolled = self.axes_(self.describer_.enrolled(gallery.samples))
        total = enrolled.sum(axis=0) + SOURCE_MEAN_WEIGHT * self.axes_(seen[0]).mean(axis=0)
        self.mean_ = total / (len(enrolled) + SOURCE_MEAN_WEIGHT)
        self.whitening_ = learn_whitening(within, enrolled - self.mean_, self.ridge, self.contrast)

    def transform(self, samples: Array) -> Array:
        return self._embed(np.asarray(samples), self.describer_.enrolled)

    def transform_probes(self, samples: Array) -> Array:
        return self._embed(np.asarray(samples), self.describer_.probes)

    def remember(self, gallery: Faces) -> None:
        # Already of unit length, and a large gallery should not be copied.
        self.templates_ = self.transform(gallery.samples)

    def _embed(self, samples: Array, describe: Callable[[Array], Array]) -> Array:
        result = np.empty((len(samples), self.whitening_.shape[1]), dtype=np.float32)
        for block in row_blocks(len(samples), 1, BLOCK_FACES // 4):
            result[block] = unit((self.axes_(describe(samples[block])) - self.mean_) @ self.whitening_)
        return result

    def _picture_describer(self, source: Faces, gallery: Faces, generator: np.random.Generator) -> PictureDescriber:
        shape = gallery.low_samples.shape[1:]
        shrunk = shape != gallery.samples.shape[1:]
        enlarger = Enlarger(min(max(2 * max(shape), SMALLEST_FRAME), LARGEST_FRAME))
        if self.enlarge and shrunk and shape[0] * shape[1] <= MOST_PIXELS_TO_ENLARGE:
            domains = ((source, self.source_views), (gallery, self.gallery_views))
            pairs = (pair for faces, virtual in domains for pair in camera_views(faces, virtual, generator))
            enlarger = learn_enlarger(pairs, enlarger.size)
        faces = np.concatenate([_spread(each, FILTER_FACES).low_samples for each in (source, gallery)])
        logs = log_brightness(enlarger(faces))
        banks = [learn_filters(logs, side, self.filter_pairs, generator) for side in self.patch_sides]
        weights = oval_weights(self.cells) if self.oval else np.ones((self.cells, self.cells), dtype=np.float32)
        return PictureDescriber(shape, enlarger, banks, weights, self.mirror, shrunk and self.gallery_views > 0)


def _spread(faces: Faces, most: int) -> Faces:
    """At most `most` faces, evenly spaced."""
    return faces if len(faces) <= most else faces[np.arange(most) * len(faces) // most]


def _person_by_person(faces: Faces, size: int) -> Iterator[Faces]:
    """Blocks of `size` faces. The few people whom a boundary cuts count as two."""
    order = np.argsort(faces.labels, kind="stable")
    return (faces[order[block]] for block in row_blocks(len(faces), 1, size))
