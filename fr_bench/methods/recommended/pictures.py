"""Describing pictures: enlarge to one frame, even out the light, filter, pool, and weigh each cell."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fr_bench.faces import Faces
from fr_bench.methods.recommended.camera import Camera
from fr_bench.methods.recommended.enlarge import Enlarger
from fr_bench.methods.recommended.filters import FilterBank, gaussian_windows, mirrored
from fr_bench.methods.recommended.straighten import Straightener
from fr_bench.methods.recommended.surprise import CellModel
from fr_bench.methods.recommended.warps import MOVEMENTS, from_centre, moved
from fr_bench.support.arrays import Array

# The light at a pixel is the mean of a Gaussian window, whose deviation is this share of the face's side.
LIGHT_WINDOW = 1 / 32
# So that noise in the shadows stays small, that is averaged with the face's mean, and a pixel gains this share of it.
LIFT = 0.25
# Where a cell's weight falls to one half, in pixels of the standard crop.
OVAL_HALF_WIDTH, OVAL_HALF_HEIGHT = 28, 34
# Surprise is measured from this quantile of a face's cells, so that blur or noise all over it costs no trust.
# A cell there has CLEAR_TRUST times the weight of the mean face.
CLEAR_QUANTILE, CLEAR_TRUST = 0.3, 1.3
# The size of the movements that a steady template averages, in the standard deviations of `moved`.
STEP = 2.5


@dataclass(frozen=True)
class PictureDescriber:
    """Features are (n, cells, filters). With `steady`, an enrolled face is the mean of several views of it.

    With `mirror`, `weights` covers the left half of the cells, and so do the features.
    """

    camera: Camera
    enlarger: Enlarger
    even_light: bool
    straightener: Straightener | None
    banks: list[FilterBank]
    model: CellModel
    distrust: float
    weights: Array
    mirror: bool
    steady: bool

    @property
    def places(self) -> Array:
        """The row and the column of each cell."""
        return np.array(list(np.ndindex(self.weights.shape)), dtype=np.float32)

    def probes(self, faces: Array) -> Array:
        logs, rows = log_brightness(self.enlarger(faces), self.even_light), len(self.weights)
        cells = pooled(self.banks, logs, rows)
        if self.straightener:
            # The estimate of the pose is rough, and both descriptions together beat either.
            cells = (cells + pooled(self.banks, self.straightener(logs), rows)) / 2
        weighted = self._trusted(cells)[:, :, : self.weights.shape[1]] * self.weights[..., None]
        return weighted.reshape(len(faces), self.weights.size, -1)

    def enrolled(self, faces: Array, low: Array | None) -> Array:
        total = self.probes(self.camera.shrunk(faces) if low is None else low)
        if not self.steady:
            return total
        # Fixed, so that a face's template does not depend on its place in the gallery.
        steps = STEP * np.concatenate([np.eye(MOVEMENTS), -np.eye(MOVEMENTS)])
        for step in steps:
            total += self.probes(self.camera.shrunk(moved(faces, np.tile(step, (len(faces), 1)))))
        return total / (len(steps) + 1)

    def views(self, faces: Faces, virtual: int, generator: np.random.Generator) -> Iterator[Array]:
        return (self.probes(small) for small, _ in self.camera.views(faces, virtual, generator))

    def _trusted(self, cells: Array) -> Array:
        """The weighted mean of each cell, its twin across the face and the mean face's, less the last."""
        surprise = self.model.surprise(cells)
        surprise -= np.quantile(surprise, CLEAR_QUANTILE, axis=(1, 2), keepdims=True)
        trust = CLEAR_TRUST * np.exp(-self.distrust * surprise)[..., None]
        deviations = trust * (cells - self.model.mean)
        if self.mirror:
            deviations, trust = deviations + mirrored(deviations), trust + trust[:, :, ::-1]
        return deviations / (1 + trust)


def pooled(banks: list[FilterBank], logs: Array, cells: int) -> Array:
    return np.concatenate([bank.pooled(logs, cells) for bank in banks], axis=3)


def log_brightness(faces: Array, even_light: bool) -> Array:
    """Logarithms of square faces, relative to the light around each pixel, or else to the face's mean."""
    faces = faces - np.minimum(faces.min(axis=(1, 2), keepdims=True), 0)
    light = faces.mean(axis=(1, 2), keepdims=True)
    if even_light:
        size = faces.shape[1]
        windows = gaussian_windows(size, size, LIGHT_WINDOW * size)
        light = (light + windows @ faces @ windows.T) / 2
    return np.log(faces / np.where(light > 0, light, 1) + LIFT)


def oval_weights(cells: int) -> Array:
    x, y = np.meshgrid(from_centre(cells), from_centre(cells))
    return (1 / (1 + np.hypot(x / OVAL_HALF_WIDTH, (y - 2) / OVAL_HALF_HEIGHT) ** 4)).astype(np.float32)
