"""Running many jobs through Hydra's launchers. Jobs and outcomes travel as files, since they may run elsewhere."""

import json
import os
import shutil
import sys
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import hydra
from omegaconf import DictConfig

from fr_bench.cli.catalogue import Catalogue, quoted
from fr_bench.cli.options import CONF
from fr_bench.cli.worker import Message, Surroundings, dismiss_worker, run_isolated
from fr_bench.files import write_file
from fr_bench.threads import usable_cores

if TYPE_CHECKING:
    from fr_bench.experiment import Experiment

# Hydra spends a fifth of a second on each of its jobs, so it is handed batches of ours.
MAX_BATCHES = 200


@dataclass(frozen=True)
class _Batches:
    """With `queued`, each batch takes whichever job is next. A scheduler's have time limits, so theirs are fixed."""

    log: Path
    jobs: int
    count: int
    queued: bool
    surroundings: Surroundings

    def run(self, batch: int) -> None:
        # Neighbouring jobs cost alike, so they go to different batches.
        for number in filter(self._claim, range(self.jobs)) if self.queued else range(batch, self.jobs, self.count):
            path = self.log / f"job-{number + 1:05d}.json"
            job = json.loads(path.read_bytes())
            outcome, command = run_isolated(job, self.surroundings), " ".join(job["arguments"])
            state = f"finished: {command}" if "folder" in outcome else f"failed: {command}\nerror: {outcome['error']}"
            print(f"job {number + 1} {state}\n", end="", file=sys.stderr, flush=True)
            write_file(path, json.dumps({**outcome, **job}, indent=2))

    def _claim(self, number: int) -> bool:
        try:
            (self.log / ".claims" / str(number)).mkdir(parents=True)
        except FileExistsError:
            return False
        return True


def launch(
    experiments: Sequence["Experiment"], catalogue: Catalogue, overrides: Sequence[str]
) -> tuple[list[Message], Path]:
    """Each job's record, which has a `folder` if it finished, and where the records are. `overrides` are Hydra's."""
    name = f"{datetime.now():%Y%m%d-%H%M%S}-{uuid.uuid4().hex[:6]}"
    log = Path(experiments[0].options.output_dir).expanduser().absolute() / ".sweeps" / name
    paths = [log / f"job-{number + 1:05d}.json" for number in range(len(experiments))]
    for path, experiment in zip(paths, experiments, strict=True):
        write_file(path, json.dumps({"arguments": experiment.arguments, "config": experiment.config}))

    count, queued, threads = _sharing(catalogue.compose(overrides).hydra.launcher, len(paths))
    environment = tuple((key, value) for key, value in os.environ.items() if key.startswith("FR_BENCH_"))
    surroundings = Surroundings(name, os.getcwd(), tuple(sys.path), environment, threads)
    batches = _Batches(log, len(paths), count, queued, surroundings)

    def task(config: DictConfig) -> None:
        batches.run(config.batch)

    own_configs = ["--config-dir", str(catalogue.config_dir)] if catalogue.config_dir else []
    arguments = ["--multirun", *own_configs, f"hydra.sweep.dir={quoted(str(log))}", *overrides]
    sys.argv, original = [sys.argv[0], *arguments, "hydra.sweeper.params=null", f"+batch=range({count})"], sys.argv
    try:
        hydra.main(config_path=str(CONF), config_name="config", version_base="1.3")(task)()
    except SystemExit:
        pass  # Hydra has said why its launcher stopped, and the jobs that finished still count.
    finally:
        sys.argv = original
        dismiss_worker()
        shutil.rmtree(log / ".claims", ignore_errors=True)
    return [json.loads(path.read_bytes()) for path in paths], log


def _sharing(launcher: DictConfig, jobs: int) -> tuple[int, bool, int | None]:
    """The number of batches, whether they are queued, and each one's share of this machine's cores."""
    kind, count = launcher._target_.rpartition(".")[2], min(jobs, MAX_BATCHES)
    if kind == "BasicLauncher":
        return 1, False, None
    if kind == "SlurmLauncher":
        return count, False, launcher.cpus_per_task or 1
    if queued := kind == "JoblibLauncher":
        count = min(count, launcher.n_jobs if launcher.n_jobs > 0 else os.cpu_count() or 1)
    return count, queued, max(1, usable_cores() // count)
