"""Describing faces that arrive as feature vectors."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fr_bench.arrays import Array
from fr_bench.methods.base import Faces
from fr_bench.numerics.vectors import unit

GROUP_WIDTH = 128


@dataclass(frozen=True)
class VectorDescriber:
    def probes(self, vectors: Array) -> Array:
        return grouped(unit(vectors))

    def enrolled(self, vectors: Array) -> Array:
        return grouped(unit(vectors))

    def views(self, faces: Faces, virtual: int, generator: np.random.Generator) -> Iterator[Array]:
        yield self.enrolled(faces.samples)
        if faces.low is not None:
            yield self.probes(faces.low)


def grouped(vectors: Array) -> Array:
    """Runs of neighbouring entries, the last one filled with zeros."""
    width = min(GROUP_WIDTH, vectors.shape[1])
    return np.pad(vectors.astype(np.float32), ((0, 0), (0, -vectors.shape[1] % width))).reshape(len(vectors), -1, width)
