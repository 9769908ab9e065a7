"""The rows of a run's metrics.csv. Here, and only here, rates become percentages."""

from collections.abc import Sequence
from typing import Any

from fr_bench.evaluation.identification import outcomes, probe_sets
from fr_bench.evaluation.intervals import Rate
from fr_bench.evaluation.scores import Scores

RANKS = (1, 5, 10, 15)


def percentages(name: str, rate: Rate) -> dict[str, float]:
    names = (name, f"{name}_low", f"{name}_high")
    return {key: round(100 * value, 4) for key, value in zip(names, rate, strict=True)}


def summarise(splits: Sequence[Scores]) -> list[dict[str, Any]]:
    rows = []
    for probe_set in probe_sets(splits):
        found = outcomes(splits, probe_set)
        row: dict[str, Any] = {"probe_set": probe_set, "n_probes": len(found.ranks)}
        for rank in RANKS:
            row |= percentages(f"rank{rank}", found.rank_rate(rank))
        rows.append(row | {"errors": int((found.ranks > 1).sum()), "n_people": len(set(found.people))})
    return rows
