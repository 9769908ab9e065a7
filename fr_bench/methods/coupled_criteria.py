"""The (between, within) matrices of SDA, CLPM and CMFA for one domain.

`high` (n, dH) and `low` (n, dL) are the same faces. The matrices act on P = [P_H; P_L], and Z is the 2n rows
[high, 0] and [0, low].
"""

import numpy as np
from scipy.linalg import block_diag

from fr_bench.arrays import Array
from fr_bench.numerics.neighbours import smallest_mask
from fr_bench.numerics.scatter import class_means, gram
from fr_bench.numerics.vectors import squared_distances

Criterion = tuple[Array, Array]

HEAT_WIDTH = 0.8


def sda(high: Array, low: Array, labels: Array) -> Criterion:
    """The between- and within-class scatter of Z (Zhou, Zhang, Yi, Lei and Li, 2011)."""
    both = np.hstack([high, low])
    means, weights = class_means(both, labels) / 2, np.sqrt(2 * np.bincount(labels))[:, None]
    return gram(weights * (means - both.mean(axis=0) / 2)), _moments(high, low) - gram(weights * means)


def clpm(high: Array, low: Array, labels: Array, neighbours: int) -> Criterion:
    """Z'Z against the cost of parting neighbours (Li, Chang, Shan and Chen, 2010).

    With one picture a person every neighbour is someone else, so each face is linked to itself alone.
    """
    distances = squared_distances(high, high)
    links = np.eye(len(high), dtype=bool)
    if labels.max() + 1 < len(labels):
        links |= smallest_mask(np.where(links, np.inf, distances), neighbours)
    return _moments(high, low), coupling_cost(high, low, _heat_weights(distances, links))


def cmfa(high: Array, low: Array, labels: Array, own: int, others: int) -> Criterion:
    """The cost of parting near faces of other people, against that of one person (Siena et al., 2012)."""
    distances = squared_distances(high, high)
    itself, same = np.eye(len(high), dtype=bool), labels[:, None] == labels
    within = itself | smallest_mask(np.where(same & ~itself, distances, np.inf), own)
    between = smallest_mask(np.where(same, np.inf, distances), others)
    return (
        coupling_cost(high, low, _heat_weights(distances, between)),
        coupling_cost(high, low, _heat_weights(distances, within)),
    )


def coupling_cost(high: Array, low: Array, weights: Array) -> Array:
    """Q such that `tr(P'QP)` is the sum of `weights[i, j] |high[i] P_H - low[j] P_L|^2`."""
    cross = -high.T @ (weights @ low)
    high_part = gram(high * np.sqrt(weights.sum(axis=1))[:, None])
    low_part = gram(low * np.sqrt(weights.sum(axis=0))[:, None])
    return np.block([[high_part, cross], [cross.T, low_part]])


def _moments(high: Array, low: Array) -> Array:
    return block_diag(gram(high), gram(low))


def _heat_weights(distances: Array, links: Array) -> Array:
    """Symmetric heat-kernel weights on the links, scaled to sum to n so that the criteria are comparable."""
    n = len(distances)
    width = HEAT_WIDTH * np.sqrt(distances).sum() / max(n * (n - 1), 1)
    links = links | links.T
    weights = np.zeros_like(distances)
    weights[links] = np.exp(-distances[links] / (width**2 or 1))
    return weights * (n / (weights.sum() or 1))
