"""Reading the text lists that come with databases."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from fr_bench.datasets.folders import stem
from fr_bench.errors import DataError
from fr_bench.pictures.picture import GALLERY, MATRIX, SOURCE, Four, Picture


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


def apply_list_file(path: Path, chosen: list[Picture], everything: list[Picture], source: bool) -> list[Picture]:
    """Each line names a picture and, for a target, its role. The roles that the file mentions are replaced."""
    known: dict[str, list[Picture]] = {}
    for picture in everything:
        name = picture.stored_as.split(":")[1] if picture.stored_as.startswith(MATRIX) else stem(picture.path)
        for key in (name, f"{Path(picture.path).parent.name.lower()}/{name}"):
            known.setdefault(key, []).append(picture)
    roles = {picture.role.lower(): picture.role for picture in chosen}
    listed = []
    for line in read_lines(path.expanduser()):
        name, role = (line.text, SOURCE) if source else [*line.text.rsplit(maxsplit=1), ""][:2]
        if not role:
            raise line.error(f"a picture's name and its role ({', '.join(roles.values())})")
        folder = name.lower().split("/")[-2:-1]
        # FERET's own lists put the person before the name.
        matches = known.get("/".join([*folder, stem(name)])) or known.get(stem(name.split()[-1]), [])
        if len(matches) != 1:
            raise line.error("a name with its folder, since several match" if matches else "a picture of this database")
        listed.append(matches[0]._replace(role=roles.get(role.lower(), role)))
    if not listed:
        raise DataError(f"The list {path} is empty.")
    replaced, moved = {p.role for p in listed}, {p.name for p in listed if not p.is_probe}
    kept = [p for p in chosen if p.role not in replaced and p.name not in moved]
    return list(dict.fromkeys(sorted(kept + listed, key=lambda picture: picture.role != GALLERY)))
