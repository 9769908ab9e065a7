"""The work behind `fr-bench tables`."""

import argparse
import fnmatch
import shlex
import sys
from collections import Counter
from pathlib import Path

from fr_bench.cli.catalogue import Catalogue
from fr_bench.cli.overrides import key_of, parsed_setting
from fr_bench.cli.printing import text_table
from fr_bench.cli.table_jobs import TableJobs
from fr_bench.errors import unknown
from fr_bench.files import write_file
from fr_bench.progress import progress
from fr_bench.reuse import reusing
from fr_bench.runner import Plan
from fr_bench.tables import studies
from fr_bench.tables.cells import FAILED, Filled, Filler
from fr_bench.tables.declaration import Table, read_tables
from fr_bench.tables.figures import draw_table
from fr_bench.tables.layout import table_files
from fr_bench.tables.published import Published
from fr_bench.tables.store import store_table


class TableBuild:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.catalogue = options, Catalogue(options.config_dir)
        self.hydra_overrides = [word for word in options.words if "=" in word and key_of(word).startswith("hydra")]
        settings = dict(parsed_setting(w) for w in options.words if "=" in w and w not in self.hydra_overrides)
        self.output_dir = Path(settings.pop("output_dir", "outputs"))
        self.tables = [table.varied(options.add_method, settings) for table in self._named()]
        self.jobs = TableJobs(self.catalogue, self.output_dir)
        for table in progress(self.tables, "Planning"):
            self.jobs.add(table, may_run=options.train or not table.trains)

    def show(self) -> int:
        rows = []
        for table in self.tables:
            states = Counter(job.state for job in self.jobs.of(table))
            rows.append({"table": table.name, "jobs": ", ".join(f"{n} {state}" for state, n in states.items())})
        print(text_table(rows))
        for job in self.jobs.pending():
            print(shlex.join(["fr-bench", *job.experiment.arguments]))
        return 0

    def run(self) -> int:
        self.jobs.run_pending(self.hydra_overrides)
        filler, rows, failures = Filler(self.jobs.find, Published(self.catalogue.published_files())), [], 0
        for table in progress(self.tables, "Writing"):
            filled = filler.fill(list(table.cells()))
            folder = Path(self.options.results_dir) / table.name
            files = {**table_files(table, filled, self._command(table)), **self._drawn(table, filled)}
            reasons = Counter(each.reason for each in filled if each.reason)
            failures += reasons[FAILED]
            rows.append(
                {
                    "table": str(folder),
                    "filled": f"{len(filled) - reasons.total()}/{len(filled)}",
                    "state": store_table(folder, files),
                    "empty cells": ", ".join(reasons),
                }
            )
        print(text_table(rows))
        if failures:
            print(f"error: {failures} cells failed, for the reasons above.", file=sys.stderr)
        return 1 if failures else 0

    def _named(self) -> list[Table]:
        declared, names = read_tables(self.catalogue.files("table").values()), []
        for pattern in [word for word in self.options.words if "=" not in word] or ["*"]:
            if not (matches := fnmatch.filter(declared, pattern)):
                raise unknown("table", pattern, declared)
            names += matches
        return [declared[name] for name in dict.fromkeys(names)]

    def _command(self, table: Table) -> str:
        settings = [w for w in self.options.words if "=" in w and key_of(w) in table.forced]
        added = [f"--add-method={method}" for method in table.added_methods]
        return shlex.join(
            ["fr-bench", "tables", table.name.partition("+")[0], *settings, *added, *["--train"] * table.trains]
        )

    def _drawn(self, table: Table, filled: list[Filled]) -> dict[str, str | bytes]:
        done = [each for each in filled if each.value is not None]
        if table.figure is None or not done:
            return {}
        if table.figure in ("lines", "bars", "heatmap"):
            return {"figure.png": draw_table(table, filled)}
        plans: dict[str, Plan] = {each.cell.block: self.jobs.plan(each.cell.parts[0]) for each in done}
        with reusing(self.jobs.runner.cache):
            if table.figure == "edfl_convergence":
                return studies.convergence_files(plans)
            # Faces never go among the results, which are made to be published.
            for plan in plans.values():
                names = plan.experiment.names
                write_file(
                    self.output_dir / f"{table.name}-{names['source']}-{names['target']}.png",
                    studies.virtual_faces_sheet(plan),
                )
        return {}
