"""A pretrained network's view of the same pictures, to be joined to the learned filters'."""

from typing import TYPE_CHECKING

import numpy as np

from fr_bench.faces import Faces
from fr_bench.features.base import Features
from fr_bench.numerics.vectors import flatten, unit
from fr_bench.support.arrays import Array

if TYPE_CHECKING:
    from fr_bench.methods.recommended.estimator import Recommended


class NetworkBranch:
    """It fits `method` on the network's vectors, each averaged over a picture and its mirror image."""

    def __init__(self, network: Features, method: "Recommended", source: Faces, gallery: Faces) -> None:
        self.network = network
        self.method = method.fit(
            source.with_pictures(self._vectors) if len(source) else None, gallery.with_pictures(self._vectors)
        )

    def enrolled(self, faces: Array, low: Array | None) -> Array:
        return self.method.transform(self._vectors(faces), None if low is None else self._vectors(low))

    def probes(self, faces: Array) -> Array:
        return self.method.transform_probes(self._vectors(faces))

    def _vectors(self, faces: Array) -> Array:
        return np.mean([unit(flatten(self.network.describe(faces[:, :, ::way]))) for way in (1, -1)], axis=0)
