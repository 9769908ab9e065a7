"""The exact picture list of a run, in the form that the `manifest` dataset reads."""

from collections.abc import Iterable

from fr_bench.files import csv_text
from fr_bench.pictures.picture import Picture

EYE_COLUMNS = ("left_x", "left_y", "right_x", "right_y")
BOX_COLUMNS = ("box_left", "box_top", "box_right", "box_bottom")
COLUMNS = ("path", "person", "role", "align", *EYE_COLUMNS, *BOX_COLUMNS, "stored_as", "database")


def manifest_text(pictures: Iterable[Picture]) -> str:
    return csv_text(COLUMNS, map(_row, pictures))


def _row(picture: Picture) -> tuple[object, ...]:
    path, person, role, eyes, box, stored_as, database = picture
    blank = ("",) * 4
    return path, person, role, "eyes" if eyes else "none", *(eyes or blank), *(box or blank), stored_as, database
