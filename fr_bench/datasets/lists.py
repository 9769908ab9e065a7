"""Reading the text lists that come with databases."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from fr_bench.errors import DataError
from fr_bench.pictures.picture import Four


class Line(NamedTuple):
    path: Path
    number: int
    text: str

    def error(self, expected: str) -> DataError:
        return DataError(f"{self.path}, line {self.number}: expected {expected}, found {self.text[:100]!r}.")


def read_lines(path: Path) -> list[Line]:
    """The lines that are neither blank nor comments, trimmed, with forward slashes."""
    try:
        text = path.read_text(encoding="utf-8-sig", errors="surrogateescape")
    except OSError as error:
        raise DataError(f"Cannot read the list {path}: {error.strerror}.") from error
    lines = enumerate(map(str.strip, text.replace("\\", "/").splitlines()), start=1)
    return [Line(path, number, line) for number, line in lines if line and not line.startswith("#")]


def numbers(line: Line, fields: Sequence[str], expected: str) -> Four:
    """Four coordinates from some fields of a line."""
    try:
        first, second, third, fourth = map(float, fields)
    except ValueError as error:
        raise line.error(expected) from error
    if not math.isfinite(first + second + third + fourth):
        raise line.error(expected)
    return first, second, third, fourth
