"""Whether two runs on the same probes really differ."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from fr_bench.arrays import Array
from fr_bench.evaluation.identification import outcomes
from fr_bench.evaluation.intervals import Rate, per_person, rate_of_counts, resampled_people
from fr_bench.evaluation.scores import PairScores, Scores
from fr_bench.evaluation.verification import decide
from fr_bench.fingerprint import fingerprint

LEVEL = 0.05
FLIPS = 20_000


@dataclass(frozen=True)
class Tally:
    """Successes and trials by person. Two tallies can be paired just when their `probes` are equal."""

    people: Array
    successes: Array
    trials: Array
    probes: str

    @classmethod
    def of(cls, correct: Array, people: Array, names: Array) -> "Tally":
        # File names without their folders, since a database may lie elsewhere in another run.
        probes = sorted(zip(people.tolist(), (name.rpartition("/")[2] for name in names.tolist()), strict=True))
        return cls(np.unique(people), *per_person(correct, people), fingerprint(ascii(probes)))

    def rate(self) -> Rate:
        return rate_of_counts(self.successes, self.trials)


class Difference(NamedTuple):
    value: float
    low: float
    high: float
    p: float


def tally(splits: Sequence[Scores] | Sequence[PairScores], probe_set: str, rank: int = 1) -> Tally:
    """Of probes within `rank`, or of pairs decided rightly."""
    if isinstance(splits[0], PairScores):
        decisions = decide(splits[0])
        return Tally.of(decisions.correct, decisions.people, decisions.names)
    found = outcomes([each for each in splits if isinstance(each, Scores)], probe_set)
    return Tally.of(found.ranks <= rank, found.people, found.names)


def mean_tally(tallies: Sequence[Tally]) -> Tally:
    """One whose rate is the plain mean of theirs, with the people whom they share still resampled together."""
    people = np.unique(np.concatenate([each.people for each in tallies]))
    total = sum(each.trials.sum() for each in tallies)
    successes, trials = np.zeros((2, len(people)))
    for each in tallies:
        rows, weight = np.searchsorted(people, each.people), total / len(tallies) / each.trials.sum()
        successes[rows] += weight * each.successes
        trials[rows] += weight * each.trials
    return Tally(people, successes, trials, fingerprint([each.probes for each in tallies]))


def difference(first: Tally, second: Tally) -> Difference:
    """`first - second`, with an interval from resampling people and a two-sided p."""
    gains, people = first.successes - second.successes, len(first.people)
    value = float(gains.sum() / first.trials.sum())
    if people < 2:
        return Difference(value, -1.0, 1.0, 1.0)
    weights = resampled_people(people)
    spread = np.std(weights @ gains / (weights @ first.trials)) * np.sqrt(people / (people - 1))
    half = float(stdtrit(people - 1, 0.975) * spread)
    return Difference(value, max(-1.0, value - half), min(1.0, value + half), p_values([first, second], [(0, 1)])[0])


def p_values(tallies: Sequence[Tally], pairs: Sequence[tuple[int, int]]) -> list[float]:
    """How often swapping the two results of randomly chosen people gives as large a difference."""
    successes = np.array([each.successes for each in tallies])
    flipped, found = successes.astype(np.float32) @ _signs(successes.shape[1]).T, []
    for first, second in pairs:
        gains = successes[first] - successes[second]
        extreme = np.count_nonzero(np.abs(flipped[first] - flipped[second]) >= abs(gains.sum()) - 1e-2)
        # Sampling cannot show a p below one in its number of draws, but Hoeffding's bound can.
        bound = 2 * np.exp(-(gains.sum() ** 2) / (2 * (gains @ gains or 1)))
        found.append(float(min((1 + extreme) / (1 + flipped.shape[1]), bound)))
    return found


def against(tallies: Sequence[Tally], baseline: int) -> list[float]:
    """Each one's p against a baseline that the data chose. That choice is why the correction is for all pairs."""
    pairs = list(combinations(range(len(tallies)), 2))
    corrected = dict(zip(pairs, holm(p_values(tallies, pairs)), strict=True))
    return [corrected.get((min(baseline, index), max(baseline, index)), 1.0) for index in range(len(tallies))]


def holm(p_values: Sequence[float]) -> list[float]:
    """p-values corrected for being one of many, by Holm's step-down rule."""
    order, corrected = np.argsort(p_values), np.empty(len(p_values))
    corrected[order] = np.maximum.accumulate(np.take(p_values, order) * np.arange(len(order), 0, -1))
    return np.minimum(corrected, 1).tolist()


def standings(tallies: Sequence[Tally]) -> list[str]:
    """Each one is "best", "tied" (not told from the best at the 5% level, after Holm's correction) or ""."""
    totals = np.round([each.successes.sum() for each in tallies], 6)
    corrected = against(tallies, int(totals.argmax()))
    return [
        "best" if total == totals.max() else "tied" * (p >= LEVEL) for total, p in zip(totals, corrected, strict=True)
    ]


@lru_cache(maxsize=2)
def _signs(people: int) -> Array:
    flips = int(np.clip(2e7 // people, 2000, FLIPS))
    return np.random.default_rng(0).integers(2, size=(flips, people), dtype=np.int8) * np.float32(2) - 1
