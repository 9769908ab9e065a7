"""The common frame of the linear single-sample methods, and plain PCA."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from fr_bench.arrays import Array
from fr_bench.errors import NotApplicableError
from fr_bench.methods.base import EmbeddingMethod, Faces, require_variation
from fr_bench.numerics.pca import fit_pca
from fr_bench.settings import Natural, PositiveFraction


@dataclass(kw_only=True)
class PCA(EmbeddingMethod):
    """Eigenfaces (Turk and Pentland, 1991), fitted on the source alone and not whitened.

    `energy` is the share of variance kept. The first `drop` components mostly hold lighting, and go.
    """

    energy: PositiveFraction = 0.9999
    drop: Natural = 3

    def learn(self, source: Faces, gallery: Faces) -> None:
        self.projection_, _ = fit_pca(source.samples, self.energy, self.drop)

    def transform(self, samples: Array) -> Array:
        return self.projection_(np.asarray(samples))


@dataclass(kw_only=True)
class Discriminant(PCA):
    """PCA, then the linear map that a subclass finds in PCA's coordinates."""

    @abstractmethod
    def directions(self, source: Array, labels: Array, gallery: Array) -> Array:
        """The map (d, p), from the source (n, d), its labels and the gallery (m, d)."""

    def learn(self, source: Faces, gallery: Faces) -> None:
        require_variation(source, self)
        self.pca_, reduced = fit_pca(source.samples, self.energy, self.drop)
        self.directions_ = self.directions(reduced, source.labels, self.pca_(gallery.samples))
        if self.directions_.shape[1] == 0:
            raise NotApplicableError(
                f"{type(self).__name__} finds no direction that tells these people apart. Use more people."
            )
        self.projection_ = self.pca_.then(self.directions_)
