"""Run folders: writing one whole or not at all, and reading it back without running any code."""

import csv
import json
import os
import platform
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from fr_bench import __version__
from fr_bench.errors import DataError
from fr_bench.evaluation.identification import IdentificationResults
from fr_bench.evaluation.results import Results
from fr_bench.evaluation.verification import VerificationResults
from fr_bench.settings import GROUPS
from fr_bench.support.files import atomically, csv_text, undefuse, write_file
from fr_bench.support.fingerprint import COMMON_LIBRARIES, Library, code_fingerprint, file_fingerprint, installed
from fr_bench.support.threads import usable_cores

FORMAT = 3
PROVENANCE = "provenance.json"
_TEXT_COLUMNS = {*GROUPS, "select", "probe_set", "settings", "chosen"}
_RESULTS = {kind.task: kind for kind in (IdentificationResults, VerificationResults)}


@dataclass(frozen=True)
class Run:
    folder: Path
    provenance: dict[str, Any]

    @classmethod
    def open(cls, folder: Path) -> "Run":
        with _reading(folder / PROVENANCE):
            provenance = json.loads((folder / PROVENANCE).read_bytes())
            version = int(provenance["format"])
        if version > FORMAT:
            raise DataError(f"{folder} was written by a newer fr-bench (format {version}). Upgrade to read it.")
        return cls(folder, provenance)

    @classmethod
    def open_whole(cls, folder: Path) -> "Run":
        """Also check that every file is as it was written."""
        run = cls.open(folder)
        with _reading(folder):
            if changed := [
                name for name, digest in run.provenance["files"].items() if file_fingerprint(folder / name) != digest
            ]:
                raise ValueError(f"{' and '.join(changed)} changed after it was written")
        return run

    @property
    def notes(self) -> list[str]:
        return self.provenance["notes"]

    @property
    def summary(self) -> list[str]:
        """What it understood of its pictures."""
        return self.provenance.get("summary", [])

    @cached_property
    def config(self) -> dict[str, Any]:
        with _reading(self.folder / "config.yaml"):
            return yaml.load((self.folder / "config.yaml").read_bytes(), yaml.CSafeLoader)

    @cached_property
    def metrics(self) -> list[dict[str, Any]]:
        path = self.folder / "metrics.csv"
        with _reading(path), path.open(encoding="utf-8", errors="surrogateescape", newline="") as file:
            return [{key: _typed(key, cell) for key, cell in row.items()} for row in csv.DictReader(file)]

    def is_called(self, word: str) -> bool:
        """By its method's name, or by its folder."""
        return word in (self.metrics[0]["method"], self.folder.name) or Path(word).resolve() == self.folder.resolve()

    @property
    def kind(self) -> type[Results]:
        return _RESULTS[self.provenance["task"]]

    def results(self) -> Results:
        path = self.folder / "scores.npz"
        with _reading(path), path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
            splits: list[dict[str, Any]] = [{} for _ in range(self.provenance["splits"])]
            for key, array in stored.items():
                split, _, name = key.partition("/")
                splits[int(split)][name] = array
                if self.provenance["format"] == 1 and name in ("probe_names", "names"):
                    # It has no digest of each picture. One name in one whole target is one picture all the same.
                    digests = np.strings.add(self.provenance["data"]["target"], array)
                    splits[int(split)][name.replace("names", "digests")] = digests
            return self.kind([self.kind.record(**arrays) for arrays in splits])


def environment(libraries: Iterable[Library] = ()) -> dict[str, Any]:
    """What a figure was computed with."""
    versions = dict([*installed(COMMON_LIBRARIES), *libraries])
    return {
        "created": datetime.now(UTC).isoformat(),
        "versions": {"fr-bench": __version__, "python": platform.python_version(), **versions},
        "code": code_fingerprint(),
        "machine": {"system": platform.system(), "cpu": platform.machine(), "cores": os.cpu_count()},
        "threads": usable_cores(),
    }


def finished_run(folder: Path) -> Run | None:
    try:
        return Run.open_whole(folder)
    except DataError:
        return None


def write_run(
    folder: Path,
    config: Mapping[str, Any],
    provenance: Mapping[str, Any],
    metrics: Sequence[Mapping[str, Any]],
    results: Results,
    other_files: Mapping[str, str | bytes],
) -> Run:
    arrays = {f"{i}/{f.name}": getattr(each, f.name) for i, each in enumerate(results.splits) for f in fields(each)}
    files = {
        **other_files,
        "config.yaml": yaml.safe_dump(dict(config), sort_keys=False, allow_unicode=True),
        "metrics.csv": csv_text(list(metrics[0]), (list(row.values()) for row in metrics)),
    }
    try:
        with atomically(folder) as scratch:
            scratch.mkdir()
            np.savez(scratch / "scores.npz", **arrays)
            for name, content in files.items():
                write_file(scratch / name, content)
            digests = {path.name: file_fingerprint(path) for path in sorted(scratch.iterdir())}
            record = {"format": FORMAT, "task": results.task, **provenance}
            record |= {"splits": len(results.splits), "files": digests}
            (scratch / PROVENANCE).write_text(json.dumps(record, indent=2) + "\n")
            if folder.exists() and finished_run(folder) is None:
                _set_aside(folder)
    except OSError:
        # Another job may have finished the same run first.
        if finished_run(folder) is None:
            raise
    return Run.open(folder)


def _set_aside(folder: Path) -> None:
    """Keep a run that was damaged or edited, since the user may have put something of theirs in it."""
    spare = (folder.parent / ".replaced" / f"{folder.name}-{number}" for number in range(1, 10_000))
    destination = next(path for path in spare if not path.exists())
    destination.parent.mkdir(exist_ok=True)
    shutil.move(folder, destination)


def _typed(key: str, cell: str) -> Any:
    if key in _TEXT_COLUMNS:
        return undefuse(cell)
    if cell in ("True", "False"):
        return cell == "True"
    return int(cell) if cell.isdecimal() else float(cell or "nan")


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # JSON, YAML, CSV and zip readers each have their own errors
        raise DataError(f"Cannot read {path}: {error}. Run its experiment again, or remove its folder.") from error
