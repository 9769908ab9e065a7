"""Reading lists of lines: those that come with databases, and those that users bring."""

import csv
import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from fr_bench.datasets.folders import stem
from fr_bench.datasets.spreadsheet import SEPARATORS, read_text, records_in
from fr_bench.errors import DataError, bullet_list
from fr_bench.pictures.picture import FIT_GALLERY, GALLERY, MATRIX, SOURCE, Four, Picture

_FIXED_ROLES = (SOURCE, GALLERY, FIT_GALLERY)
_NOTHING = re.compile(rf"#.*|(sep=)?[\s\"{SEPARATORS}]*")
_HEADER = re.compile(rf'"?(path|name|file|picture|image|img)[ _]?(name|path)?("|$|\s|[{SEPARATORS}])[^/]*', re.I)


class Line(NamedTuple):
    path: Path
    number: int
    text: str

    def fields(self, fit: Callable[[list[str]], object]) -> list[str]:
        """Its cells, by the first separator that makes them `fit`. If none does, there are none."""
        for separator in f"{SEPARATORS} ":
            text = self.text.replace("\t", " ") if separator == " " else self.text.strip(f"{separator} ")
            with suppress(csv.Error):
                cells = [cell for _, record in records_in(text, separator) for cell in record]
                # Several tabs may only line up the columns, but between commas an empty cell is a missing value.
                if fit(cells := list(filter(None, cells)) if separator.isspace() else cells):
                    return cells
        return []

    def error(self, expected: str) -> DataError:
        return DataError(f"{self.path}, line {self.number}: expected {expected}, found {self.text[:100]!r}.")


def read_lines(path: Path) -> list[Line]:
    """The lines that are neither blank nor comments, trimmed, with forward slashes."""
    lines = enumerate(map(str.strip, read_text(path).replace("\\", "/").splitlines()), start=1)
    return [Line(path, number, line) for number, line in lines if not _NOTHING.fullmatch(line)]


def split_at_header(lines: list[Line]) -> tuple[Line | None, list[Line]]:
    """A list of pictures may name its columns, below a title or two."""
    for index, line in enumerate(lines[:5]):
        if _HEADER.fullmatch(line.text) and not any(
            re.search(r"/|[0-9]_|\.[a-z]", each.text) for each in lines[:index]
        ):
            return line, [each for each in lines[index:] if each.text != line.text]
    return None, lines


def numbers(line: Line, fields: Sequence[str], expected: str) -> Four:
    """Four coordinates from some fields of a line."""
    try:
        first, second, third, fourth = (float(field.replace(",", ".")) for field in fields)
    except ValueError as error:
        raise line.error(expected) from error
    if not math.isfinite(first + second + third + fourth):
        raise line.error(expected)
    return first, second, third, fourth


def in_pixels(points: Four, what: str) -> Four:
    """Fractions that overshoot the picture a little are still far below any face's pixels."""
    if 0 < max(points) <= 2:
        raise DataError(f"{what} seem to be fractions of the picture; give them in pixels")
    return points


@lru_cache(maxsize=64)
def typed_role(text: str) -> str:
    """In lower case. A mistyped role would otherwise be taken for the name of a probe set."""
    role = " ".join(unicodedata.normalize("NFKC", text).lower().rstrip(".").split())
    if role not in _FIXED_ROLES and (meant := get_close_matches(role, _FIXED_ROLES, n=1, cutoff=0.8)):
        raise DataError(f"the role '{text}' would be a probe set; did you mean '{meant[0]}'?")
    return role


def apply_list_file(
    path: Path, chosen: list[Picture], everything: list[Picture], source: bool
) -> tuple[list[Picture], list[str]]:
    """Each line names a picture and, for a target, its role. The roles that the file mentions are replaced."""
    known: dict[tuple[str, ...], list[Picture]] = {}
    for picture in everything:
        parts = _stems(Path(picture.path).as_posix())
        if picture.stored_as.startswith(MATRIX):
            parts = (*parts[:-1], picture.stored_as.split(":")[1])
        for start in range(len(parts)):
            known.setdefault(parts[start:], []).append(picture)

    def name_in(cells: list[str]) -> str:
        return " ".join(cells if source else cells[:-1])

    def exactly(name: str) -> list[Picture]:
        parts = _stems(name)
        return next(filter(None, (known.get(parts[start:]) for start in range(max(1, len(parts) - 1)))), [])

    def matching(name: str) -> list[Picture]:
        # FERET's own lists put the person before the name.
        return exactly(name) or known.get((stem(name.rpartition(" ")[2]),), [])

    listed, loose = [], []
    roles = {role.lower(): role for role in {*_FIXED_ROLES, *(picture.role for picture in chosen)}}
    for line in split_at_header(read_lines(path.expanduser()))[1]:
        cells = line.fields(lambda cells: exactly(name_in(cells))) or line.fields(
            lambda cells: matching(name_in(cells))
        )
        name, role = name_in(cells), SOURCE if source or not cells else cells[-1]
        try:
            role = roles.get(typed_role(role), role)
        except DataError as error:
            raise DataError(f"{path}, line {line.number}: {error}") from error
        if not cells or (role == SOURCE and not source):
            raise line.error("a picture of this database" + ("" if source else ", then gallery or a probe set's name"))
        if len(matches := matching(name)) > 1:
            raise line.error("a name with its folder, since several match")
        if "/" in name and not exactly(name):
            loose.append(f"line {line.number}: {name} is taken for {matches[0].name}")
        listed.append(matches[0]._replace(role=role))
    if not listed:
        raise DataError(f"The list {path} is empty.")
    replaced, moved = {p.role for p in listed}, {p.name for p in listed if not p.is_probe}
    kept = [p for p in chosen if p.role not in replaced and p.name not in moved]
    note = f"{path} chose pictures." + (f" These lines match no folder:{bullet_list(loose)}" if loose else "")
    return list(dict.fromkeys(sorted(kept + listed, key=lambda picture: picture.role != GALLERY))), [note]


def _stems(path: str) -> tuple[str, ...]:
    """The last few names of a path, which are enough to tell a set's pictures apart."""
    return tuple(map(stem, path.split("/")[-4:]))
