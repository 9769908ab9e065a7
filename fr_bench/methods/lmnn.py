"""LMNN: large-margin nearest neighbour (Weinberger and Saul, JMLR 10, 2009)."""

from dataclasses import dataclass

import numpy as np

from fr_bench.arrays import Array
from fr_bench.methods.base import EmbeddingMethod
from fr_bench.methods.reduced import OnReduced, require_pairs
from fr_bench.numerics.descent import minimise
from fr_bench.numerics.vectors import squared_distances
from fr_bench.settings import Count


@dataclass(kw_only=True)
class LMNN(OnReduced, EmbeddingMethod):
    """A linear map pulls in each face's `k` nearest of the same person, and pushes other people a margin beyond.

    Departure: L-BFGS on the map, from the identity, replaces the semidefinite programme.
    """

    metric = "euclidean"

    k: Count = 3
    iterations: Count = 50

    def extra_bytes(self, source: int, gallery: int) -> float:
        return 40 * source**2

    def learn_reduced(self, rows: Array, labels: Array) -> None:
        require_pairs(labels, self)
        same = labels[:, None] == labels
        distances = np.where(same & ~np.eye(len(rows), dtype=bool), squared_distances(rows, rows), np.inf)
        targets = np.argsort(distances, axis=1, kind="stable")[:, : self.k]
        targets[np.isinf(np.take_along_axis(distances, targets, axis=1))] = -1
        self.map_ = minimise(lambda matrix: loss(matrix, rows, same, targets), np.eye(rows.shape[1]), self.iterations)

    def transform(self, samples: Array) -> Array:
        return self.reduce(samples) @ self.map_


def loss(matrix: Array, rows: Array, same: Array, targets: Array) -> tuple[float, Array]:
    """The objective and its gradient. `targets` (n, k) holds each row's target neighbours, or -1."""
    mapped, each = rows @ matrix, np.arange(len(rows))
    distances = squared_distances(mapped, mapped)
    to_others = np.where(same, np.inf, distances)
    weights, active = np.zeros_like(distances), 0
    for target in targets.T:
        inside = to_others < np.where(target >= 0, 1 + distances[each, target], -np.inf)[:, None]
        counts = np.count_nonzero(inside, axis=1)
        weights -= inside
        weights[each, target] += (target >= 0) + counts
        active += counts.sum()
    value = (np.vdot(weights, distances) + active) / 2
    weights = weights + weights.T
    return float(value), rows.T @ (weights.sum(axis=1)[:, None] * mapped - weights @ mapped)
