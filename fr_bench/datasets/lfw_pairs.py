"""LFW's pair lists: the official text files, and the CSV of the Kaggle copy."""

from pathlib import Path
from typing import NamedTuple

from fr_bench.datasets.lists import Line, read_lines
from fr_bench.errors import DataError

_FORMAT = "'name number number' or 'name number name number', as in LFW's pairs.txt"
_CSV_FOLDS = 10


class ListedPair(NamedTuple):
    fold: int
    first: tuple[str, int]
    second: tuple[str, int]


def has_pair_header(path: Path) -> bool:
    """The funneled archive has a pairs.txt of another kind, so a name is not enough."""
    lines = read_lines(path)
    return bool(lines and lines[0].fields(_is_header))


def _is_header(cells: list[str]) -> bool:
    is_counts = len(cells) in (1, 2) and all(map(str.isdecimal, cells))
    return is_counts or [cell.lower() for cell in cells] == ["name", "imagenum1", "imagenum2"]


def read_pairs(path: Path) -> list[ListedPair]:
    lines = read_lines(path)
    if not has_pair_header(path):
        raise (lines or [Line(path, 1, "")])[0].error(f"a header like '10 300', then lines of {_FORMAT}")
    header, *lines = lines
    counts = [int(word) for word in header.fields(_is_header) if word.isdecimal()]
    folds, per_kind = [1, *counts][-2:] if counts else (_CSV_FOLDS, len(lines) // (2 * _CSV_FOLDS))
    if not lines or len(lines) != 2 * folds * per_kind:
        raise DataError(f"{path} should have {folds} folds of {2 * per_kind} pairs, but has {len(lines)} pairs.")
    return [_pair(line, index // (2 * per_kind) + 1) for index, line in enumerate(lines)]


def _pair(line: Line, fold: int) -> ListedPair:
    if not (fields := line.fields(lambda cells: len(cells) in (3, 4) and (cells[1] + cells[-1]).isdecimal())):
        raise line.error(_FORMAT)
    if len(fields) == 3:
        fields.insert(2, fields[0])
    return ListedPair(fold, (fields[0], int(fields[1])), (fields[2], int(fields[3])))
