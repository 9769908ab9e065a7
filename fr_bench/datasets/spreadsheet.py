"""Reading text, and tables, as editors and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from fr_bench.errors import DataError
from fr_bench.support.files import undefuse

MAX_BYTES = 2**29
SEPARATORS = "\t;|,"
_LINES_ABOVE_HEADER = 50
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "utf_16_le", "utf_16_be"]


class Row(NamedTuple):
    line: int
    cells: dict[str, str]


def read_table(path: Path, required: Collection[str], known: Collection[str], encoding: str | None) -> list[Row]:
    """The rows that are not empty, by the columns that have a name. One that is nearly a `known` one is refused."""
    text = read_text(path, encoding)
    try:
        for separator in SEPARATORS:
            records = records_in(text, separator)
            for _, cells in islice(records, _LINES_ABOVE_HEADER):
                header = list(map(column_name, cells))
                if set(required) <= set(header):
                    _check_header(path, header, known)
                    return list(_rows(path, records, header, known))
    except csv.Error as error:
        raise DataError(f"{path} is not a readable CSV file: {error}. Check its quotation marks.") from error
    raise DataError(
        f"{path} has no header with the columns {' and '.join(required)}, separated by commas, semicolons or tabs. "
        f"It starts with {text[:80]!r}."
    )


def read_text(path: Path, encoding: str | None = None) -> str:
    """Every list is read through this."""
    from charset_normalizer import from_bytes

    if not path.is_file():
        raise DataError(f"There is no file {path}.")
    if path.stat().st_size > MAX_BYTES:
        raise DataError(f"{path} is larger than the limit of 512 MiB.")
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise DataError(f"{path} is a workbook. Save it as CSV.")
    content = path.read_bytes()
    if encoding:
        try:
            return content.decode(encoding).lstrip("\ufeff")
        except (UnicodeError, LookupError) as error:
            raise DataError(f"{path} cannot be read as {encoding}: {error}.") from error
    readings = [each for each in from_bytes(content, cp_isolation=_ENCODINGS, threshold=1) if "\0" not in str(each)]
    if not readings:
        raise DataError(f"{path} is not UTF-8, UTF-16 or Windows-1252 text. Save it as UTF-8.")
    # The library ranks them by likeness to prose, which misleads on a list of names.
    return str(min(readings, key=lambda each: _ENCODINGS.index(each.encoding))).lstrip("\ufeff")


def records_in(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    return ((reader.line_num, [cell.strip() for cell in cells]) for cells in reader)


def column_name(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", undefuse(cell).lower())


def _check_header(path: Path, header: list[str], known: Collection[str]) -> None:
    absent = [name for name in known if name not in header]
    for name in header:
        if name in known and header.count(name) > 1:
            raise DataError(f"{path} has the column {name} twice. Remove one.")
        if name not in known and (meant := get_close_matches(name, absent, n=1, cutoff=0.85)):
            raise DataError(f"{path} has a column '{name}'. Did you mean '{meant[0]}'? Rename it either way.")


def _rows(
    path: Path, records: Iterator[tuple[int, list[str]]], header: list[str], known: Collection[str]
) -> Iterator[Row]:
    for line, cells in records:
        if any(cells[len(header) :]):
            raise DataError(
                f"{path}, line {line}: {len(cells)} cells under {len(header)} columns. "
                "Put quotation marks round a cell that holds the separator."
            )
        cells += [""] * (len(header) - len(cells))
        row = {name: undefuse(cell) for name, cell in zip(header, cells, strict=False) if name}
        own = {name: cell for name, cell in row.items() if name in known}
        if any(own.values()) and not all(column_name(cell) == name for name, cell in own.items()):
            yield Row(line, row)
