"""Labeled Faces in the Wild (Huang, Ramesh, Berg and Learned-Miller, 2007), in its aligned versions."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from fr_bench.datasets.base import Dataset, Listing, by_person, first_as_gallery
from fr_bench.datasets.folders import find_folder, names_in
from fr_bench.errors import DataError, SettingError
from fr_bench.numerics.vectors import flatten, squared_norms
from fr_bench.pictures.load import load_faces
from fr_bench.pictures.photometric import standardise
from fr_bench.pictures.picture import GALLERY, PROBE, Frame, Picture
from fr_bench.settings import Count, Natural

# Rows and columns 61..188 put LFW-a's eyes on the standard spots.
FACE_BOX = (61.0, 61.0, 189.0, 189.0)
LOW_RESOLUTION_PICTURES = 5
VERSION_FOLDERS = {"a": "lfw2", "deepfunneled": "lfw-deepfunneled", "funneled": "lfw_funneled"}
_FILE_NAME = re.compile(r"(.+)_([0-9]{4})\.[A-Za-z]+")


@dataclass(kw_only=True)
class LFWFolder(Dataset):
    """Finds the pictures. Without a `version` it takes the first present of LFW-a, deep-funneled and funneled."""

    database = "lfw"
    how_to_get = "Get lfwa.tar.gz (LFW-a) from www.openu.ac.il/home/hassner/data/lfwa."

    version: Literal["a", "deepfunneled", "funneled"] | None = None

    def picture_folder(self) -> Path:
        wanted = [VERSION_FOLDERS[self.version]] if self.version else list(VERSION_FOLDERS.values())
        first = self.find("folders like AJ_Cook/AJ_Cook_0001.jpg", _holds_people)
        for name in wanted:
            near = [
                first,
                *(parent / name for parent in first.parents if parent.is_relative_to(self.location())),
            ]
            for folder in near:
                if folder.name.lower() == name and folder.is_dir() and (found := find_folder(folder, _holds_people)):
                    return found
        if self.version:
            raise self.missing(f"{self.location()} holds no folder {wanted[0]}")
        return first

    def people(self, folder: Path) -> dict[str, dict[int, str]]:
        """Each person's file names by picture number."""
        people = {}
        for person in sorted(names_in(folder, folders=True)):
            matches = map(_FILE_NAME.fullmatch, names_in(os.path.join(folder, person), folders=False))
            if files := {int(match[2]): match[0] for match in matches if match}:
                people[person] = files
        return people

    def picture(self, folder: Path, person: str, files: dict[int, str], number: int) -> Picture:
        """A gap in the numbers is listed too, so that it is reported as missing."""
        name = files.get(number, f"{person}_{number:04d}.jpg")
        return Picture(os.path.join(folder, person, name), person, box=FACE_BOX)


@dataclass(kw_only=True)
class LFW(LFWFolder):
    """The people with `min_pictures` to `max_pictures` pictures, by name, and the first `pictures` of each.

    `skip_people` and `people_count` take a stretch of that list. When `probe_size` says that probes are shrunk, a
    source keeps five pictures a person, and a target five probes.
    """

    min_pictures: Count = 10
    max_pictures: Count | None = None
    pictures: Count = 10
    skip_people: Natural = 0
    people_count: Count | None = None
    gallery: Literal["frontal", "first", "mean"] = "frontal"
    gallery_size: Count = 1
    probe_size: Count | None = None

    def check(self, prefix: str = "") -> None:
        super().check(prefix)
        if self.gallery_size > 1 and self.gallery == "mean":
            raise SettingError(f"{prefix}gallery=mean gives one face a person, so gallery_size must be 1.")

    def as_source(self) -> Listing:
        kept = LOW_RESOLUTION_PICTURES if self.probe_size else None
        return Listing([picture for own in by_person(self._chosen()).values() for picture in own[:kept]])

    def as_target(self) -> Listing:
        pictures = self._chosen()
        kept = LOW_RESOLUTION_PICTURES if self.probe_size else None
        if self.gallery == "mean":
            probes = [p._replace(role=PROBE) for own in by_person(pictures).values() for p in own[:kept]]
            return Listing([p._replace(role=GALLERY) for p in pictures] + probes, mean_gallery=True)
        if self.gallery == "frontal":
            pictures = _most_frontal_first(pictures, self.gallery_size)
        people = by_person(first_as_gallery(pictures, self.gallery_size)).values()
        return Listing([picture for own in people for picture in own[: kept and kept + self.gallery_size]])

    def _chosen(self) -> list[Picture]:
        folder = self.picture_folder()
        people = self.people(folder)
        most = self.max_pictures or np.inf
        names = [name for name, files in people.items() if self.min_pictures <= max(files) <= most]
        names = names[self.skip_people :][: self.people_count]
        if not names:
            raise DataError(
                f"{folder} has nobody with {self.min_pictures} to {most} pictures, after skipping "
                f"{self.skip_people}. Check the copy with `fr-bench data lfw`, or change min_pictures."
            )
        return [
            self.picture(folder, name, people[name], number)
            for name in names
            for number in range(1, min(self.pictures, max(people[name])) + 1)
        ]


def _holds_people(folder: Path) -> bool:
    people = (folder / name for name in names_in(folder, folders=True))
    return any(
        (match := _FILE_NAME.fullmatch(name)) and match[1] == person.name
        for person in people
        for name in names_in(person, folders=False)
    )


def _most_frontal_first(pictures: list[Picture], count: int) -> list[Picture]:
    """The most frontal faces are those that differ least from their mirror images."""
    faces = standardise(load_faces(pictures, Frame()).faces.astype(np.float32))
    asymmetry = dict(zip(pictures, squared_norms(flatten(faces - faces[:, :, ::-1])), strict=True))
    ordered = []
    for own in by_person(pictures).values():
        frontal = sorted(own, key=asymmetry.__getitem__)[:count]
        ordered += frontal + [picture for picture in own if picture not in frontal]
    return ordered
