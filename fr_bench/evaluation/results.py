"""What the scores of either task give."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from fr_bench.datasets.folders import natural_key
from fr_bench.evaluation.comparison import Tally
from fr_bench.evaluation.intervals import Rate, rate
from fr_bench.evaluation.roc import Curve, Trials
from fr_bench.support.arrays import Array

POOLED = "all"
# The columns that bob.bio.base reads, then ours.
SCORE_COLUMNS = (
    *("probe_template_id", "probe_subject_id", "bio_ref_template_id", "bio_ref_subject_id", "score"),
    *("split", "sets"),
)


@dataclass(frozen=True)
class Results(ABC):
    """A run's scores, as one `record` a split."""

    task: ClassVar[str]
    record: ClassVar[type]
    # Columns of metrics.csv: those with intervals, the main one first, and those that a run prints beside it.
    figures: ClassVar[tuple[str, ...]]
    printed: ClassVar[tuple[str, ...]]

    splits: Sequence[Any]

    @abstractmethod
    def summary(self) -> list[dict[str, Any]]:
        """The figures of metrics.csv, one row a probe set. Here rates become percentages."""

    @abstractmethod
    def tally(self, probe_set: str = POOLED, rank: int = 1) -> Tally:
        """Each person's successes, for comparing runs."""

    @abstractmethod
    def trials(self, probe_set: str = POOLED) -> Trials:
        """Genuine and impostor scores."""

    @abstractmethod
    def rates(self, probe_set: str, ranks: Sequence[int]) -> dict[str, Rate]:
        """What `fr-bench evaluate` prints."""

    @abstractmethod
    def score_rows(self) -> Iterator[tuple[object, ...]]:
        """One row of `SCORE_COLUMNS` a comparison."""

    @abstractmethod
    def successes(self, probe_set: str, rank: int) -> tuple[Array, Array]:
        """Whether each trial was right, and whose it was."""

    @abstractmethod
    def groups(self, column: str, probe_set: str) -> Array:
        """Each trial's value of `column`."""

    def breakdown(self, column: str, probe_set: str, rank: int) -> dict[str, tuple[int, Rate]]:
        """The trials and the main figure of each group."""
        groups, (right, people) = self.groups(column, probe_set), self.successes(probe_set, rank)
        figures = {}
        for name in sorted(set(groups.tolist()), key=natural_key):
            own = groups == name
            # A group of one person says nothing of others, so its interval is over that person's pictures.
            units = people[own] if len(set(people[own])) > 1 else np.arange(own.sum())
            figures[name] = int(own.sum()), rate(right[own], units)
        return figures

    def cmc(self, probe_set: str = POOLED) -> Array:
        """The share of probes whose person is among the best 1, 2, and so on, for a task that ranks."""
        return np.empty(0)

    def curves(self, probe_set: str) -> dict[str, Curve]:
        return {"roc": self.trials(probe_set).curve}

    def curve_rows(self, probe_set: str) -> Iterator[tuple[str, float, float]]:
        """(curve, x, y), with rates as fractions."""
        for name, (x, y, _) in self.curves(probe_set).items():
            yield from ((name, *point) for point in dict.fromkeys(zip(x.tolist(), y.tolist(), strict=True)))


def percentages(name: str, rate: Rate) -> dict[str, float]:
    names = (name, f"{name}_low", f"{name}_high")
    return {key: round(100 * value, 4) for key, value in zip(names, rate, strict=True)}
