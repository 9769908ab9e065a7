"""The manifest: a CSV list of pictures. Every run saves one, and the `manifest` dataset reads it."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from fr_bench.datasets.base import DATA_FOLDER, Dataset
from fr_bench.datasets.labels import part_kind, respellings, tidy
from fr_bench.datasets.left_out import VIDEO_ADVICE, is_video
from fr_bench.datasets.lists import in_pixels, typed_role
from fr_bench.datasets.orl import DEMO_FOLDER, Demo
from fr_bench.datasets.pairs import with_pair
from fr_bench.datasets.spreadsheet import Row, read_table
from fr_bench.errors import DataError, bullet_list, first_few
from fr_bench.pictures.picture import GALLERY, PROBE, SOURCE, Detector, Four, Origin, Picture, database_id
from fr_bench.settings import Location
from fr_bench.support.files import csv_text
from fr_bench.support.fingerprint import file_fingerprint

EYE_COLUMNS = ("left_x", "left_y", "right_x", "right_y")
BOX_COLUMNS = ("box_left", "box_top", "box_right", "box_bottom")
_WRITTEN_BY_RUNS = ("stored_as", "database", "pictures_dir", "file_digest")
COLUMNS = ("path", "person", "role", "align", *EYE_COLUMNS, *BOX_COLUMNS, "turns", "template", *_WRITTEN_BY_RUNS)
_NUMBER = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]{1,2})?")
_THOUSANDS_OR_DECIMAL = re.compile(r"[1-9][.,][0-9]{3}")
_NO_FACE = "no face"
_CROPPED = ("none", "standard")
_ALIGNMENTS = ("eyes", "detect", *_CROPPED, _NO_FACE)
_LIKE_ROLE = ("split", "set", "subset", "partition", "usage")
_NO_VALUE = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-"}


def manifest_text(pictures: Iterable[Picture], file_digests: Mapping[str, str] | None = None) -> str:
    pictures, digests = list(pictures), file_digests or {}
    further = sorted({name for picture in pictures for name, _ in picture.details})
    rows = ((*_cells(p), digests.get(p.path, ""), *map(dict(p.details).get, further)) for p in pictures)
    return csv_text((*COLUMNS, *further), rows)


def read_manifest(
    path: Path,
    pictures_dir: Location | None = None,
    encoding: str | None = None,
    detector: Detector | None = None,
    wanted: Callable[[Picture], object] = lambda _: True,
) -> list[Picture]:
    """The wanted pictures, or all if none is. Those with no annotation get `detector`. Bad rows are named together."""
    pictures, faults = [], []
    rows = _with_roles(path, read_table(path, ("path", "person"), COLUMNS, encoding))
    # The labels in a run's list were settled when it ran.
    respelt = respellings(tidy(row.cells["person"]) for row in rows if not row.cells.get("database"))
    details: dict[Picture, tuple[tuple[str, str], ...]] = {}
    base, origins = Path(Origin.of(pictures_dir or path.parent).folder), dict[str, Origin]()
    for row in rows:
        if (typed := row.cells.get("pictures_dir", "")) and typed not in origins:
            origins[typed] = find_origin(typed, row.cells["path"], row.cells.get("file_digest"), path, pictures_dir)
        elif pictures_dir and os.path.isabs(whole := row.cells["path"]) and not os.path.exists(whole):
            ends = (Path(*Path(whole).parts[start:]) for start in range(1, len(Path(whole).parts) - 1))
            row.cells["path"] = next((end.as_posix() for end in ends if (base / end).is_file()), whole)
            origins[typed := str(base)] = Origin.of(pictures_dir)
        try:
            picture = _picture(row, Path(origins[typed].folder) if typed else base)
            if other := respelt.get(picture.person):
                raise DataError(f"'{picture.person}' is spelt '{other}' above; use one spelling, or distinct names")
        except DataError as error:
            faults.append(f"line {row.line}: {error}")
            continue
        # A picture that is listed again is still one picture, whatever the further columns say.
        further = tuple(sorted((name, cell) for name, cell in row.cells.items() if cell and name not in COLUMNS))
        picture = picture._replace(details=details.setdefault(picture._replace(role="", pair=None), further))
        annotated = picture.eyes or picture.box or picture.stored_as or row.cells.get("align", "").lower() in _CROPPED
        pictures.append(picture._replace(detector=None if annotated else detector, origin=origins.get(typed)))
    if faults or not pictures:
        raise DataError(f"{path} cannot be used:{first_few(faults or ['it lists no pictures'])}")
    pictures = list(dict.fromkeys(filter(wanted, pictures) if any(map(wanted, pictures)) else pictures))
    _check_paths(path, base, pictures)
    return pictures


def find_origin(typed: str, example: str, digest: str | None, manifest: Path, moved_to: Location | None) -> Origin:
    """Where a folder lies that a run's manifest names as it was typed, from a place that it does not record."""
    if typed == DEMO_FOLDER:
        return Demo().origin()
    spelt = os.path.expanduser(typed.replace(DATA_FOLDER, Dataset.data_folder() or DATA_FOLDER))
    parts = typed.removeprefix(f"{DATA_FOLDER}/"), os.path.basename(typed), "."
    told = [Origin.of(Path(moved_to, part)) for part in parts if not os.path.isabs(part)] if moved_to else []
    usual = [Origin(os.path.abspath(start / spelt), typed) for start in (Path(), *manifest.absolute().parents)]
    holding = [each for each in (*told, *usual) if os.path.isfile(f"{each.folder}/{example}")]
    same = (each for each in holding if file_fingerprint(f"{each.folder}/{example}") == digest)
    return next(same, (holding or usual)[0])


def _cells(picture: Picture) -> tuple[object, ...]:
    role, blank = picture.role, ("",) * 4
    if pair := picture.pair:
        role = f"pair {pair.number} fold {pair.fold} {'same' if pair.same else 'different'} {pair.side}"
    align = _NO_FACE if picture.faceless else "eyes" if picture.eyes else "standard" if picture.standard else "none"
    annotation = align, *(picture.eyes or blank), *(picture.box or blank), picture.turns or "", picture.template
    folder = (picture.origin.typed or ".") if picture.origin else ""
    return picture.inner_path, picture.person, role, *annotation, picture.stored_as, picture.database, folder


def _with_roles(path: Path, rows: list[Row]) -> list[Row]:
    """Roles under another heading, such as `split`, must not be passed over."""
    if not rows or "role" in rows[0].cells:
        return rows
    for name in (name for name in rows[0].cells if name not in COLUMNS):
        values = {row.cells[name].lower() for row in rows}
        if {GALLERY, PROBE} <= values <= {GALLERY, PROBE, SOURCE}:
            return [Row(line, {"role" if key == name else key: cells[key] for key in cells}) for line, cells in rows]
        kinds = set(map(part_kind, values)) - {None}
        is_named_so = name.rpartition("_")[2] in _LIKE_ROLE or part_kind(name.removeprefix("is_")) not in (None, SOURCE)
        if len(values) > 1 and (is_named_so or len(kinds) > 1 or GALLERY in kinds):
            raise DataError(
                f"{path} has no column role, and its column '{name}' seems to divide the pictures. Call it role, or "
                "add that column, with gallery, source or a probe set's name in each row."
            )
    return rows


def _picture(row: Row, base: Path) -> Picture:
    cells = row.cells
    if empty := [name for name in ("path", "person", "role") if cells.get(name) == ""]:
        raise DataError(f"its {' and '.join(empty)} {'are' if empty[1:] else 'is'} empty")
    typed = os.path.normpath(os.path.join(base, cells["path"]))
    path = next(filter(os.path.exists, _spellings(base, cells["path"])), typed)
    person = tidy(cells["person"])
    if any(unicodedata.category(letter) == "Cc" for letter in person):
        raise DataError(f"its person {person!r} holds a control character")
    eyes, box = _point_cells(cells, EYE_COLUMNS), _point_cells(cells, BOX_COLUMNS)
    role, database = typed_role(cells.get("role", SOURCE)), database_id(cells.get("database", ""))
    if (align := cells.get("align", "").lower()) not in (*_ALIGNMENTS, *_NO_VALUE):
        raise DataError(f"its align is '{align}'; leave it empty, or write one of {', '.join(_ALIGNMENTS)}")
    template = "" if cells.get("template", "").lower() in _NO_VALUE else cells["template"]
    if (turns := cells.get("turns") or "0") not in ("0", "1", "2", "3"):
        raise DataError(f"its turns is '{turns}'; give the quarter turns anticlockwise that set it upright, 0 to 3")
    picture = Picture(
        path, person, role, eyes, box, cells.get("stored_as", ""), database, turns=int(turns), template=template
    )
    return with_pair(picture._replace(faceless=align == _NO_FACE and not (eyes or box), standard=align == "standard"))


def _spellings(base: Path, path: str) -> Iterator[str]:
    """Windows writes other slashes, and macOS other accents."""
    yield os.path.normpath(os.path.join(base, path))
    for form in ("NFC", "NFD"):
        yield os.path.normpath(os.path.join(base, unicodedata.normalize(form, path.replace("\\", "/"))))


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
    return in_pixels((first, second, third, fourth), f"{', '.join(columns)} of {cells['path']}")


def _check_paths(path: Path, base: Path, pictures: Sequence[Picture]) -> None:
    """Name the faults that would otherwise look like a heap of missing or damaged files."""
    if videos := dict.fromkeys(picture.path for picture in pictures if is_video(picture.path)):
        raise DataError(f"{path} lists videos, which are not read. {VIDEO_ADVICE} List those.{first_few(videos)}")
    if not any(os.path.exists(picture.path) for picture in pictures):
        raise DataError(
            f"None of the {len(pictures)} pictures in {path} exists; the first would be {pictures[0].path}. "
            "Say where they are with target.pictures_dir= or source.pictures_dir= (for a report, --pictures-dir)."
        )
    accented = [picture.path for picture in pictures if not picture.path.removeprefix(str(base)).isascii()]
    if accented and not any(map(os.path.exists, accented)):
        raise DataError(
            f"None of the paths with non-ASCII letters in {path} exists, so its encoding may have been misread. "
            f"Save it as UTF-8, or name the encoding, as in target.encoding=gbk.{bullet_list(accented)}"
        )
