"""How unlike a face each cell of a picture is. Covers, hair and deep shadows show this way, whatever their kind."""

from dataclasses import dataclass

import numpy as np

from fr_bench.methods.recommended.filters import gaussian_windows, mirrored
from fr_bench.numerics.vectors import squared_norms
from fr_bench.support.arrays import Array

RIDGE = 0.1  # of the mean variance
# A cover is larger than a cell, so surprise is averaged in a window of this deviation, in cells.
NEIGHBOURHOOD = 0.7
# As a share of the usual squared distance. It keeps the logarithm finite.
LEAST_DISTANCE = 0.01


@dataclass(frozen=True)
class CellModel:
    """A Gaussian for each cell: `mean` (rows, columns, filters), and `whitening` (rows, columns, filters, filters)."""

    mean: Array
    whitening: Array

    def surprise(self, cells: Array) -> Array:
        """The logarithm of each cell's squared Mahalanobis distance (n, rows, columns). About 0 is usual."""
        whitened = np.moveaxis(cells - self.mean, 0, 2) @ self.whitening
        own = np.log(np.moveaxis(squared_norms(whitened), 2, 0) + LEAST_DISTANCE)
        windows = gaussian_windows(len(self.mean), len(self.mean), NEIGHBOURHOOD)
        return windows @ own @ windows.T


def learn_cell_model(cells: Array, mean: Array) -> CellModel:
    """From faces (n, rows, columns, filters) and their mirror images, about `mean` and its mirror image."""
    mean = (mean + mirrored(mean)) / 2
    deviations = np.moveaxis(np.concatenate([cells, mirrored(cells)]) - mean, 0, 2)
    scatters = (deviations.mT @ deviations).astype(np.float64) / (2 * len(cells))
    variance = np.einsum("rcii->rci", scatters).mean()
    ridge = RIDGE * max(variance, np.finfo(np.float32).eps) * np.eye(mean.shape[-1])
    whitening = np.linalg.inv(np.linalg.cholesky(scatters + ridge)).mT
    # With the ridge, the usual squared distance is less than the number of filters, and differs between cells.
    usual = np.sum(scatters @ whitening * whitening, axis=(2, 3), keepdims=True)
    return CellModel(mean, (whitening / np.sqrt(np.maximum(usual, 1))).astype(np.float32))
