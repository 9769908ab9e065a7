"""Jobs run in a process of their own, so that one that crashes or is killed costs only itself."""

import multiprocessing
import os
import signal
import sys
import threading
import traceback
from dataclasses import dataclass
from multiprocessing.connection import Connection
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
    environment: tuple[tuple[str, str], ...]
    threads: int | None


class _Worker:
    """It lives from job to job, which spares each the imports and the reading of pictures."""

    def __init__(self, surroundings: Surroundings) -> None:
        context = multiprocessing.get_context("spawn")
        self.surroundings, (self.pipe, far_end) = surroundings, context.Pipe()
        self.process = context.Process(target=_serve, args=(far_end, surroundings), daemon=True)
        self.process.start()
        far_end.close()


_current: list[_Worker] = []


def run_isolated(job: Message, surroundings: Surroundings) -> Message:
    """`{"folder": ...}`, or `{"error": ..., "reason": ...}`."""
    if not _current or _current[0].surroundings != surroundings:
        dismiss_worker()
        _current.append(_Worker(surroundings))
    worker = _current[0]
    try:
        worker.pipe.send(job)
        return worker.pipe.recv()
    except (EOFError, OSError):
        dismiss_worker()
        if worker.process.exitcode == -signal.SIGINT:
            raise KeyboardInterrupt from None
        return {"error": f"Its process died (exit code {worker.process.exitcode}), perhaps for want of memory."}


def dismiss_worker() -> None:
    while _current:
        worker = _current.pop()
        worker.pipe.close()
        worker.process.join(0.2)
        worker.process.kill()
        worker.process.join()


def _serve(pipe: Connection, surroundings: Surroundings) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    os.chdir(surroundings.folder)
    sys.path += [folder for folder in surroundings.module_path if folder not in sys.path]
    for name in [name for name in os.environ if name.startswith("FR_BENCH_")]:
        del os.environ[name]
    os.environ.update(surroundings.environment)
    if surroundings.threads:
        # Before NumPy loads: two jobs that each spin up all cores can be fifty times slower.
        os.environ.update(dict.fromkeys(_THREAD_VARIABLES, str(surroundings.threads)))

    from fr_bench.experiment import Experiment
    from fr_bench.runner import Runner
    from fr_bench.tables.cells import reason_for

    runner = Runner()
    while True:
        try:
            job = pipe.recv()
        except EOFError:
            os._exit(0)
        try:
            pipe.send(
                {"folder": str(runner.run(Experiment.from_config(job["config"], tuple(job["arguments"]))).folder)}
            )
        except Exception as error:
            pipe.send({"error": explain(error), "reason": reason_for(error), "traceback": traceback.format_exc()})


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
