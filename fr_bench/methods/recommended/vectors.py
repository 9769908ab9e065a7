"""Describing faces that arrive as feature vectors, such as a network's."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fr_bench.errors import NotApplicableError
from fr_bench.faces import Faces
from fr_bench.methods.recommended.metric import gallery_mean
from fr_bench.numerics.eigen import principal_axes
from fr_bench.numerics.scatter import centred
from fr_bench.numerics.vectors import unit
from fr_bench.support.arrays import Array

GROUP_WIDTH = 128
# The full face's vector says more about the person, and the shrunk face's is more like a probe's.
FULL_SHARE = 0.6
# The regression of the drift uses this many principal components. Only a share of it applies, since it also
# predicts the loss of what identifies the person.
DRIFT_COMPONENTS, DRIFT_RIDGE, DRIFT_SHARE = 128, 1.0, 0.5


@dataclass(frozen=True)
class VectorDescriber:
    """Features are (n, groups, width).

    The drift, `offset + v @ axes @ slopes`, is what shrinking a face is expected to add to its unit vector `v`.
    """

    offset: Array
    axes: Array
    slopes: Array

    def probes(self, vectors: Array) -> Array:
        return _grouped(unit(vectors))

    def enrolled(self, vectors: Array, low: Array | None) -> Array:
        full = unit(vectors)
        full = full + self.offset + full @ self.axes @ self.slopes
        return _grouped(full if low is None else FULL_SHARE * full + (1 - FULL_SHARE) * unit(low))

    def views(self, faces: Faces, virtual: int, generator: np.random.Generator) -> Iterator[Array]:
        """A vector cannot be moved, so its only views are the two resolutions."""
        yield self.enrolled(faces.samples, None)
        if faces.low is not None:
            yield self.probes(faces.low)


def learn_vector_describer(source: Faces, gallery: Faces) -> VectorDescriber:
    if gallery.low_samples.shape != gallery.samples.shape:
        raise NotApplicableError(
            f"Recommended needs vectors of one length at both resolutions, not {gallery.samples.shape[1]} and "
            f"{gallery.low_samples[0].size}. Use the same features for both, or method=adasda."
        )
    source = source if len(source) else gallery
    full = [unit(each.samples) for each in (gallery, source)]
    drifts = [unit(each.low_samples) - unit(each.samples) for each in (gallery, source)]
    inputs, outputs = (np.concatenate([centred(rows) for rows in domains]) for domains in (full, drifts))
    axes, slopes = inputs[:0].T, outputs[:0]
    if inputs.any() and outputs.any():
        energies, axes = principal_axes(inputs, DRIFT_COMPONENTS)
        slopes = DRIFT_SHARE * (inputs @ axes / (energies + DRIFT_RIDGE * energies.mean())).T @ outputs
    return VectorDescriber(gallery_mean(*drifts) - gallery_mean(*full) @ axes @ slopes, axes, slopes)


def _grouped(vectors: Array) -> Array:
    """Runs of neighbouring entries, the last one filled with zeros."""
    width = min(GROUP_WIDTH, vectors.shape[1])
    padded = np.pad(vectors.astype(np.float32), ((0, 0), (0, -vectors.shape[1] % width)))
    return padded.reshape(len(vectors), -1, width)
