"""Genuine against impostor scores: the ROC, its area and the equal error rate. A score at the threshold is accepted."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fr_bench.evaluation.intervals import Rate, interval, resampled_people
from fr_bench.evaluation.scores import Scores
from fr_bench.support.arrays import Array


class Curve(NamedTuple):
    """Both rates rise as the thresholds fall."""

    false_accepts: Array
    true_accepts: Array
    thresholds: Array


@dataclass(frozen=True)
class Trials:
    """Scores, and the index of the person to whom each counts. An impostor score may stand for several."""

    genuine: Array
    genuine_people: Array
    impostors: Array
    impostor_people: Array  # -1 where that is not known
    impostor_weights: Array | None = None

    @cached_property
    def curve(self) -> Curve:
        """The corners of the ROC: at each distinct genuine score, and just above it."""
        levels = np.unique(self.genuine)[::-1]
        thresholds = np.append(np.column_stack([np.nextafter(levels, np.inf), levels]), -np.inf)
        false_accepts = share_at_least(self.impostors, thresholds, self.impostor_weights)
        return Curve(
            np.append(0, false_accepts),
            np.append(0, share_at_least(self.genuine, thresholds)),
            np.append(np.inf, thresholds),
        )

    def auc(self) -> Rate:
        value = float(np.trapezoid(self.curve.true_accepts, self.curve.false_accepts))

        def beaten(scores: Array, others: Array, weights: Array | None) -> Array:
            return (
                1
                - (
                    share_at_least(others, scores, weights)
                    + share_at_least(others, np.nextafter(scores, np.inf), weights)
                )
                / 2
            )

        wins, losses = (
            beaten(self.genuine, self.impostors, self.impostor_weights),
            beaten(self.impostors, self.genuine, None),
        )
        return self._interval(value, wins, -losses)

    def eer(self) -> Rate:
        """Where the ROC, drawn straight between its corners, has as many false rejections as false accepts."""
        false_accepts, true_accepts, thresholds = self.curve
        gaps = false_accepts + true_accepts - 1
        value, threshold = float(np.interp(0, gaps, false_accepts)), thresholds[np.searchsorted(gaps, 0)]
        return self._interval(value, (self.genuine < threshold) / 2, (self.impostors >= threshold) / 2)

    def _interval(self, value: float, of_genuine: Array, of_impostors: Array) -> Rate:
        """For a figure that moves, to first order, with the sum of two means."""
        people = int(max(self.genuine_people.max(), self.impostor_people.max())) + 1
        weights, resampled = resampled_people(people), np.zeros(1)
        for values, owners in ((of_genuine, self.genuine_people), (of_impostors, self.impostor_people)):
            if owners.min() >= 0:
                sums, counts = np.bincount(owners, values, people), np.bincount(owners, minlength=people)
                resampled = resampled + weights @ (sums - counts * values.mean()) / len(values)
        return interval(value, resampled, people, len(of_genuine) + len(of_impostors), capped=False)


def share_at_least(scores: Array, thresholds: Array, weights: Array | None = None) -> Array:
    if weights is None:
        return 1 - np.searchsorted(np.sort(scores), thresholds) / len(scores)
    order = np.argsort(scores)
    return 1 - np.append(0, np.cumsum(weights[order]))[np.searchsorted(scores[order], thresholds)] / weights.sum()


def identification_trials(splits: Sequence[Scores], probe_set: str) -> Trials:
    """Every comparison of a set's probes with the gallery. Truncated scores give their histogram's bins."""
    names = np.unique(np.concatenate([scores.probe_people[scores.members(probe_set)] for scores in splits]))
    parts, weights = [], []
    for scores in splits:
        rows = scores.members(probe_set)
        people = np.searchsorted(names, scores.probe_people[rows]).astype(np.int32)
        if scores.truncated:
            impostors = (scores.impostor_edges[1:] + scores.impostor_edges[:-1]) / 2
            owners = np.full(len(impostors), -1)
            weights.append(scores.impostor_counts[scores.set_names == probe_set].sum(axis=0))
        else:
            impostors = scores.values[rows][scores.compared[rows] != scores.truth[rows, None]]
            owners = np.repeat(people, scores.values.shape[1] - (scores.truth[rows] >= 0))
            weights.append(np.broadcast_to(1, impostors.shape))
        parts.append((scores.genuine[rows], people, impostors, owners))
    genuine, genuine_people, impostors, owners = map(np.concatenate, zip(*parts, strict=True))
    is_weighted = any(scores.truncated for scores in splits)
    return Trials(genuine, genuine_people, impostors, owners, np.concatenate(weights) if is_weighted else None)
