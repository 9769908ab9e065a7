"""The Yale Face Database, and the cropped Extended Yale B."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fr_bench.datasets.base import Dataset, Download, Listing, first_as_gallery
from fr_bench.datasets.folders import files_by_stem, folders_in, names_in
from fr_bench.errors import DataError, bullet_list
from fr_bench.pictures.picture import GALLERY, PROBE, Picture
from fr_bench.settings import Count
from fr_bench.support.fingerprint import file_fingerprint

CONDITIONS = "centerlight glasses happy leftlight noglasses normal rightlight sad sleepy surprised wink"
_CENTRAL_SQUARE = (38.0, 0.0, 281.0, 243.0)
_LIT = re.compile(r"yaleb([0-9]{2})_p00(a[+-][0-9]{3}e[+-][0-9]{2})")
_FRONTAL_LIGHT = "a+000e+00"


@dataclass(kw_only=True)
class Yale(Dataset):
    """The fusion paper uses 14 of the 15 people and does not say which. We take the first.

    Nine pictures are filed under two conditions. Each is listed once, under the first.

    Parameters:
        people_count: How many of the first people are taken.
        gallery_size: How many of each person's first conditions are the gallery.
        fusion_size: The side that preprocess=fusion gives these faces.
    """

    database = "yale"
    how_to_get = "Get yalefaces.zip from vision.ucsd.edu."
    expected = {"pictures": 165}

    people_count: Count = 14
    gallery_size: Count = 1
    fusion_size: Count = 100

    def downloads(self) -> Sequence[Download]:
        return [Download("yalefaces.zip", "http://vision.ucsd.edu/datasets/yale_face_dataset_original/yalefaces.zip")]

    def everything(self) -> list[Picture]:
        return self._pictures(15)

    def as_source(self) -> Listing:
        pictures, first = self._pictures(min(self.people_count, 15)), dict[str, Picture]()
        for picture in pictures:
            first.setdefault(file_fingerprint(picture.path) if os.path.isfile(picture.path) else picture.path, picture)
        copies = [picture.path for picture in pictures if picture not in first.values()]
        notes = [f"Left out, since each is a copy of an earlier picture:{bullet_list(copies)}"] if copies else []
        return Listing(list(first.values()), notes)

    def as_target(self) -> Listing:
        listing = self.as_source()
        return Listing(first_as_gallery(listing.pictures, self.gallery_size), listing.notes)

    def _pictures(self, people: int) -> list[Picture]:
        folder = self.find("subject01.happy", lambda folder: "subject01.happy" in files_by_stem(folder))
        paths = files_by_stem(folder)
        if "subject01" in paths:
            paths.setdefault("subject01.centerlight", paths["subject01"])
        return [
            Picture(paths.get(name, f"{folder}/{name}"), name[:9], box=_CENTRAL_SQUARE)
            for person in range(1, people + 1)
            for name in (f"subject{person:02d}.{condition}" for condition in CONDITIONS.split())
        ]


@dataclass(kw_only=True)
class YaleB(Dataset):
    """The frontal light is the gallery, and every other lit picture a probe.

    Parameters:
        first_person: The lowest number that is taken.
        last_person: The highest.
    """

    database = "yaleb"
    how_to_get = "Get CroppedYale.zip from vision.ucsd.edu."
    expected = {"pictures": 2414, "people": 38}

    first_person: Count = 1
    last_person: Count = 39

    def downloads(self) -> Sequence[Download]:
        return [Download("CroppedYale.zip", "http://vision.ucsd.edu/extyaleb/CroppedYaleBZip/CroppedYale.zip")]

    def everything(self) -> list[Picture]:
        root = self.find("folders like yaleB01", _people_folders)
        pictures = []
        for person in _people_folders(root):
            if any("_p01a" in name.lower() for name in names_in(root / person, folders=False)):
                raise DataError(f"{root} is the uncropped Extended Yale B. Use the one in CroppedYale.zip.")
            # Ambient pictures and those that the makers marked .bad do not match.
            paths = files_by_stem(root / person)
            pictures += [Picture(path, person) for name, path in paths.items() if _LIT.fullmatch(name)]
        return pictures

    def as_source(self) -> Listing:
        pictures = self.everything()
        chosen = [picture for picture in pictures if self.first_person <= int(picture.person[-2:]) <= self.last_person]
        return Listing(chosen, self.count_notes({"pictures": len(pictures)}))

    def as_target(self) -> Listing:
        listing = self.as_source()
        pictures = [
            p._replace(role=GALLERY if _FRONTAL_LIGHT in Path(p.path).name.lower() else PROBE) for p in listing.pictures
        ]
        if unenrolled := {p.person for p in pictures} - {p.person for p in pictures if p.role == GALLERY}:
            raise DataError(f"The frontal picture (A+000E+00) is missing for {', '.join(sorted(unenrolled))}.")
        return Listing(pictures, listing.notes)


def _people_folders(folder: Path) -> list[str]:
    return [name for name in folders_in(folder) if re.fullmatch("yaleb[0-9]{2}", name.lower())]
