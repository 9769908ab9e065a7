"""Jobs run in a process of their own, so that one that crashes or is killed costs only itself.

Jobs go to its standard input and outcomes come from its standard output, one line of JSON each.
"""

import json
import os
import signal
import subprocess
import sys
import threading
import traceback
from contextlib import suppress
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Any

from fr_bench.cli.main import explain

_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OPENCV_FOR_THREADS_NUM")
Message = dict[str, Any]


@dataclass(frozen=True)
class Surroundings:
    """What a job must find again wherever it runs."""

    launch: str
    folder: str
    module_path: tuple[str, ...]
    settings: tuple[tuple[str, str], ...]  # the FR_BENCH_ variables
    threads: int | None

    def environment(self) -> dict[str, str]:
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("FR_BENCH_")}
        # Two jobs that each spin up all the cores can be fifty times slower.
        limits = dict.fromkeys(_THREAD_VARIABLES, str(self.threads)) if self.threads else {}
        return inherited | dict(self.settings) | limits | {"PYTHONPATH": os.pathsep.join(self.module_path)}


# At most one. It lives from job to job, which spares each the imports and the reading of pictures.
_workers: dict[Surroundings, "subprocess.Popen[str]"] = {}


def run_isolated(job: Message, surroundings: Surroundings) -> Message:
    """The outcome has a `folder`, or else an `error`."""
    if surroundings not in _workers:
        dismiss_worker()
        _workers[surroundings] = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=surroundings.folder,
            env=surroundings.environment(),
            text=True,
        )
    worker = _workers[surroundings]
    assert worker.stdin is not None
    assert worker.stdout is not None
    with suppress(OSError, ValueError):
        print(json.dumps(job), file=worker.stdin, flush=True)
        return json.loads(worker.stdout.readline())
    dismiss_worker()
    if worker.returncode == -signal.SIGINT:
        raise KeyboardInterrupt
    return {"error": f"Its process died (exit code {worker.returncode}), perhaps for want of memory."}


def dismiss_worker() -> None:
    while _workers:
        with suppress(OSError), _workers.popitem()[1]:
            pass  # leaving the block closes its input, which ends it, and waits


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Whatever a method prints must not land among the outcomes.
    outcomes = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    jobs: SimpleQueue[Message] = SimpleQueue()

    def listen() -> None:
        try:
            for line in sys.stdin:
                jobs.put(json.loads(line))
        finally:
            os._exit(1)  # dismissed, or the parent is gone

    threading.Thread(target=listen, daemon=True).start()

    from fr_bench.experiment import Experiment
    from fr_bench.runner import Runner
    from fr_bench.tables.cells import reason_for

    runner = Runner()
    while job := jobs.get():
        try:
            outcome = {"folder": str(runner.run(Experiment.from_config(job["config"], tuple(job["arguments"]))).folder)}
        except (Exception, SystemExit) as error:
            outcome = {"error": explain(error), "reason": reason_for(error), "traceback": traceback.format_exc()}
        print(json.dumps(outcome), file=outcomes, flush=True)


if __name__ == "__main__":
    _serve()
