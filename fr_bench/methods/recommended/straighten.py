"""Undoing a face's pose and misalignment, as far as a linear regression can read them from the picture."""

from dataclasses import dataclass

import numpy as np
import scipy

from fr_bench.methods.recommended.enlarge import resized
from fr_bench.methods.recommended.filters import FilterBank, learn_filters, mirrored
from fr_bench.methods.recommended.surprise import CellModel, learn_cell_model
from fr_bench.methods.recommended.warps import MIRRORED, MOVEMENTS, moved
from fr_bench.numerics.eigen import ridged
from fr_bench.numerics.pca import Projection
from fr_bench.numerics.scatter import centred, gram
from fr_bench.numerics.vectors import flatten
from fr_bench.support.arrays import Array

# A coarse description is enough to see the pose.
SIZE, CELLS, PATCH_SIDE, FILTER_PAIRS = 32, 10, 3, 6
# The movements that it trains on, in the standard deviations of `moved`.
SPREAD = np.array([1.8, 1.8, 1.3, 1.3, 1.2, 1.3])
ROUNDS, VIEWS, RIDGE = 2, 3, 0.5
# Surprising cells fade, or a shadow or a cover would be read as a pose: by half at this surprise, and this steeply.
HALF_SURPRISE, STEEPNESS = 0.2, 6


@dataclass(frozen=True)
class Straightener:
    bank: FilterBank
    model: CellModel
    regression: Projection

    def movements(self, faces: Array) -> Array:
        """How far each face has moved from the usual pose, as `moved` takes it."""
        return self.regression(_believed(self.model, _coarse(self.bank, faces)))

    def __call__(self, faces: Array) -> Array:
        return moved(faces, -self.movements(faces))


def learn_straightener(faces: Array, generator: np.random.Generator) -> Straightener:
    """Regress known random movements on their pictures. Each round starts from faces that the last one straightened."""
    bank = learn_filters(_small(faces), PATCH_SIDE, FILTER_PAIRS, generator)
    described, own = _coarse(bank, faces), np.zeros((len(faces), MOVEMENTS))
    for _ in range(ROUNDS):
        amounts = SPREAD * generator.standard_normal((VIEWS, *own.shape))
        cells = np.concatenate([_coarse(bank, moved(faces, each - own)) for each in amounts])
        model = learn_cell_model(cells, cells.mean(axis=0))
        # With the mirror images too, a face and its mirror image are straightened alike.
        rows = _believed(model, np.concatenate([cells, mirrored(cells)])).astype(np.float64)
        amounts = np.concatenate([amounts, amounts * MIRRORED])
        moments, slopes = gram(centred(rows)), centred(rows).T @ np.concatenate(amounts)
        if moments.any():
            slopes = scipy.linalg.solve(ridged(moments, RIDGE), slopes, assume_a="pos")
        regression = Projection(rows.mean(axis=0), slopes)
        own = centred(regression(_believed(model, described)))
    return Straightener(bank, model, regression)


def _small(faces: Array) -> Array:
    side = min(SIZE, faces.shape[1])
    return resized(faces, side, side)


def _coarse(bank: FilterBank, faces: Array) -> Array:
    """The outer cells show mostly background."""
    return bank.pooled(_small(faces), CELLS)[:, 1:-1, 1:-1]


def _believed(model: CellModel, cells: Array) -> Array:
    belief = scipy.special.expit(STEEPNESS * (HALF_SURPRISE - model.surprise(cells)))
    return flatten((cells - model.mean) * belief[..., None])
