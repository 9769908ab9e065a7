"""Symmetric eigenproblems and solves. Eigenvectors are columns, and their largest entry is positive."""

import numpy as np
from scipy import linalg

from fr_bench.arrays import Array

# Eigenvalues below this share of the largest are rounding error, and their vectors arbitrary.
RANK_TOLERANCE = 1e-10


def ridged(matrix: Array, strength: float, scale_of: Array | None = None) -> Array:
    """`matrix` plus `strength` times the mean diagonal of `scale_of` (by default its own) on the diagonal."""
    result = matrix.copy()
    result.flat[:: len(matrix) + 1] += strength * np.trace(matrix if scale_of is None else scale_of) / len(matrix)
    return result


def eigh(matrix: Array, metric: Array | None = None) -> tuple[Array, Array]:
    """All solutions of `matrix w = e metric w`, smallest first, with `W' metric W = I`."""
    return linalg.eigh(matrix, metric, driver="evd" if metric is None else "gvd", check_finite=False)


def smallest_eigenvectors(matrix: Array, count: int, metric: Array | None = None) -> Array:
    return fix_signs(eigh(matrix, metric)[1][:, :count])


def top_eigenvectors(matrix: Array, count: int, metric: Array | None = None) -> Array:
    """Up to `count` leading eigenvectors of a positive semidefinite matrix, and never more than its rank."""
    values, vectors = eigh(matrix, metric)
    return fix_signs(vectors[:, ::-1][:, : min(count, _rank(values))])


def discriminants(between: Array, within: Array, count: int) -> Array:
    """`top_eigenvectors(gram(between), count, within)`, at the cost of one Cholesky factorisation."""
    if not within.any():
        return within[:, :0]
    lower = linalg.cholesky(within, lower=True, check_finite=False)
    whitened = linalg.solve_triangular(lower, between.T, lower=True, check_finite=False)
    _, axes = principal_axes(whitened.T, count=count)
    return fix_signs(linalg.solve_triangular(lower, axes, lower=True, trans="T", check_finite=False))


def principal_axes(rows: Array, count: int | None = None, energy: float = 1.0) -> tuple[Array, Array]:
    """Squared singular values and right singular vectors, largest first, through the smaller Gram matrix.

    It keeps the fewest that reach `energy`, at most `count`, and never more than the rank.
    """
    wide = len(rows) < rows.shape[1]
    values, vectors = eigh(rows @ rows.T if wide else rows.T @ rows)
    values, vectors = values[::-1], vectors[:, ::-1]
    reaching = int(np.searchsorted(np.cumsum(np.maximum(values, 0)), energy * values.sum())) + 1
    kept = min(reaching, _rank(values), len(values) if count is None else count)
    values, vectors = values[:kept], vectors[:, :kept]
    return values, fix_signs(rows.T @ (vectors / np.sqrt(values)) if wide else vectors)


def solve_ridge(gram: Array, strength: float, right: Array) -> Array:
    """`(gram + strength I)^-1 right`."""
    factor = linalg.cho_factor(gram + strength * np.eye(len(gram)), check_finite=False)
    return linalg.cho_solve(factor, right, check_finite=False)


def row_rank(rows: Array) -> int:
    smaller = rows @ rows.T if len(rows) < rows.shape[1] else rows.T @ rows
    return _rank(linalg.eigvalsh(smaller, check_finite=False))


def fix_signs(vectors: Array) -> Array:
    return vectors * np.where(vectors.max(axis=0) >= -vectors.min(axis=0), 1.0, -1.0)


def _rank(eigenvalues: Array) -> int:
    return int(np.count_nonzero(eigenvalues > RANK_TOLERANCE * max(eigenvalues.max(), 0)))
