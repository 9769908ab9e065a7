"""Accuracy on pairs, with each fold's threshold chosen on other pairs."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from fr_bench.errors import unknown
from fr_bench.evaluation.comparison import Tally
from fr_bench.evaluation.intervals import Rate
from fr_bench.evaluation.results import POOLED, Results, percentages
from fr_bench.evaluation.roc import Trials
from fr_bench.evaluation.scores import PairScores
from fr_bench.pictures.picture import THRESHOLD_FOLD
from fr_bench.support.arrays import Array


class Decisions(NamedTuple):
    """Of the tested pairs."""

    correct: Array
    folds: Array
    people: Array  # of each pair's first side

    def standard_error(self) -> float:
        """Over the folds. With fewer than five, that is too rough, and the binomial one is given."""
        accuracies = [self.correct[self.folds == fold].mean() for fold in np.unique(self.folds)]
        samples = np.array(accuracies if len(accuracies) >= 5 else self.correct, dtype=float)
        return float(samples.std(ddof=1) / np.sqrt(len(samples)))


def best_threshold(values: Array, same: Array) -> float:
    """The lowest of the best midpoints between neighbouring scores. Above it, a pair counts as one person."""
    levels = np.unique(values.clip(values[np.isfinite(values)].min(initial=0) - 1)).astype(float)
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
    return Decisions(correct[tested], pairs.folds[tested], pairs.people[tested, 0])


def threshold_fold_accuracy(pairs: PairScores) -> float:
    """The figure to choose parameters by. NaN if no fold is set aside."""
    values, same = (each[pairs.folds == THRESHOLD_FOLD] for each in (pairs.values, pairs.same))
    return float(np.mean((values > np.float64(best_threshold(values, same))) == same)) if len(values) else np.nan


class VerificationResults(Results):
    """It has one split, and one probe set."""

    task, record = "verification", PairScores
    figures, printed = ("accuracy", "auc", "eer"), ("accuracy_se", "auc", "eer")

    def summary(self) -> list[dict[str, Any]]:
        decisions, (accuracy, auc, eer) = decide(self.splits[0]), self.rates(POOLED, ()).values()
        row: dict[str, Any] = {"probe_set": POOLED, "n_probes": len(decisions.correct), "rank1": ""}
        row |= percentages("accuracy", accuracy) | {"accuracy_se": round(100 * decisions.standard_error(), 4)}
        row |= percentages("auc", auc) | percentages("eer", eer)
        row["threshold_fold_accuracy"] = round(100 * threshold_fold_accuracy(self.splits[0]), 4)
        return [row | {"errors": int((~decisions.correct).sum()), "n_no_face": int(np.isinf(self._tested()[0]).sum())}]

    def tally(self, probe_set: str = POOLED, rank: int = 1) -> Tally:
        pairs, decisions = self.splits[0], decide(self.splits[0])
        described = np.column_stack([pairs.people[:, 0], pairs.digests, pairs.same, pairs.folds == THRESHOLD_FOLD])
        probes = np.array(list(map(" ".join, described.tolist())))
        return Tally.of(decisions.correct, decisions.people, [probes[pairs.folds == n] for n in np.unique(pairs.folds)])

    def trials(self, probe_set: str = POOLED) -> Trials:
        values, same, people = self._tested()
        index = np.unique(people[:, 0], return_inverse=True)[1]
        return Trials(values[same], index[same], values[~same], index[~same])

    def rates(self, probe_set: str, ranks: Sequence[int]) -> dict[str, Rate]:
        return {"accuracy": self.tally().rate(), "AUC": self.trials().auc(), "EER": self.trials().eer()}

    def groups(self, column: str, probe_set: str) -> Array:
        if column != "person":
            raise unknown("column", column, ["person"])
        return self._tested()[2][:, 0]

    def successes(self, probe_set: str, rank: int) -> tuple[Array, Array]:
        decisions = decide(self.splits[0])
        return decisions.correct, decisions.people

    def _tested(self) -> list[Array]:
        pairs = self.splits[0]
        return [each[pairs.folds != THRESHOLD_FOLD] for each in (pairs.values, pairs.same, pairs.people)]

    def score_rows(self) -> Iterator[tuple[object, ...]]:
        pairs = self.splits[0]
        for row, ((first, second), names) in enumerate(zip(pairs.people.tolist(), pairs.names.tolist(), strict=True)):
            # Readers take equal names for a genuine pair, so the pair list's verdict must win over the names.
            if pairs.same[row] != (first == second):
                second = first if pairs.same[row] else f"{second} (other)"
            yield names[1], second, names[0], first, pairs.values[row], pairs.folds[row], ""
