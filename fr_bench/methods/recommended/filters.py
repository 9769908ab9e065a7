"""Filters learned from face patches, and their pooled responses."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from fr_bench.numerics.eigen import eigh
from fr_bench.numerics.scatter import gram
from fr_bench.numerics.vectors import squared_norms, unit
from fr_bench.support.arrays import Array, row_blocks

TRAINING_PATCHES = 20_000
ROUNDS = 10
WHITENING_RIDGE = 0.05
SOFTNESS = 0.15  # of the median contrast: fainter patches are not raised to full length
THRESHOLD = 0.05
POOLING_WIDTH = 0.45  # of a cell
# Responses of this many numbers stay in the processor's cache.
CACHED = 2**18


@dataclass(frozen=True)
class FilterBank:
    """Unit `filters` on whitened patches. Each even one is followed by its mirror image."""

    side: int
    whitening: Array
    filters: Array

    def pooled(self, faces: Array, cells: int) -> Array:
        """Square roots of the mean responses (n, cells, cells, filters) of square faces."""
        count, size = len(faces), faces.shape[1]
        pooling = gaussian_windows(size, cells, POOLING_WIDTH)
        result = np.empty((count, len(self.filters), cells, cells), dtype=np.float32)
        for block in row_blocks(count, len(self.filters) * size**2, CACHED):
            patches = self.whitening @ patches_of(faces[block], self.side)
            patches /= np.sqrt(np.einsum("nip,nip->np", patches, patches))[:, None] + SOFTNESS
            responses = (self.filters @ patches).reshape(len(patches), -1, size, size)
            responses -= THRESHOLD
            result[block] = pooling @ responses.clip(0, 1, out=responses) @ pooling.T
        return np.moveaxis(np.sqrt(result, out=result), 1, 3)


def mirrored(cells: Array) -> Array:
    """The pooled responses (..., rows, columns, filters) that the mirror images of the faces would give."""
    return cells[..., ::-1, np.arange(cells.shape[-1]) ^ 1]


def learn_filters(faces: Array, side: int, pairs: int, generator: np.random.Generator) -> FilterBank:
    """Spherical k-means on whitened patches (Coates and Ng, 2012), with each centre tied to its mirror image."""
    patches = patches_of(faces, side)
    face, place = (generator.integers(patches.shape[axis], size=TRAINING_PATCHES) for axis in (0, 2))
    patches = patches[face, :, place].astype(np.float64)
    patches -= patches.mean(axis=1, keepdims=True)
    mirror = np.arange(side**2).reshape(side, side)[:, ::-1].ravel()
    patches = np.concatenate([patches, patches[:, mirror]])

    values, axes = eigh(gram(unit(patches)))
    whitening = (axes / np.sqrt(values / (values.mean() or 1) + WHITENING_RIDGE)) @ axes.T
    whitening -= whitening.mean(axis=1, keepdims=True)
    patches = patches @ whitening.T
    contrast = np.sqrt(squared_norms(patches))
    whitening /= np.median(contrast[contrast > 1e-4]) if (contrast > 1e-4).any() else 1

    patches = unit(patches).astype(np.float32)
    centres = patches[:pairs]
    for _ in range(ROUNDS):
        nearest = (patches @ np.concatenate([centres, centres[:, mirror]]).T).argmax(axis=1)
        centres = unit(centres + (nearest == np.arange(pairs)[:, None]).astype(np.float32) @ patches)
    return FilterBank(side, whitening.astype(np.float32), np.hstack([centres, centres[:, mirror]]).reshape(-1, side**2))


def patches_of(faces: Array, side: int) -> Array:
    """The patch around each pixel, as (n, side * side, pixels)."""
    margin = (side // 2, side // 2)
    windows = sliding_window_view(np.pad(faces, ((0, 0), margin, margin), "reflect"), faces.shape[1:], axis=(1, 2))
    return windows.reshape(len(faces), side**2, -1)


def gaussian_windows(size: int, cells: int, deviation: float) -> Array:
    """One window over `size` pixels for each cell, summing to one. The deviation is in cells."""
    offsets = (np.arange(size) + 0.5) * cells / size - (np.arange(cells)[:, None] + 0.5)
    weights = np.exp(-0.5 * (offsets / deviation) ** 2)
    # Far tails would be denormal in float32, which is slow.
    weights[weights < 1e-9] = 0
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)
