"""Naming stored runs on the command line."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from fr_bench.errors import unknown
from fr_bench.report.groups import stored_runs
from fr_bench.runs import Run


def named_runs(words: Sequence[str], options: argparse.Namespace) -> list[Run]:
    """Each word is a run's folder, or a method's name for all its runs. With no words, every run."""
    everything: list[Run] = []
    if not words or not all(Path(word, "metrics.csv").exists() for word in words):
        everything, faults = stored_runs(Path(options.output_dir))
        for fault in faults:
            print(f"warning: {fault}", file=sys.stderr)
    runs = [] if words else everything
    for word in words:
        own = [run for run in everything if word in (run.metrics[0]["method"], run.folder.name)]
        if Path(word, "metrics.csv").exists():
            own = [Run.open_whole(Path(word))]
        if not own:
            raise unknown("run or method", word, {run.metrics[0]["method"] for run in everything})
        runs += own
    return list({run.folder.resolve(): run for run in runs}.values())
