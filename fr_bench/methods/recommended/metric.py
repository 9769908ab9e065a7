"""The linear map under which cosines tell people apart."""

from dataclasses import dataclass

import numpy as np
import scipy

from fr_bench.numerics.eigen import ridged
from fr_bench.numerics.scatter import centred, gram
from fr_bench.numerics.vectors import squared_distances, squared_norms
from fr_bench.support.arrays import Array

# A larger gallery refines its scatter and gains no more weight, or it would drown the within-person scatter.
FULL_GALLERY = 150
# The source's mean counts as this many gallery faces.
SOURCE_MEAN_WEIGHT = 3
# The deviation, in cells, of the window within which a scatter is believed in full.
REACH = 2.0
# Locally, gallery faces differ largely by light, hair and expression, which the source may never show.
GALLERY_AS_NOISE = 4.0


@dataclass(frozen=True)
class LocalAxes:
    """Principal axes (groups, width, width) of each group of features alone. `kept` indexes the strongest."""

    axes: Array
    kept: Array

    def __call__(self, grouped: Array) -> Array:
        turned = grouped.transpose(1, 0, 2) @ self.axes
        return turned.transpose(1, 0, 2).reshape(len(grouped), -1).take(self.kept, axis=1)

    @property
    def groups(self) -> Array:
        """The group of each kept axis."""
        return self.kept // self.axes.shape[1]


def learn_local_axes(grouped: Array, count: int) -> LocalAxes:
    """From features (n, groups, width). It costs far less than one PCA of them all."""
    groups = centred(grouped).transpose(1, 0, 2)
    energies, axes = np.linalg.eigh((groups.transpose(0, 2, 1) @ groups).astype(np.float64))
    return LocalAxes(axes.astype(grouped.dtype), np.sort(np.argsort(-energies.ravel(), kind="stable")[:count]))


def gallery_mean(gallery: Array, source: Array) -> Array:
    """Drawn a little towards the source's, so that a gallery of one or two is not centred away."""
    return (gallery.sum(axis=0) + SOURCE_MEAN_WEIGHT * source.mean(axis=0)) / (len(gallery) + SOURCE_MEAN_WEIGHT)


def learn_whitening(within: Array, gallery: Array, ridge: float, contrast: float) -> Array:
    """W with `W' (C + contrast G'G) W = I`, where C is the ridged scatter `within`.

    G holds the centred `gallery` rows, each of length one under C. With it, a probe's products with the gallery are
    the coefficients of its ridge regression on the gallery, so what many people share counts for little.
    """
    scale = np.trace(within) / len(within)
    noise = ridged(within / scale, ridge) if scale > 0 else np.eye(len(within), dtype=within.dtype)
    if contrast:
        lengths = np.sqrt(squared_norms(scipy.linalg.solve_triangular(_cholesky(noise), gallery.T, lower=True).T))
        directions = gallery[lengths > 0] / lengths[lengths > 0, None]
        noise += contrast * min(1, FULL_GALLERY / len(gallery)) * gram(directions)
    lower = _cholesky(noise)
    return scipy.linalg.get_lapack_funcs("trtri", (lower,))(lower, lower=True)[0].T


def localised(within: Array, source: Array, gallery: Array, places: Array, locality: float) -> tuple[Array, Array]:
    """The scatters within and between people, for features at `places` (features, 2).

    `source` and `gallery` hold one centred row a person. With fewer faces than features, covariances of distant cells
    are mostly chance, so they lose the share `locality`.
    """
    near = np.exp(-0.5 * squared_distances(places, places) / REACH**2)
    near[near < 1e-9] = 0  # denormal numbers are slow
    taper = 1 - locality + locality * near
    of_gallery = gram(gallery) * min(1, FULL_GALLERY / len(gallery))
    return taper * within + GALLERY_AS_NOISE * locality * near * of_gallery, taper * (gram(source) + of_gallery)


def emphasised(whitening: Array, between: Array, strength: float) -> Array:
    """V with `V V' = W (I + strength B) W'`, where B is the whitened scatter `between`, with a mean eigenvalue of one.

    Directions in which people differ count for more, as they do in a likelihood ratio.
    """
    spread = whitening.T @ between @ whitening
    spread *= strength * len(spread) / (np.trace(spread) or 1)
    return whitening @ _cholesky(spread + np.eye(len(spread), dtype=spread.dtype))


def _cholesky(matrix: Array) -> Array:
    return scipy.linalg.cholesky(matrix, lower=True, check_finite=False)
