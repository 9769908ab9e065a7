"""A user's own faces: a folder of person folders, or a manifest."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from fr_bench.datasets.base import Listing, first_as_gallery, in_role
from fr_bench.datasets.eyes import Detecting
from fr_bench.datasets.folders import SEARCH_DEPTH, child, files_below, find_folder, folders_in
from fr_bench.datasets.manifest import read_manifest
from fr_bench.datasets.pairs import PAIR_ROLE
from fr_bench.errors import DataError, bullet_list
from fr_bench.pictures.picture import GALLERY, PROBE, SOURCE, Picture
from fr_bench.pictures.sources import is_picture
from fr_bench.settings import Count, Location

Align = Literal["eyes", "detect", "none"]


@dataclass(kw_only=True)
class OwnFaces(Detecting):
    """Left unset, `align` uses a picture's annotation if it has one, and else detects."""

    align: Align | None = None
    gallery_size: Count = 1

    def aligned(self, listing: Listing, cropped: set[Picture]) -> Listing:
        """`cropped` holds the pictures that are annotated as needing no eye points."""
        pictures = listing.pictures
        if self.align == "none":
            return replace(listing, pictures=[picture._replace(eyes=None) for picture in pictures])
        if self.align == "eyes" and (lacking := [picture.name for picture in pictures if not picture.eyes]):
            raise DataError(
                f"align=eyes needs eye points, and {len(lacking)} pictures have none. Give them in a manifest, "
                f"or use align=detect.{bullet_list(lacking)}"
            )
        return self.detected(listing, [p for p in pictures if self.align or not (p.eyes or p in cropped)])

    def with_gallery(self, listing: Listing) -> Listing:
        if any(picture.role != SOURCE for picture in listing.pictures):
            return listing
        return replace(listing, pictures=first_as_gallery(listing.pictures, self.gallery_size))


@dataclass(kw_only=True)
class Folder(OwnFaces):
    """`root/<person>/<picture>`, or `root/gallery/` and `root/probe/` with person folders in each."""

    def everything(self) -> list[Picture]:
        return self.as_source().pictures

    def as_source(self) -> Listing:
        listing = self._read()
        return replace(listing, pictures=in_role(listing.pictures, SOURCE))

    def as_target(self) -> Listing:
        return self.with_gallery(self._read())

    def _read(self) -> Listing:
        root = self.location()
        if not root.is_dir():
            raise DataError(f"There is no folder {root}. For a CSV file, use the dataset `manifest`.")
        # Unpacking often wraps a folder in another.
        root = find_folder(root, lambda folder: len(folders_in(folder)) != 1) or root
        parts = _role_folders(root)
        pictures = [
            Picture(path, person, role)
            for role, folder in parts.items()
            for person in folders_in(folder)
            for path in files_below(folder / person)
            if is_picture(path)
        ]
        if not pictures:
            raise DataError(
                f"{self.location()} must hold a folder of pictures for each of at least two people, "
                f"as in {self.location() / 'Ann' / '1.jpg'}."
            )
        listed = {picture.path for picture in pictures}
        stray = [path for path in files_below(root, SEARCH_DEPTH + 2) if path not in listed and is_picture(path)]
        notes = [f"Left out, since they are in no person's folder:{bullet_list(stray)}"] if stray else []
        return self.aligned(Listing(pictures, notes), set())


@dataclass(kw_only=True)
class Manifest(OwnFaces):
    """`root` is a CSV file. Its paths start from its own folder, or from `pictures_dir`."""

    uses = ("source", "target", "pairs")

    pictures_dir: Location | None = None
    encoding: str | None = None
    gallery: Literal["listed", "mean"] = "listed"

    def everything(self) -> list[Picture]:
        return list(dict.fromkeys(in_role(self._rows()[0], SOURCE)))

    def as_source(self) -> Listing:
        pictures, cropped = self._rows()
        listing = self.aligned(Listing([p for p in pictures if p.role == SOURCE] or pictures), cropped)
        return replace(listing, pictures=list(dict.fromkeys(in_role(listing.pictures, SOURCE))))

    def as_target(self) -> Listing:
        pictures, cropped = self._rows()
        if any(PAIR_ROLE.fullmatch(picture.role) for picture in pictures):
            raise DataError(f"{self.location()} lists pairs. Add task=verification.")
        own = [picture for picture in pictures if picture.role != SOURCE] or pictures
        return self.with_gallery(self.aligned(Listing(own, mean_gallery=self.gallery == "mean"), cropped))

    def as_pairs(self) -> Listing:
        pictures, cropped = self._rows()
        if not (paired := [picture for picture in pictures if PAIR_ROLE.fullmatch(picture.role)]):
            raise DataError(f"{self.location()} lists no pairs. Their roles look like 'pair 1 fold 1 same a'.")
        return self.aligned(Listing(paired), cropped)

    def _rows(self) -> tuple[list[Picture], set[Picture]]:
        base = os.path.abspath(os.path.expanduser(self.pictures_dir)) if self.pictures_dir else self.location().parent
        return read_manifest(self.location(), Path(base), self.encoding)


def _role_folders(root: Path) -> dict[str, Path]:
    gallery, probes = child(root, GALLERY), child(root, PROBE) or child(root, "probes")
    if gallery and probes:
        return {GALLERY: gallery, PROBE: probes}
    if gallery or probes:
        raise DataError(f"{root} needs both a gallery and a probe folder, or neither.")
    return {SOURCE: root}
