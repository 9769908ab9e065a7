"""What every dataset is: a picture list for each of its roles."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, Literal

from fr_bench.datasets.folders import child, find_folder
from fr_bench.errors import DataError, MissingDatabaseError, NotApplicableError
from fr_bench.pictures.picture import GALLERY, PROBE, Picture
from fr_bench.settings import Component, Location


@dataclass(frozen=True)
class Listing:
    """Pictures with their roles, and what the user should know about how they were chosen."""

    pictures: list[Picture]
    notes: list[str] = field(default_factory=list)
    # The gallery is each person's mean face, which is leaky when the probes are among those averaged.
    mean_gallery: bool = False


@dataclass(kw_only=True)
class Dataset(Component):
    """A subclass is a dataclass of its options that writes `as_source`, `as_target` or both.

    `copies="report"` lets a run go on, marked leaky, when a probe is a copy of a training picture.
    """

    # The subfolder of FR_BENCH_DATA. Datasets that share one also share their people's labels.
    database: ClassVar[str] = ""
    how_to_get: ClassVar[str] = ""

    root: Location | None = None
    copies: Literal["refuse", "report"] = "refuse"

    def as_source(self) -> Listing:
        raise NotApplicableError(f"{type(self).__name__} cannot serve as a source.")

    def as_target(self) -> Listing:
        raise NotApplicableError(f"{type(self).__name__} cannot serve as a target.")

    def location(self) -> Path:
        if self.root is not None:
            return Path(os.path.abspath(os.path.expanduser(self.root)))
        if not self.database:
            raise DataError("Say where the pictures are, with source.root=PATH or target.root=PATH.")
        if not os.environ.get("FR_BENCH_DATA"):
            raise self.missing(f"FR_BENCH_DATA is not set, so there is no folder $FR_BENCH_DATA/{self.database}")
        return Path(os.path.abspath(os.path.expanduser(os.environ["FR_BENCH_DATA"]))) / self.database

    def find(self, landmark: str, recognises: Callable[[Path], object]) -> Path:
        """The folder at or a few levels below the root that holds `landmark`."""
        location = self.location()
        if not location.is_dir():
            raise self.missing(f"there is no folder {location}")
        if (found := find_folder(location, recognises)) is None:
            raise self.missing(f"{location} does not hold {landmark}")
        return found

    def find_file(self, *parts: str) -> Path:
        folder = self.find("/".join(parts), lambda folder: child(folder, *parts))
        return child(folder, *parts) or folder.joinpath(*parts)

    def missing(self, reason: str) -> MissingDatabaseError:
        return MissingDatabaseError(
            f"The database '{self.database}' was not found: {reason}. {self.how_to_get} Unpack it into "
            f"$FR_BENCH_DATA/{self.database}, or name its folder with source.root= or target.root=."
        )


def by_person(pictures: Iterable[Picture]) -> dict[str, list[Picture]]:
    people: dict[str, list[Picture]] = {}
    for picture in pictures:
        people.setdefault(picture.person, []).append(picture)
    return people


def first_as_gallery(pictures: Iterable[Picture], gallery_size: int) -> list[Picture]:
    """Each person's first pictures are the gallery, and the others probes."""
    people = by_person(pictures).values()
    if (most := max(map(len, people))) <= gallery_size:
        raise DataError(
            f"A gallery of {gallery_size} a person leaves no probes, since nobody has more than {most} "
            "pictures. Lower target.gallery_size, or add pictures."
        )
    return [
        picture._replace(role=GALLERY if index < gallery_size else PROBE)
        for own in people
        for index, picture in enumerate(own)
    ]
