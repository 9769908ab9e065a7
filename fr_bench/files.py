"""Writing files so that a reader sees all of one or none of it."""

import csv
import io
import os
import re
import shutil
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_NUMBER = re.compile(r"-[0-9]+\.[0-9]+(e[+-][0-9]+)?")


@contextmanager
def atomically(destination: Path) -> Iterator[Path]:
    """Yield a scratch path. The file or folder made there replaces `destination` once it is complete."""
    destination.parent.mkdir(parents=True, exist_ok=True)
    scratch = destination.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        yield scratch
        os.replace(scratch, destination)
    finally:
        if scratch.is_dir():
            shutil.rmtree(scratch, ignore_errors=True)
        else:
            scratch.unlink(missing_ok=True)


def write_file(destination: Path, content: str | bytes) -> None:
    with atomically(destination) as scratch:
        scratch.write_bytes(content.encode(errors="surrogateescape") if isinstance(content, str) else content)


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """CSV in which no text can be taken for a spreadsheet formula."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(defuse, header))
    writer.writerows(map(defuse, row) for row in rows)
    return text.getvalue()


def defuse(cell: object) -> object:
    is_risky = isinstance(cell, str) and cell.lstrip("'").startswith(_FORMULA_STARTS) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if is_risky else cell


def undefuse(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell.lstrip("'").startswith(_FORMULA_STARTS) else cell
