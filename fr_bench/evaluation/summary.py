"""Rows of figures for files and tables. Here rates become percentages."""

from collections.abc import Sequence
from typing import Any

from fr_bench.evaluation.identification import outcomes, probe_sets
from fr_bench.evaluation.intervals import Rate, rate
from fr_bench.evaluation.scores import PairScores, Scores
from fr_bench.evaluation.verification import decide, pair_trials, threshold_fold_accuracy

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
        counts = {
            "n_people": len(set(found.people)),
            "n_gallery": len(splits[0].gallery_people),
            "n_splits": len(splits),
        }
        rows.append(row | {"errors": int((found.ranks > 1).sum())} | counts)
    return rows


def summarise_pairs(pairs: PairScores) -> dict[str, Any]:
    decisions, trials = decide(pairs), pair_trials(pairs)
    return {
        **{"probe_set": "all", "n_probes": len(decisions.correct), "rank1": ""},
        **percentages("accuracy", rate(decisions.correct, decisions.people)),
        "accuracy_se": round(100 * decisions.standard_error(), 4),
        **percentages("auc", trials.auc()),
        **percentages("eer", trials.eer()),
        "threshold_fold_accuracy": round(100 * threshold_fold_accuracy(pairs), 4),
        "errors": int((~decisions.correct).sum()),
    }
