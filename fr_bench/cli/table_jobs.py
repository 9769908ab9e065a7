"""The runs behind a set of tables: which are done, which can be run, and why the others cannot."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fr_bench.cli.catalogue import Catalogue
from fr_bench.cli.launch import launch
from fr_bench.cli.overrides import key_of
from fr_bench.errors import FrBenchError, SettingError
from fr_bench.experiment import Experiment
from fr_bench.runner import Plan, Runner
from fr_bench.runs import Run, finished_run
from fr_bench.tables.cells import FAILED, reason_for
from fr_bench.tables.declaration import Part, Table, arguments_for
from fr_bench.threads import usable_cores

TO_RUN = "to run"
NOT_TRAINED = "not trained: run `make network`"


@dataclass(eq=False)
class Job:
    plan: Plan | None
    outcome: Run | str

    @property
    def state(self) -> str:
        return "done" if isinstance(self.outcome, Run) else self.outcome


class TableJobs:
    """Cells that come to the same run share one job, however their settings are written."""

    def __init__(self, catalogue: Catalogue, output_dir: Path) -> None:
        self.catalogue, self.output_dir, self.runner = catalogue, output_dir, Runner()
        self._by_arguments: dict[tuple[str, ...], Job] = {}
        self._by_folder: dict[Path, Job] = {}
        self._shown: set[str] = set()

    def add(self, table: Table, may_run: bool) -> None:
        for part in (part for cell in table.cells() for part in cell.parts):
            if (arguments := arguments_for(part.settings)) not in self._by_arguments:
                try:
                    self._by_arguments[arguments] = self._job(part)
                except SettingError as error:
                    raise SettingError(f"In the table {table.name}: {error}") from error
            if may_run and self._by_arguments[arguments].outcome == NOT_TRAINED:
                self._by_arguments[arguments].outcome = TO_RUN

    def of(self, table: Table) -> list[Job]:
        parts = (part for cell in table.cells() for part in cell.parts)
        return list(dict.fromkeys(self._by_arguments[arguments_for(part.settings)] for part in parts))

    def find(self, part: Part) -> Run | str:
        return self._by_arguments[arguments_for(part.settings)].outcome

    def plan(self, part: Part) -> Plan:
        plan = self._by_arguments[arguments_for(part.settings)].plan
        assert plan is not None
        return plan

    def pending(self) -> list[Plan]:
        return [job.plan for job in self._by_folder.values() if job.plan and job.outcome == TO_RUN]

    def run_pending(self, hydra_overrides: Sequence[str]) -> None:
        if not (plans := self.pending()):
            return
        if "hydra/launcher" not in map(key_of, hydra_overrides):
            hydra_overrides = ["hydra/launcher=joblib", f"hydra.launcher.n_jobs={usable_cores()}", *hydra_overrides]
        print(f"Running {len(plans)} jobs.", file=sys.stderr)
        records, _ = launch([plan.experiment for plan in plans], self.catalogue, hydra_overrides)
        for plan, record in zip(plans, records, strict=True):
            done = "folder" in record
            self._by_folder[plan.folder].outcome = (
                Run.open(Path(record["folder"])) if done else record.get("reason", FAILED)
            )

    def _job(self, part: Part) -> Job:
        own_configs = (f"--config-dir={self.catalogue.config_dir}",) if self.catalogue.config_dir else ()
        config = self.catalogue.assemble(part.settings | {"output_dir": str(self.output_dir)})
        try:
            plan = self.runner.plan(Experiment.from_config(config, own_configs + arguments_for(part.settings)))
        except SettingError:
            raise
        except FrBenchError as error:
            if reason_for(error) == FAILED and str(error) not in self._shown:
                self._shown.add(str(error))
                print(f"error: {error}", file=sys.stderr)
            return Job(None, reason_for(error))
        if plan.folder not in self._by_folder:
            self._by_folder[plan.folder] = Job(plan, finished_run(plan.folder) or NOT_TRAINED)
        return self._by_folder[plan.folder]
