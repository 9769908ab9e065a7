"""What every dataset is: a picture list for each of its roles."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import ClassVar, Literal, NamedTuple

from fr_bench.datasets.folders import child, find_folder, one_form
from fr_bench.datasets.labels import require_one_spelling
from fr_bench.datasets.lists import apply_list_file
from fr_bench.datasets.pairs import with_pair
from fr_bench.errors import DataError, MissingDatabaseError, NotApplicableError
from fr_bench.pictures.picture import GALLERY, PROBE, Origin, Picture, database_id
from fr_bench.settings import Component, Location

Use = Literal["source", "target", "pairs"]
# How stored files spell the folder of the databases.
DATA_FOLDER = "$FR_BENCH_DATA"


class GalleryRule(NamedTuple):
    """A choice of each person's gallery that must wait until the faces have been found."""

    size: int
    frontal: bool = False  # the faces that are most like their mirror images, and not the first
    most_probes: int | None = None

    def in_order(self, pictures: list[Picture]) -> list[Picture]:
        """The roles, once each person's gallery comes first."""
        end = None if self.most_probes is None else self.size + self.most_probes
        people = by_person(first_as_gallery(pictures, self.size)).values()
        return [picture for own in people for picture in own[:end]]


@dataclass(frozen=True)
class Listing:
    """Pictures with their roles.

    Parameters:
        pictures: In the protocol's order.
        notes: What the user should know about how they were chosen.
        mean_gallery: The gallery is each person's mean face, which is leaky when the probes are among those averaged.
        gallery_rule: How to give the pictures their roles, if they have none yet.
    """

    pictures: list[Picture]
    notes: list[str] = field(default_factory=list)
    mean_gallery: bool = False
    gallery_rule: GalleryRule | None = None


class Download(NamedTuple):
    name: str
    url: str
    checksum: str | None = None  # algorithm:digest


@dataclass(kw_only=True)
class Dataset(Component):
    """A subclass is a dataclass of its options that writes `everything`, and its own protocols if it has any.

    It only lists: finding faces and decoding them come later.

    Parameters:
        root: Where it lies; by default its subfolder of FR_BENCH_DATA.
        list_file: A list that replaces the protocol's choice of pictures.
        copies: "report" lets a run go on, marked leaky, when a probe is a copy of a training picture.
    """

    # The subfolder of FR_BENCH_DATA. Datasets that share one also share their people's labels.
    database: ClassVar[str] = ""
    # Its name on the command line, if that is not the subfolder's.
    command_name: ClassVar[str] = ""
    how_to_get: ClassVar[str] = ""
    # A whole copy's number of "pictures", of "people", and of pictures in any role.
    expected: ClassVar[dict[str, int]] = {}
    uses: ClassVar[tuple[Use, ...]] = ("source", "target")

    root: Location | None = None
    list_file: Location | None = None
    copies: Literal["refuse", "report"] = "refuse"

    def everything(self) -> list[Picture]:
        """All the pictures that a protocol or a list file may choose from."""
        raise NotImplementedError(f"{type(self).__name__} must define everything()")

    def as_source(self) -> Listing:
        return Listing(self.everything())

    def as_target(self) -> Listing:
        return Listing(first_as_gallery(self.everything(), 1))

    def as_pairs(self) -> Listing:
        """Pictures as `pairs.pair_pictures` gives them."""
        raise NotImplementedError(f"{type(self).__name__} must define as_pairs()")

    def located(self, listing: Listing) -> Listing:
        """The listing, with eye points or a detector for the pictures that lack them."""
        return listing

    def downloads(self) -> Sequence[Download]:
        return ()

    def listing(self, use: Use, choose: Callable[[Listing], Listing] = lambda listing: listing) -> Listing:
        """`choose` follows a gallery rule, for which it may look at the pictures."""
        if use not in self.uses:
            purposes = {"source": "as a source", "target": "for identification", "pairs": "for verification"}
            offered = " or ".join(purposes[each] for each in self.uses)
            raise NotApplicableError(f"{type(self).__name__} serves {offered}, not {purposes[use]}.")
        listing = choose({"source": self.as_source, "target": self.as_target, "pairs": self.as_pairs}[use]())
        if self.list_file is not None and use != "pairs":
            chosen, notes = apply_list_file(Path(self.list_file), listing.pictures, self.everything(), use == "source")
            listing = replace(listing, pictures=chosen, notes=listing.notes + notes)
        listing = self.located(listing)
        database = self.database or database_id(os.path.realpath(self.root or type(self).__name__))
        origin = self.origin().holding([os.path.abspath(p.path) for p in listing.pictures if not p.origin])

        def completed(p: Picture) -> Picture:
            path, person = os.path.abspath(p.path), one_form(p.person)
            return p._replace(path=path, person=person, database=p.database or database, origin=p.origin or origin)

        pictures = [completed(with_pair(picture)) for picture in listing.pictures]
        if not self.database:
            require_one_spelling(picture for picture in pictures if picture.database == database)
        return replace(listing, pictures=pictures)

    def origin(self) -> Origin:
        if self.root is None and not (self.database and self.data_folder()):
            return Origin(os.getcwd(), "")
        folder, typed = str(self.location()), str(self.root or f"{DATA_FOLDER}/{self.database}")
        return Origin(*map(os.path.dirname, (folder, typed))) if os.path.isfile(folder) else Origin(folder, typed)

    def location(self) -> Path:
        if self.root is not None:
            return Path(os.path.abspath(os.path.expanduser(self.root)))
        if not self.database:
            raise DataError("Say where the pictures are, with source.root=PATH or target.root=PATH.")
        if not (folder := self.data_folder()):
            raise self.missing(f"FR_BENCH_DATA is not set, so there is no folder $FR_BENCH_DATA/{self.database}")
        return Path(os.path.abspath(os.path.expanduser(folder))) / self.database

    @staticmethod
    def data_folder() -> str:
        return os.environ.get("FR_BENCH_DATA", "")

    def find(self, landmark: str, recognises: Callable[[Path], object]) -> Path:
        """The folder at or a few levels below the root that holds `landmark`."""
        location = self.location()
        if not location.is_dir():
            raise self.missing(f"there is no folder {location}")
        if (found := find_folder(location, recognises)) is None:
            raise self.missing(f"{location} does not hold {landmark}")
        return found

    def find_path(self, *parts: str) -> Path:
        folder = self.find("/".join(parts), lambda folder: child(folder, *parts))
        return child(folder, *parts) or folder.joinpath(*parts)

    def find_named(self, name: str) -> Path:
        """A folder by its name. It may be the root itself, and may be nested in a folder of the same name."""
        folder = self.find(f"the folder {name}", lambda folder: folder.name.lower() == name.lower())
        return child(folder, name) or folder

    def missing(self, reason: str) -> MissingDatabaseError:
        fetch = f" Or run `fr-bench data {self.command_name or self.database} --fetch`." if self.downloads() else ""
        return MissingDatabaseError(
            f"The database '{self.database}' was not found: {reason}. {self.how_to_get} Unpack it into "
            f"$FR_BENCH_DATA/{self.database}, or name its folder with source.root= or target.root=.{fetch}",
            self.database,
        )

    def count_notes(self, found: dict[str, int]) -> list[str]:
        return [
            f"This copy of {self.database} has {count:,} {name}, where a whole one has {self.expected[name]:,}."
            for name, count in found.items()
            if count != self.expected.get(name, count)
        ]


def by_person(pictures: Iterable[Picture]) -> dict[str, list[Picture]]:
    people: dict[str, list[Picture]] = {}
    for picture in pictures:
        people.setdefault(one_form(picture.person), []).append(picture)
    return people


def by_template(own: Iterable[Picture]) -> list[list[Picture]]:
    """One person's pictures: those of a template together, and any other alone."""
    units: dict[str | int, list[Picture]] = {}
    for index, picture in enumerate(own):
        units.setdefault(picture.template or index, []).append(picture)
    return list(units.values())


def in_role(pictures: Iterable[Picture], role: str) -> list[Picture]:
    return [picture._replace(role=role) for picture in pictures]


def first_as_gallery(pictures: Iterable[Picture], gallery_size: int) -> list[Picture]:
    """Each person's first pictures are the gallery, and the others probes. A template counts as one picture."""
    people = [by_template(own) for own in by_person(pictures).values()]
    if (most := max(map(len, people), default=0)) <= gallery_size:
        raise DataError(
            f"A gallery of {gallery_size} a person leaves no probes, since nobody has more than {most} "
            "pictures or templates. Lower target.gallery_size, or add pictures."
        )
    return [
        picture._replace(role=GALLERY if index < gallery_size else PROBE)
        for units in people
        for index, unit in enumerate(units)
        for picture in unit
    ]
