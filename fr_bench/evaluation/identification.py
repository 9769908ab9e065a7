"""Closed-set identification: rank-k and the cumulative match characteristic."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fr_bench.arrays import Array
from fr_bench.evaluation.intervals import Rate, rate
from fr_bench.evaluation.scores import Scores


class Outcomes(NamedTuple):
    """The probes of one set over all splits: each one's rank, person and name."""

    ranks: Array
    people: Array
    names: Array

    def rank_rate(self, rank: int) -> Rate:
        return rate(self.ranks <= rank, self.people)

    def cmc(self, highest_rank: int) -> Array:
        """The share of probes whose person is among the best 1, 2, ..., `highest_rank`."""
        return np.cumsum(np.bincount(self.ranks, minlength=highest_rank + 1))[1 : highest_rank + 1] / len(self.ranks)


def outcomes(splits: Sequence[Scores], probe_set: str) -> Outcomes:
    parts = [
        [column[scores.members(probe_set)] for column in (scores.ranks, scores.probe_people, scores.probe_names)]
        for scores in splits
    ]
    return Outcomes(*map(np.concatenate, zip(*parts, strict=True)))


def probe_sets(splits: Sequence[Scores]) -> list[str]:
    """The sets that have a probe of an enrolled person, with the pooled set last."""
    names = [str(name) for scores in splits for name in scores.set_names if scores.members(name).any()]
    return sorted(dict.fromkeys(names), key=lambda name: name == splits[0].set_names[-1])
