"""Accuracy on pairs, with each fold's threshold chosen on other pairs."""

from typing import NamedTuple

import numpy as np

from fr_bench.arrays import Array
from fr_bench.evaluation.roc import Trials
from fr_bench.evaluation.scores import PairScores

# The fold whose pairs only set the threshold.
THRESHOLD_FOLD = 0


class Decisions(NamedTuple):
    """Of the tested pairs."""

    correct: Array
    folds: Array
    people: Array  # of each pair's first side
    names: Array

    def standard_error(self) -> float:
        """Over the folds. With fewer than five, that is too rough, and the binomial one is given."""
        accuracies = [self.correct[self.folds == fold].mean() for fold in np.unique(self.folds)]
        samples = np.array(accuracies if len(accuracies) >= 5 else self.correct, dtype=float)
        return float(samples.std(ddof=1) / np.sqrt(len(samples)))


def best_threshold(values: Array, same: Array) -> float:
    """The lowest of the best midpoints between neighbouring scores. Above it, a pair counts as one person."""
    levels = np.unique(values).astype(float)
    midpoints = (levels[1:] + levels[:-1]) / 2 if len(levels) > 1 else levels
    rejected_different, rejected_same = (
        np.searchsorted(np.sort(values[kind]), midpoints, "right") for kind in (~same, same)
    )
    return float(midpoints[np.argmax(rejected_different - rejected_same)])


def decide(pairs: PairScores) -> Decisions:
    tested, correct = pairs.folds != THRESHOLD_FOLD, np.zeros(len(pairs.folds), dtype=bool)
    for fold in np.unique(pairs.folds[tested]):
        own = pairs.folds == fold
        others = ~own if tested.all() else ~tested
        threshold = np.float64(best_threshold(pairs.values[others], pairs.same[others]))
        correct[own] = (pairs.values[own] > threshold) == pairs.same[own]
    names = np.array([" | ".join(sides) for sides in pairs.names[tested]])
    return Decisions(correct[tested], pairs.folds[tested], pairs.people[tested, 0], names)


def threshold_fold_accuracy(pairs: PairScores) -> float:
    """The figure to choose parameters by. NaN if no fold is set aside."""
    values, same = (each[pairs.folds == THRESHOLD_FOLD] for each in (pairs.values, pairs.same))
    return float(np.mean((values > np.float64(best_threshold(values, same))) == same)) if len(values) else np.nan


def pair_trials(pairs: PairScores) -> Trials:
    values, same, people = (each[pairs.folds != THRESHOLD_FOLD] for each in (pairs.values, pairs.same, pairs.people))
    index = np.unique(people[:, 0], return_inverse=True)[1]
    return Trials(values[same], index[same], values[~same], index[~same])
