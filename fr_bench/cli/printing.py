"""Results as text for a terminal."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from fr_bench.experiment import GROUPS
from fr_bench.runs import Run
from fr_bench.tables.formats import Figure, Grid


def text_table(rows: Sequence[Mapping[str, Any]]) -> str:
    """Aligned columns, with numbers to the right."""
    names = list(dict.fromkeys(name for row in rows for name in row))
    columns = []
    for name in names:
        values = [row.get(name, "") for row in rows]
        cells = [name, *(f"{value:.2f}" if isinstance(value, float) else str(value) for value in values)]
        align = str.rjust if any(isinstance(value, int | float | Figure) for value in values) else str.ljust
        columns.append([align(cell, max(map(len, cells))) for cell in cells])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def grid_text(grid: Grid) -> str:
    header, *rows = grid
    return text_table([dict(zip(map(str, header), row, strict=True)) for row in rows])


def describe_run(run: Run) -> str:
    notes = [f"note: {note}" for note in run.notes]
    return "\n".join([*notes, text_table(_rows(run, {})), f"Saved in {shortest(run.folder)}"])


def describe_sweep(outcomes: Sequence[Mapping[str, Any]]) -> str:
    settings = [dict(argument.partition("=")[::2] for argument in each["arguments"]) for each in outcomes]
    swept = [
        key for key in dict.fromkeys(k for each in settings for k in each) if len({s.get(key) for s in settings}) > 1
    ]
    rows, failures, notes, folders = [], [], [], []
    for outcome, own in zip(outcomes, settings, strict=True):
        if "folder" in outcome:
            run = Run.open(Path(outcome["folder"]))
            rows += _rows(run, {key: own.get(key, "") for key in swept if key not in (*GROUPS, "select", "fusion")})
            notes += [f"note: {note}" for note in run.notes]
            folders.append(f"Saved in {shortest(run.folder.parent)}")
        else:
            failures.append(
                {key: value for key, value in own.items() if key in (*GROUPS, *swept)} | {"rank1": "failed"}
            )
    return "\n".join([*dict.fromkeys(notes), text_table(rows + failures), *dict.fromkeys(folders)])


def interval_text(low: float, high: float) -> str:
    return f"{low:.1f} to {high:.1f}"


def shortest(path: Path) -> str:
    return os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path)


def _rows(run: Run, swept: Mapping[str, str]) -> list[dict[str, Any]]:
    rows = []
    for metrics in run.metrics:
        row = {key: metrics[key] for key in GROUPS if (key, metrics[key]) != ("features", "pixels")} | dict(swept)
        row["select"] = metrics["select"] + (" LEAKY" if metrics["leaky"] else "")
        figure = "accuracy" if run.verifies else "rank1"
        row |= {key: metrics[key] for key in ("probe_set", "n_probes", figure)}
        row["95% interval"] = interval_text(metrics[f"{figure}_low"], metrics[f"{figure}_high"])
        row |= {key: metrics[key] for key in (("accuracy_se", "auc", "eer") if run.verifies else ("errors",))}
        rows.append(row | ({"chosen": metrics["chosen"]} if metrics["chosen"] else {}))
    return rows
