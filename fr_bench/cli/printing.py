"""Results as text for a terminal."""

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from fr_bench.evaluation.intervals import Rate
from fr_bench.settings import GROUPS
from fr_bench.storage.runs import Run
from fr_bench.tables.formats import text_table


def describe_run(run: Run) -> str:
    return "\n".join([text_table(_rows(run, {})), f"Saved in {shortest(run.folder)}"])


def tell_about(runs: Iterable[Run]) -> None:
    """What they understood and what they noted, each line once."""
    lines = (line for run in runs for line in (*run.summary, *(f"note: {note}" for note in run.notes)))
    for line in dict.fromkeys(lines):
        print(line, file=sys.stderr)


def describe_sweep(outcomes: Sequence[Mapping[str, Any]]) -> str:
    settings = [dict(argument.partition("=")[::2] for argument in each["arguments"]) for each in outcomes]
    swept = [
        key for key in dict.fromkeys(k for each in settings for k in each) if len({s.get(key) for s in settings}) > 1
    ]
    rows, failures, folders = [], [], []
    for outcome, own in zip(outcomes, settings, strict=True):
        if "folder" in outcome:
            run = Run.open(Path(outcome["folder"]))
            rows += _rows(run, {key: own.get(key, "") for key in swept if key not in (*GROUPS, "select", "fusion")})
            folders.append(f"Saved in {shortest(run.folder.parent)}")
        else:
            failures.append(
                {key: value for key, value in own.items() if key in (*GROUPS, *swept)} | {"rank1": "failed"}
            )
    return "\n".join([text_table(rows + failures), *dict.fromkeys(folders)])


def describe_rates(run: Run, rates: Mapping[str, Rate]) -> str:
    rows = [
        {"figure": name, "percent": 100 * value, "95% interval": interval_text(100 * low, 100 * high)}
        for name, (value, low, high) in rates.items()
    ]
    return f"{run.provenance['command']}  (select={run.metrics[0]['select']})\n{text_table(rows)}"


def describe_breakdown(column: str, figure: str, groups: Mapping[str, tuple[int, Rate]]) -> str:
    rows = [
        {f"by {column}": name or "(empty)", "n_probes": count, figure: 100 * value}
        | {"95% interval": interval_text(100 * low, 100 * high)}
        for name, (count, (value, low, high)) in groups.items()
    ]
    return text_table(rows)


def interval_text(low: float, high: float) -> str:
    return f"{low:.1f} to {high:.1f}"


def shortest(path: Path) -> str:
    return os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path)


def _rows(run: Run, swept: Mapping[str, str]) -> list[dict[str, Any]]:
    rows = []
    for metrics in run.metrics:
        row = {key: metrics[key] for key in GROUPS if (key, metrics[key]) != ("features", "pixels")} | dict(swept)
        row["select"] = metrics["select"] + (" LEAKY" if metrics["leaky"] else "")
        figure = run.kind.figures[0]
        row |= {key: metrics[key] for key in ("probe_set", "n_probes", figure)}
        row["95% interval"] = interval_text(metrics[f"{figure}_low"], metrics[f"{figure}_high"])
        row |= {key: metrics[key] for key in run.kind.printed}
        rows.append(row | ({"chosen": metrics["chosen"]} if metrics["chosen"] else {}))
    return rows
