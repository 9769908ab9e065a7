"""Open-set identification, from stored scores."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fr_bench.evaluation.intervals import Rate, interval, resampled_people
from fr_bench.evaluation.roc import Curve, share_at_least
from fr_bench.evaluation.scores import Scores
from fr_bench.support.arrays import Array

_RESAMPLES = 400


@dataclass(frozen=True)
class OpenSet:
    identified: Array  # an enrolled person's genuine score if it is at rank 1, and else minus infinity
    identified_people: Array
    alarms: Array  # a stranger's best score
    alarm_people: Array

    def curve(self) -> Curve:
        """The detection and identification rate against the false alarm rate. A hit must exceed the threshold."""
        thresholds = np.unique(self.alarms)[::-1]
        above = np.nextafter(thresholds, np.inf)
        return Curve(share_at_least(self.alarms, above), share_at_least(self.identified, above), thresholds)

    def rate_at(self, false_alarms: float) -> Rate:
        """The threshold is found anew in each resample, since it is uncertain too."""
        people = int(max(self.identified_people.max(), self.alarm_people.max())) + 1
        order = np.argsort(-self.alarms)

        def rate(weights: Array) -> float:
            raised = np.cumsum(weights[self.alarm_people[order]], dtype=float)
            first_refused = min(np.searchsorted(raised, false_alarms * raised[-1] + 1e-9, "right"), len(order) - 1)
            counted = weights[self.identified_people]
            return float(counted @ (self.identified > self.alarms[order[first_refused]]) / max(counted.sum(), 1))

        resampled = np.array([rate(weights) for weights in resampled_people(people)[:_RESAMPLES]])
        return interval(rate(np.ones(people)), resampled, people, len(self.identified))


def open_set(splits: Sequence[Scores], probe_set: str) -> OpenSet:
    """The set's own strangers, or else those of any set, meet the whole gallery."""
    parts = []
    has_strangers = any((scores.ranks == 0).any() for scores in splits)
    for scores in splits:
        members, strangers = scores.members(probe_set), scores.ranks == 0
        if (strangers & scores.in_probe_set(probe_set)).any():
            strangers &= scores.in_probe_set(probe_set)
        rows = members | strangers
        values, compared, truth, people = (
            each[rows] for each in (scores.values, scores.compared, scores.truth, scores.probe_people)
        )
        # Without strangers, each half of the gallery is held out in turn.
        halves, probes = 1 if has_strangers else 2, np.arange(len(truth))
        for half in range(halves):
            enrolled = np.where(compared % halves == half, values, -np.inf)
            best = enrolled.argmax(axis=1)
            top, mated = enrolled[probes, best], members[rows] & (truth % halves == half)
            identified = np.where(compared[probes, best] == truth, top, -np.inf)
            parts.append((identified[mated], people[mated], top[~mated], people[~mated]))
    identified, identified_people, alarms, alarm_people = map(np.concatenate, zip(*parts, strict=True))
    index = np.unique(np.concatenate([identified_people, alarm_people]), return_inverse=True)[1]
    return OpenSet(identified, index[: len(identified)], alarms, index[len(identified) :])
