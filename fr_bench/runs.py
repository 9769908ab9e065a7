"""Run folders: writing one whole or not at all, and reading it back without running any code."""

import csv
import json
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from fr_bench.errors import DataError
from fr_bench.evaluation.scores import PairScores, Scores
from fr_bench.files import atomically, csv_text, undefuse
from fr_bench.fingerprint import file_fingerprint

FORMAT = 1
PROVENANCE = "provenance.json"
_TEXT_COLUMNS = {
    "method",
    "source",
    "target",
    "preprocess",
    "features",
    "select",
    "probe_set",
    "settings",
    "chosen",
}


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

    @cached_property
    def config(self) -> dict[str, Any]:
        with _reading(self.folder / "config.yaml"):
            return yaml.load((self.folder / "config.yaml").read_bytes(), yaml.CSafeLoader)

    @cached_property
    def metrics(self) -> list[dict[str, Any]]:
        path = self.folder / "metrics.csv"
        with _reading(path), path.open(encoding="utf-8", errors="surrogateescape", newline="") as file:
            return [{key: _typed(key, cell) for key, cell in row.items()} for row in csv.DictReader(file)]

    @property
    def verifies(self) -> bool:
        return self.provenance["task"] == "verification"

    def scores(self) -> list[Any]:
        """`Scores` for each split, or the one `PairScores` of a verification run."""
        kind = PairScores if self.verifies else Scores
        path, names = self.folder / "scores.npz", [field.name for field in fields(kind)]
        with _reading(path), path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
            splits = range(self.provenance["splits"])
            return [kind(**{name: stored[f"{split}/{name}"] for name in names}) for split in splits]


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
    splits: Sequence[Scores | PairScores],
    other_files: Mapping[str, bytes],
) -> Run:
    arrays = {f"{i}/{f.name}": getattr(scores, f.name) for i, scores in enumerate(splits) for f in fields(scores)}
    texts = {
        "config.yaml": yaml.safe_dump(dict(config), sort_keys=False, allow_unicode=True),
        "metrics.csv": csv_text(list(metrics[0]), (list(row.values()) for row in metrics)),
    }
    try:
        with atomically(folder) as scratch:
            scratch.mkdir()
            np.savez(scratch / "scores.npz", **arrays)
            for name, content in {
                **{n: t.encode(errors="surrogateescape") for n, t in texts.items()},
                **other_files,
            }.items():
                (scratch / name).write_bytes(content)
            digests = {path.name: file_fingerprint(path) for path in sorted(scratch.iterdir())}
            record = {"format": FORMAT, **provenance, "splits": len(splits), "files": digests}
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
