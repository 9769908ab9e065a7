"""Sweeps, through Hydra's launchers. Each job leaves its outcome in a file, since it may run elsewhere."""

import contextlib
import json
import os
import sys
import traceback
import uuid
from datetime import datetime
from pathlib import Path

import hydra
from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig

from fr_bench.cli.catalogue import Catalogue, quoted
from fr_bench.cli.jobs import Request, arguments_of, experiment_of
from fr_bench.cli.locations import CONF
from fr_bench.cli.main import explain
from fr_bench.cli.printing import describe_sweep
from fr_bench.files import write_file
from fr_bench.runner import Runner


def run_sweep(request: Request) -> int:
    name = f"{datetime.now():%Y%m%d-%H%M%S}-{uuid.uuid4().hex[:6]}"
    log = Path(request.experiments[0].options.output_dir).expanduser().absolute() / ".sweeps" / name
    log.mkdir(parents=True)
    catalogue, typed_in = request.catalogue, os.getcwd()

    def job(config: DictConfig) -> None:
        # Paths mean what they meant where the command was typed, wherever Hydra has moved to.
        with contextlib.chdir(typed_in):
            _run_job(config, catalogue, log)

    own_configs = ["--config-dir", str(catalogue.config_dir)] if catalogue.config_dir else []
    arguments = ["--multirun", *own_configs, f"hydra.sweep.dir={quoted(str(log))}", *request.overrides]
    sys.argv, original = [sys.argv[0], *arguments], sys.argv
    try:
        hydra.main(config_path=str(CONF), config_name="config", version_base="1.3")(job)()
    except SystemExit:
        pass  # Hydra has said why its launcher stopped, and the jobs that finished are still worth showing.
    finally:
        sys.argv = original

    outcomes = [json.loads(path.read_bytes()) for path in sorted(log.glob("job-*.json"))]
    print(describe_sweep(outcomes))
    jobs = len(request.experiments) + len(request.declined)
    if failed := jobs - sum("folder" in outcome for outcome in outcomes):
        print(f"error: {failed} of {jobs} jobs failed. Their logs are in {log}.", file=sys.stderr)
    return 1 if failed else 0


def _run_job(config: DictConfig, catalogue: Catalogue, log: Path) -> None:
    hydra_config = HydraConfig.get()
    overrides, number = list(hydra_config.overrides.task), int(hydra_config.job.num)
    arguments = arguments_of(overrides, catalogue)
    outcome: dict[str, object] = {"arguments": arguments}
    try:
        catalogue.install()
        run = Runner().run(experiment_of(config, hydra_config.runtime.choices, overrides, catalogue))
        outcome["folder"] = str(run.folder)
        print(f"job {number + 1} finished: {' '.join(arguments)}", file=sys.stderr, flush=True)
    except Exception as error:
        outcome |= {"error": explain(error), "traceback": traceback.format_exc()}
        print(
            f"job {number + 1} failed: {' '.join(arguments)}\nerror: {explain(error)}",
            file=sys.stderr,
            flush=True,
        )
    write_file(log / f"job-{number:05d}.json", json.dumps(outcome, indent=2))
