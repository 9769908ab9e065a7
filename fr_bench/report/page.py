"""Gathering what the report shows, and filling its template."""

import base64
import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined

from fr_bench import __version__
from fr_bench.errors import DataError
from fr_bench.evaluation.comparison import standings
from fr_bench.files import undefuse
from fr_bench.progress import progress
from fr_bench.protocol import POOLED
from fr_bench.report.charts import charts
from fr_bench.report.groups import Entry, best_first, on_same_probes, shared_names
from fr_bench.report.mistakes import worst_mistakes
from fr_bench.runs import Run


def report_page(runs: Sequence[Run], faults: Sequence[str], results: Path, mistakes: int) -> str:
    environment = Environment(loader=PackageLoader("fr_bench.report", "."), autoescape=True, undefined=StrictUndefined)
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
    environment.filters["yaml"] = lambda config: yaml.dump(
        config, Dumper=yaml.CSafeDumper, sort_keys=False, allow_unicode=True
    )
    groups = [_group(entries, mistakes) for entries in progress(on_same_probes(runs, POOLED), "Drawing")]
    page = environment.get_template("page.html")
    return page.render(
        groups=groups, faults=faults, tables=_published_tables(results), version=__version__, run_count=len(runs)
    )


def _group(entries: list[Entry], mistakes: int) -> dict[str, Any]:
    entries = best_first(entries)
    honest = [entry.tally for entry in entries if not entry.leaky]
    marks = standings(honest) if len(honest) > 1 else []
    verifies, shown, trouble = entries[0].run.verifies, [], ""
    try:
        shown = worst_mistakes(entries[0].run, mistakes) if mistakes and not verifies else []
    except DataError as error:
        trouble = str(error)
    return {
        "title": shared_names([entry.run for entry in entries]) or "Runs on the same probes",
        "figures": ("accuracy", "auc", "eer") if verifies else ("rank1", "rank5", "rank10"),
        "rows": [
            {"entry": entry, "sets": {row["probe_set"]: row for row in entry.run.metrics}, "standing": mark}
            for entry, mark in zip(entries, marks + [""] * (len(entries) - len(marks)), strict=True)
        ],
        "probe_sets": [row["probe_set"] for row in entries[0].run.metrics if row["probe_set"] != POOLED],
        "charts": list(charts(entries)),
        "mistakes": shown,
        "mistakes_trouble": trouble,
    }


def _published_tables(results: Path) -> dict[str, list[dict[str, str]]]:
    """The cells of each built table that has a figure of ours and a published one."""
    tables = {}
    for path in sorted(results.glob("*/cells.csv")):
        rows = csv.DictReader(path.read_text(encoding="utf-8", errors="replace").splitlines(), restval="")
        cells = [{key: undefuse(cell) for key, cell in row.items() if key} for row in rows if row.get("published")]
        if any(cell.get("ours") for cell in cells):
            tables[path.parent.name] = cells
    return tables
