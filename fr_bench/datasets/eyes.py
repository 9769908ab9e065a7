"""Eye points that a database lacks: from a file, from a detector, or where the other pictures have them."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np

from fr_bench.datasets.base import Dataset, Listing
from fr_bench.datasets.folders import stem
from fr_bench.datasets.lists import in_pixels, numbers, read_lines, split_at_header
from fr_bench.errors import DataError, bullet_list
from fr_bench.pictures.align import in_order
from fr_bench.pictures.picture import Choice, Detector, Four, Picture
from fr_bench.settings import Location


@dataclass(kw_only=True)
class Detecting(Dataset):
    """A dataset whose pictures may need their faces found.

    Parameters:
        detector: OpenCV's YuNet, or dlib's detector.
        detector_dir: Where its weights are; by default FR_BENCH_MODELS.
        no_face: "skip" leaves out, and names, gallery and source pictures with no face. Such a probe is a miss.
        face: Which of several faces is taken.
    """

    detector: Literal["yunet", "dlib"] = "yunet"
    detector_dir: Location | None = None
    no_face: Literal["stop", "skip"] = "stop"
    face: Choice = "central"

    def finder(self) -> Detector:
        return Detector(self.detector, self.detector_dir, self.no_face, self.face)


@dataclass(kw_only=True)
class Annotated(Detecting):
    """A database of uncropped pictures with eye points.

    Parameters:
        eyes_file: A list that adds or corrects eye points.
        missing_eyes: For a picture that still has none: stop, detect them, or take the median position in the other
            pictures ("typical"), which suits a fixed studio camera.
    """

    eyes_file: Location | None = None
    missing_eyes: Literal["stop", "typical", "detect"] = "stop"

    def located(self, listing: Listing) -> Listing:
        pictures = self.with_own_eyes(listing.pictures)
        listing, lacking = replace(listing, pictures=pictures), [p for p in pictures if p.eyes is None]
        if not lacking:
            return listing
        names = dict.fromkeys(picture.path for picture in lacking)
        if self.missing_eyes == "detect":
            note = f"{len(names)} pictures have no eye points, so a detector looked for them."
            return Listing(
                [p if p.eyes else p._replace(detector=self.finder()) for p in pictures], [*listing.notes, note]
            )
        if self.missing_eyes == "stop" or len(lacking) == len(pictures):
            raise DataError(
                f"{len(names)} pictures have no eye points. Give them with target.eyes_file=FILE, or set "
                f"target.missing_eyes=detect (source.* for a source).{bullet_list(names)}"
            )
        typical = tuple(np.median([in_order(p.eyes) for p in pictures if p.eyes], axis=0).tolist())
        note = f"{len(names)} pictures have no eye points, and were cut at the median position:{bullet_list(names)}"
        return Listing([p if p.eyes else p._replace(eyes=typical) for p in pictures], [*listing.notes, note])

    def with_own_eyes(self, pictures: list[Picture]) -> list[Picture]:
        if self.eyes_file is None:
            return pictures
        given = read_eye_file(Path(self.eyes_file).expanduser())
        return [picture._replace(eyes=given.get(stem(picture.path), picture.eyes)) for picture in pictures]


def read_eye_file(path: Path) -> dict[str, Four]:
    """Lines of a name and the x and y of both eyes, as in FaceFP_2.txt, all.txt and coords.3368."""
    eyes, (header, lines) = {}, split_at_header(read_lines(path))
    if header and not header.fields(lambda cells: [_axis(cell) for cell in cells[1:5]] == list("xyxy")):
        raise header.error("the columns name, left_x, left_y, right_x and right_y, in that order")
    for line in lines:
        name, *fields = line.fields(lambda cells: len(cells) > 4 and " " not in cells[1]) or [""]
        points = numbers(line, fields[:4], "a name and four coordinates")
        eyes[stem(name)] = in_pixels(points, f"{path}, line {line.number}: the eye points")
    return eyes


def _axis(column: str) -> str:
    return "".join(re.findall("[xy]", column.lower().replace("eye", "")))
