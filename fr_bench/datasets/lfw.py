"""Labeled Faces in the Wild (Huang, Ramesh, Berg and Learned-Miller, 2007), aligned or as it was collected."""

import math
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from PIL import Image

from fr_bench.datasets.base import Download, GalleryRule, Listing, by_person, in_role
from fr_bench.datasets.eyes import Detecting
from fr_bench.datasets.folders import child, find_folder, names_in
from fr_bench.datasets.lfw_pairs import ListedPair, has_pair_header, read_pairs
from fr_bench.datasets.pairs import Pair, pair_pictures
from fr_bench.errors import DataError, SettingError, bullet_list
from fr_bench.pictures.picture import GALLERY, PROBE, THRESHOLD_FOLD, Picture
from fr_bench.settings import Count, Location, Natural

# Rows and columns 61..188 put LFW-a's eyes on the standard spots.
FACE_BOX = (61.0, 61.0, 189.0, 189.0)
LOW_RESOLUTION_PICTURES = 5
_SIDE = 250
VERSION_FOLDERS = {"a": "lfw2", "deepfunneled": "lfw-deepfunneled", "funneled": "lfw_funneled"}
_FILE_NAME = re.compile(r"(.+)_([0-9]{4})\.[A-Za-z]+")
_FIGSHARE = "https://ndownloader.figshare.com/files"
_ARCHIVES = {
    "a": Download(
        "lfwa.tar.gz",
        "https://www.openu.ac.il/home/hassner/data/lfwa/lfwa.tar.gz",
        "sha1:38ecda590870e7dc91fb1040759caccddbe25375",
    ),
    "funneled": Download(
        "lfw-funneled.tgz",
        f"{_FIGSHARE}/5976015",
        "sha256:b47c8422c8cded889dc5a13418c4bc2abbda121092b3533a83306f90d900100a",
    ),
}
_ORIGINAL = Download(
    "lfw.tgz", f"{_FIGSHARE}/5976018", "sha256:055f7d9c632d7370e6fb4afc7468d40f970c34a80d4c6f50ffec63f5a8d536c0"
)
_PAIRS = Download(
    "pairs.txt", f"{_FIGSHARE}/5976006", "sha256:ea42330c62c92989f9d7c03237ed5d591365e89b3e649747777b70e692dc1592"
)


@dataclass(frozen=True)
class _Index:
    folder: Path
    files: dict[str, dict[int, str]]  # each person's file names, by picture number

    def picture(self, person: str, number: int) -> Picture:
        """A picture that is not on disk is listed all the same, so that it is reported as missing."""
        name = self.files.get(person, {}).get(number, f"{person}_{number:04d}.jpg")
        return Picture(f"{self.folder}/{person}/{name}", person, box=FACE_BOX, standard=True)

    def first_pictures(self, person: str, count: int | None = None) -> list[Picture]:
        return [self.picture(person, number) for number in range(1, max(self.files[person]) + 1)[:count]]


@dataclass(kw_only=True)
class LFW(Detecting):
    """A stretch of the people, by name, who have a certain number of pictures.

    Parameters:
        version: By default the first that is present of LFW-a, deep-funneled and funneled.
        align: The "fixed" crop of the aligned versions, "detect", or "none" for a copy that is cropped already. By
            default, the faces are detected unless the folder has an aligned version's name or, like LFW-a, is grey.
        min_pictures: The fewest that a person must have.
        max_pictures: The most that a person may have.
        pictures: How many of each person's first pictures are taken.
        skip_people: Where the stretch starts.
        people_count: Its length; by default all the rest.
        absent_from_folds: Leave out everyone in these folds of the pair list.
        gallery: Each person's most "frontal" or "first" pictures, or their "mean" face, which is leaky.
            "mean_of_half" averages the first half of their pictures, and tests the other half.
        gallery_size: How many pictures of each person that is.
        probe_size: If it says that probes are shrunk, a source keeps five pictures a person, and a target five probes.
        pairs_file: The pair list; by default pairs.txt.
        test_folds: The folds that verification tests; by default all.
        threshold_fold: The fold that sets the threshold; by default the other folds do.
        missing_pairs: "skip" leaves out, and names, pairs whose pictures are missing.
    """

    database = "lfw"
    how_to_get = "Get lfwa.tar.gz (LFW-a) from www.openu.ac.il/home/hassner/data/lfwa, and LFW's pairs.txt."
    expected = {"pictures": 13233, "people": 5749}
    uses = ("source", "target", "pairs")

    version: Literal["a", "deepfunneled", "funneled"] | None = None
    align: Literal["fixed", "detect", "none"] | None = None
    min_pictures: Count = 10
    max_pictures: Count | None = None
    pictures: Count = 10
    skip_people: Natural = 0
    people_count: Count | None = None
    absent_from_folds: list[Count] = field(default_factory=list)
    gallery: Literal["frontal", "first", "mean", "mean_of_half"] = "frontal"
    gallery_size: Count = 1
    probe_size: Count | None = None
    pairs_file: Location | None = None
    test_folds: list[Count] | None = None
    threshold_fold: Count | None = None
    missing_pairs: Literal["stop", "skip"] = "stop"

    def check(self, prefix: str = "") -> None:
        super().check(prefix)
        if self.gallery_size > 1 and self.gallery.startswith("mean"):
            raise SettingError(f"{prefix}gallery={self.gallery} gives one face a person, so gallery_size must be 1.")
        if self.threshold_fold in (self.test_folds or []):
            raise SettingError(f"{prefix}threshold_fold cannot also be one of {prefix}test_folds.")

    def downloads(self) -> Sequence[Download]:
        return [_ARCHIVES[self.version or "a"], _PAIRS] if self.version != "deepfunneled" else []

    def everything(self) -> list[Picture]:
        index = self._index()
        return [picture for person in index.files for picture in index.first_pictures(person)]

    def as_source(self) -> Listing:
        chosen, kept = self._chosen(), LOW_RESOLUTION_PICTURES if self.probe_size else None
        return Listing([p for own in by_person(chosen.pictures).values() for p in own[:kept]], chosen.notes)

    def as_target(self) -> Listing:
        chosen, kept = self._chosen(), LOW_RESOLUTION_PICTURES if self.probe_size else self.pictures
        if self.gallery == "mean":
            probes = [picture for own in by_person(chosen.pictures).values() for picture in own[:kept]]
            return Listing(in_role(chosen.pictures, GALLERY) + in_role(probes, PROBE), chosen.notes, mean_gallery=True)
        if self.gallery == "mean_of_half":
            people = by_person(chosen.pictures).values()
            rules = ((own, GalleryRule(-(-len(own) // 2), False, kept)) for own in people)
            halves = [p for own, rule in rules for p in (rule.in_order(own) if own[1:] else in_role(own, GALLERY))]
            return Listing(halves, chosen.notes, mean_gallery=True)
        return replace(
            self.located(chosen), gallery_rule=GalleryRule(self.gallery_size, self.gallery == "frontal", kept)
        )

    def as_pairs(self) -> Listing:
        index, pairs = self._index(), []
        for fold, first, second in self._listed_pairs(index.folder):
            if fold == self.threshold_fold or fold in (self.test_folds or [fold]):
                fold = THRESHOLD_FOLD if fold == self.threshold_fold else fold
                pairs.append(Pair(fold, first[0] == second[0], [index.picture(*first)], [index.picture(*second)]))
        paths = dict.fromkeys(side[0].path for pair in pairs for side in (pair.first, pair.second))
        if self.missing_pairs == "stop" or not (absent := [path for path in paths if not os.path.exists(path)]):
            return Listing(pair_pictures(pairs))
        whole = [pair for pair in pairs if not {pair.first[0].path, pair.second[0].path}.intersection(absent)]
        note = f"{len(pairs) - len(whole)} of {len(pairs)} pairs were skipped, for want of:{bullet_list(absent)}"
        return Listing(pair_pictures(whole), [note])

    def located(self, listing: Listing) -> Listing:
        if (align := self.align or self._usual_alignment(listing.pictures[0].path)) == "fixed":
            return listing
        detector = self.finder() if align == "detect" else None
        pictures = [p._replace(box=None, standard=False, detector=detector) if p.box else p for p in listing.pictures]
        return replace(listing, pictures=pictures)

    def _usual_alignment(self, example: str) -> str:
        try:
            with Image.open(example) as header:
                (width, height), is_grey = header.size, header.mode == "L"
        except Exception:  # a picture that cannot be read is named when all are decoded
            return "fixed"
        if (width, height) != (_SIDE, _SIDE):
            raise DataError(
                f"{example} has {width}x{height} pixels, where LFW has {_SIDE}x{_SIDE}, so this copy was cropped or "
                "resized. Set target.align=none to take its pictures whole, or else detect (source.* for a source)."
            )
        is_aligned = Path(example).parents[1].name.lower() in VERSION_FOLDERS.values() or is_grey
        return "fixed" if is_aligned else "detect"

    def _chosen(self) -> Listing:
        index, most = self._index(), self.max_pictures or math.inf
        listed = self._listed_pairs(index.folder) if self.absent_from_folds else []
        barred = {side[0] for fold, *sides in listed if fold in self.absent_from_folds for side in sides}
        names = [
            name for name, own in index.files.items() if self.min_pictures <= max(own) <= most and name not in barred
        ]
        if not (names := names[self.skip_people :][: self.people_count]):
            raise DataError(
                f"{index.folder} has nobody with {self.min_pictures} to {most} pictures, after skipping "
                f"{self.skip_people}. Check the copy with `fr-bench data lfw`, or change min_pictures."
            )
        notes = self.count_notes({"pictures": sum(map(len, index.files.values()))})
        return Listing([picture for name in names for picture in index.first_pictures(name, self.pictures)], notes)

    def _index(self) -> _Index:
        folder, files = self._picture_folder(), {}
        for person in sorted(names_in(folder, folders=True)):
            matches = map(_FILE_NAME.fullmatch, names_in(f"{folder}/{person}", folders=False))
            if own := {int(match[2]): match[0] for match in matches if match}:
                files[person] = own
        return _Index(folder, files)

    def _picture_folder(self) -> Path:
        """Without a `version`, the first that is present of LFW-a, deep-funneled and funneled."""
        first = self.find("folders like AJ_Cook/AJ_Cook_0001.jpg", _holds_people)
        above = [parent for parent in first.parents if parent.is_relative_to(self.location())]
        for name in [VERSION_FOLDERS[self.version]] if self.version else VERSION_FOLDERS.values():
            for folder in (first, *(parent / name for parent in above)):
                if folder.name.lower() == name and folder.is_dir() and (found := find_folder(folder, _holds_people)):
                    return found
        if self.version:
            raise self.missing(f"{self.location()} holds no folder {VERSION_FOLDERS[self.version]}")
        return first

    def _listed_pairs(self, pictures: Path) -> list[ListedPair]:
        if self.pairs_file:
            return read_pairs(Path(self.pairs_file).expanduser())
        top = self.location().parent if pictures == self.location() else self.location()
        folders = [folder for folder in (pictures, *pictures.parents) if folder.is_relative_to(top)]
        found = (child(folder, name) for name in ("pairs.txt", "pairs.csv") for folder in reversed(folders))
        if path := next(filter(has_pair_header, filter(None, found)), None):
            return read_pairs(path)
        raise self.missing(f"{self.location()} does not hold LFW's pairs.txt")


@dataclass(kw_only=True)
class OriginalLFW(LFW):
    """The same people and picture lists, in colour and unaligned."""

    database, command_name = "lfw_original", "lfw_colour"
    how_to_get = "Get lfw.tgz, the original LFW."

    def downloads(self) -> Sequence[Download]:
        return [_ORIGINAL, _PAIRS]

    def located(self, listing: Listing) -> Listing:
        listing = super().located(listing)
        return replace(listing, pictures=[picture._replace(database=LFW.database) for picture in listing.pictures])


def _holds_people(folder: Path) -> bool:
    people = names_in(folder, folders=True)
    return any(name.startswith(f"{person}_0") for person in people for name in names_in(folder / person, folders=False))
