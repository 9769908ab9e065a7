"""Eye points that a database lacks: from a file, from a detector, or where the other pictures have them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np

from fr_bench.datasets.base import Dataset, Listing
from fr_bench.datasets.folders import stem
from fr_bench.datasets.lists import numbers, read_lines
from fr_bench.errors import DataError, MissingWeightsError, bullet_list
from fr_bench.pictures.detect import Detector, detect_eyes
from fr_bench.pictures.picture import Four, Picture
from fr_bench.settings import Location


@dataclass(kw_only=True)
class Detecting(Dataset):
    """A dataset that can find eyes itself. `no_face="skip"` leaves out, and names, pictures with no face."""

    detector: Detector = "yunet"
    detector_dir: Location | None = None
    no_face: Literal["stop", "skip"] = "stop"

    def detected(self, listing: Listing, wanted: Sequence[Picture]) -> Listing:
        """The listing, with detected eyes in the `wanted` pictures."""
        if not (distinct := list({picture.name: picture for picture in wanted}.values())):
            return listing
        try:
            points, counts = detect_eyes(distinct, self.detector, self.detector_dir)
        except MissingWeightsError as error:
            raise MissingWeightsError(
                f"{len(distinct)} pictures have no eye points, so their faces must be detected. {error} "
                "If the pictures are already cropped to the face, set target.align=none or source.align=none."
            ) from error
        faceless = [p.name for p, count in zip(distinct, counts, strict=True) if count == 0]
        crowded = [f"{p.name} ({count} faces)" for p, count in zip(distinct, counts, strict=True) if count > 1]
        if faceless and self.no_face == "stop":
            raise DataError(
                f"No face was found in {len(faceless)} pictures. Remove them, give their eye points, or leave "
                f"them out with target.no_face=skip (or source.no_face=skip).{bullet_list(faceless)}"
            )
        notes = [f"Left out, since no face was found:{bullet_list(faceless)}"] if faceless else []
        notes += [f"Of several faces, the one nearest the centre was taken:{bullet_list(crowded)}"] if crowded else []
        eyes = {picture.name: tuple(row) for picture, row in zip(distinct, points.tolist(), strict=True)}
        chosen, dropped = set(wanted), set(faceless)
        pictures = [
            p._replace(eyes=eyes[p.name]) if p in chosen else p for p in listing.pictures if p.name not in dropped
        ]
        return replace(listing, pictures=pictures, notes=listing.notes + notes)


@dataclass(kw_only=True)
class Annotated(Detecting):
    """A database of uncropped pictures with eye points.

    `eyes_file` adds or corrects points. For a picture that still has none, `missing_eyes` takes the median
    position in the other pictures, which suits a fixed studio camera, or detects them, or stops.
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
            note = f"Eyes were detected in {len(names)} pictures that have no eye points."
            return self.detected(replace(listing, notes=[*listing.notes, note]), lacking)
        if self.missing_eyes == "stop" or len(lacking) == len(pictures):
            raise DataError(
                f"{len(names)} pictures have no eye points. Give them with target.eyes_file=FILE, or set "
                f"target.missing_eyes=detect (source.* for a source).{bullet_list(names)}"
            )
        typical = tuple(np.median([ordered(p.eyes) for p in pictures if p.eyes], axis=0).tolist())
        note = f"{len(names)} pictures have no eye points, and were cut at the median position:{bullet_list(names)}"
        return Listing([p if p.eyes else p._replace(eyes=typical) for p in pictures], [*listing.notes, note])

    def with_own_eyes(self, pictures: list[Picture]) -> list[Picture]:
        if self.eyes_file is None:
            return pictures
        given = read_eye_file(Path(self.eyes_file).expanduser())
        return [picture._replace(eyes=given.get(stem(picture.path), picture.eyes)) for picture in pictures]


def read_eye_file(path: Path) -> dict[str, Four]:
    """Lines of a name and the x and y of both eyes, as in FaceFP_2.txt, all.txt and coords.3368."""
    eyes = {}
    for line in read_lines(path):
        name, *fields = line.text.split()
        eyes[stem(name)] = numbers(line, fields[:4], "a name and four coordinates, separated by spaces or tabs")
    return eyes


def ordered(eyes: Four) -> Four:
    return eyes if eyes[0] <= eyes[2] else (*eyes[2:], *eyes[:2])
