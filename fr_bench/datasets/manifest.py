"""The manifest: a CSV list of pictures. Every run saves one, and the `manifest` dataset reads it."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path

from fr_bench.datasets.spreadsheet import Row, read_table
from fr_bench.errors import DataError, bullet_list
from fr_bench.files import csv_text
from fr_bench.pictures.picture import FIT_GALLERY, GALLERY, SOURCE, Four, Picture

EYE_COLUMNS = ("left_x", "left_y", "right_x", "right_y")
BOX_COLUMNS = ("box_left", "box_top", "box_right", "box_bottom")
COLUMNS = ("path", "person", "role", "align", *EYE_COLUMNS, *BOX_COLUMNS, "stored_as", "database")
_NUMBER = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]{1,2})?")
_THOUSANDS_OR_DECIMAL = re.compile(r"[1-9][.,][0-9]{3}")
_NO_VALUE = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-"}


def manifest_text(pictures: Iterable[Picture]) -> str:
    return csv_text(COLUMNS, map(_cells, pictures))


def read_manifest(path: Path, base: Path, encoding: str | None) -> tuple[list[Picture], set[Picture]]:
    """The pictures, and those of them that are annotated as cropped. All bad rows are named together."""
    pictures, cropped, faults = [], set(), []
    spellings: dict[str, str] = {}
    for row in read_table(path, ("path", "person"), COLUMNS, encoding):
        try:
            picture = _picture(row, base)
            if (other := spellings.setdefault(picture.person.casefold(), picture.person)) != picture.person:
                raise DataError(f"'{picture.person}' is spelt '{other}' above; use one spelling, or distinct names")
        except DataError as error:
            faults.append(f"line {row.line}: {error}")
            continue
        pictures.append(picture)
        if picture.box or picture.stored_as or row.cells.get("align", "").lower() == "none":
            cropped.add(picture)
    if faults or not pictures:
        raise DataError(f"{path} cannot be used:{bullet_list(faults or ['it lists no pictures'])}")
    _check_paths(path, base, pictures)
    return list(dict.fromkeys(pictures)), cropped


def _cells(picture: Picture) -> tuple[object, ...]:
    path, person, role, eyes, box, stored_as, database = picture
    blank = ("",) * 4
    return path, person, role, "eyes" if eyes else "none", *(eyes or blank), *(box or blank), stored_as, database


def _picture(row: Row, base: Path) -> Picture:
    cells = row.cells
    if empty := [name for name in ("path", "person", "role") if cells.get(name) == ""]:
        raise DataError(f"its {' and '.join(empty)} {'are' if empty[1:] else 'is'} empty")
    typed = os.path.normpath(os.path.join(base, cells["path"]))
    path = next(filter(os.path.exists, _spellings(base, cells["path"])), typed)
    person = " ".join(unicodedata.normalize("NFC", cells["person"]).split())
    if any(unicodedata.category(letter) == "Cc" for letter in person):
        raise DataError(f"its person {person!r} holds a control character")
    eyes, box = _point_cells(cells, EYE_COLUMNS), _point_cells(cells, BOX_COLUMNS)
    role = _role(cells.get("role", SOURCE))
    return Picture(path, person, role, eyes, box, cells.get("stored_as", ""), cells.get("database", ""))


def _spellings(base: Path, path: str) -> Iterator[str]:
    """Windows writes other slashes, and macOS other accents."""
    yield os.path.normpath(os.path.join(base, path))
    for form in ("NFC", "NFD"):
        yield os.path.normpath(os.path.join(base, unicodedata.normalize(form, path.replace("\\", "/"))))


@lru_cache(maxsize=64)
def _role(cell: str) -> str:
    role, fixed = (
        " ".join(unicodedata.normalize("NFKC", cell).lower().rstrip(".").split()),
        (SOURCE, GALLERY, FIT_GALLERY),
    )
    if role not in fixed and (meant := get_close_matches(role, fixed, n=1, cutoff=0.8)):
        raise DataError(f"the role '{cell}' would be a probe set; did you mean '{meant[0]}'?")
    return role


def _point_cells(cells: dict[str, str], columns: Sequence[str]) -> Four | None:
    given = [cells.get(name, "") for name in columns]
    if all(cell.lower() in _NO_VALUE for cell in given):
        return None
    for name, cell in zip(columns, given, strict=True):
        if not _NUMBER.fullmatch(cell):
            raise DataError(f"{name} is '{cell}'; give all of {', '.join(columns)} as plain numbers, or none")
        if name in EYE_COLUMNS and _THOUSANDS_OR_DECIMAL.fullmatch(cell):
            raise DataError(f"{name} is '{cell}', which may be a thousand or a fraction; write no thousands separator")
    first, second, third, fourth = (float(cell.replace(",", ".")) for cell in given)
    return first, second, third, fourth


def _check_paths(path: Path, base: Path, pictures: Sequence[Picture]) -> None:
    """Name the two faults that would otherwise look like a heap of missing files."""
    if not any(os.path.exists(picture.path) for picture in pictures):
        raise DataError(
            f"None of the {len(pictures)} pictures in {path} exists; the first would be {pictures[0].path}. "
            f"Paths start from {base}. Name another folder with target.pictures_dir= or source.pictures_dir=."
        )
    accented = [picture.path for picture in pictures if not picture.path.removeprefix(str(base)).isascii()]
    if accented and not any(map(os.path.exists, accented)):
        raise DataError(
            f"None of the paths with non-ASCII letters in {path} exists, so its encoding may have been misread. "
            f"Save it as UTF-8, or name the encoding, as in target.encoding=gbk.{bullet_list(accented)}"
        )
