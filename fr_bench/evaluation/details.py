"""Everything that `fr-bench evaluate` derives from stored scores."""

from collections.abc import Iterator, Sequence
from typing import Any

from fr_bench.evaluation.identification import outcomes
from fr_bench.evaluation.intervals import Rate, rate
from fr_bench.evaluation.open_set import open_set
from fr_bench.evaluation.roc import identification_trials
from fr_bench.evaluation.scores import PairScores, Scores
from fr_bench.evaluation.verification import decide, pair_trials

FALSE_ALARMS = (0.01, 0.1)
# The columns that bob.bio.base reads.
SCORE_COLUMNS = (
    "probe_template_id",
    "probe_subject_id",
    "bio_ref_template_id",
    "bio_ref_subject_id",
    "score",
    "split",
    "sets",
)


def rates(splits: Sequence[Any], probe_set: str, ranks: Sequence[int]) -> dict[str, Rate]:
    if isinstance(splits[0], PairScores):
        decisions, trials = decide(splits[0]), pair_trials(splits[0])
        return {"accuracy": rate(decisions.correct, decisions.people), "AUC": trials.auc(), "EER": trials.eer()}
    found, trials, opened = (
        outcomes(splits, probe_set),
        identification_trials(splits, probe_set),
        open_set(splits, probe_set),
    )
    return {
        **{f"rank {rank}": found.rank_rate(rank) for rank in ranks},
        **{"AUC": trials.auc(), "EER": trials.eer()},
        **{f"open set at {level:.0%} false alarms": opened.rate_at(level) for level in FALSE_ALARMS},
    }


def curve_rows(splits: Sequence[Any], probe_set: str) -> Iterator[tuple[str, float, float]]:
    """(curve, x, y), with rates as fractions."""
    if isinstance(splits[0], PairScores):
        curves = {"roc": pair_trials(splits[0]).curve}
    else:
        cmc = outcomes(splits, probe_set).cmc(max(len(scores.gallery_people) for scores in splits))
        yield from (("cmc", rank, value) for rank, value in enumerate(cmc.tolist(), start=1))
        curves = {
            "roc": identification_trials(splits, probe_set).curve,
            "open_set": open_set(splits, probe_set).curve(),
        }
    for name, (x, y, _) in curves.items():
        yield from ((name, *point) for point in dict.fromkeys(zip(x.tolist(), y.tolist(), strict=True)))


def score_rows(splits: Sequence[Scores | PairScores]) -> Iterator[tuple[object, ...]]:
    for split, scores in enumerate(splits, start=1):
        if isinstance(scores, PairScores):
            for value, same, fold, (first, second), names in zip(
                scores.values, scores.same, scores.folds, scores.people.tolist(), scores.names.tolist(), strict=True
            ):
                # Readers take equal names for a genuine pair, so the pair list's verdict must win over the names.
                second = first if same else second + " (other)" * (second == first)
                yield names[1], second, names[0], first, value, fold, ""
            continue
        gallery = scores.gallery_people.tolist()
        for row, (name, person) in enumerate(
            zip(scores.probe_names.tolist(), scores.probe_people.tolist(), strict=True)
        ):
            sets, kept = (
                " ".join(scores.set_names[scores.in_set[:, row]]),
                dict(zip(scores.compared[row].tolist(), scores.values[row], strict=True)),
            )
            if scores.truth[row] >= 0:
                kept[scores.truth[row]] = scores.genuine[row]
            probe = f"{name} #{split}" if len(splits) > 1 else name
            yield from (
                (probe, person, gallery[column], gallery[column], value, split, sets) for column, value in kept.items()
            )
