"""A user's own faces: a folder of person folders, or a manifest."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from fr_bench.datasets.base import GalleryRule, Listing, in_role
from fr_bench.datasets.drawn_pairs import drawn_pairs
from fr_bench.datasets.eyes import Detecting
from fr_bench.datasets.folders import files_below
from fr_bench.datasets.labels import part_kind
from fr_bench.datasets.layout import Layout, read_layout
from fr_bench.datasets.left_out import is_video, left_out_notes
from fr_bench.datasets.manifest import read_manifest
from fr_bench.errors import DataError, bullet_list
from fr_bench.pictures.picture import GALLERY, SOURCE, Origin, Picture
from fr_bench.pictures.sources import is_picture
from fr_bench.settings import Count, Location

Align = Literal["eyes", "detect", "none", "standard"]
_DEEPEST = 10


@dataclass(kw_only=True)
class OwnFaces(Detecting):
    """A user's own pictures.

    Parameters:
        align: By the given "eyes", by those that are found ("detect"), or "none" for pictures that are cropped
            already, and "standard" if that is known to be the standard crop. Left unset, a picture's annotation is
            used if it has one, and else its face is detected.
        gallery_size: How many of each person's first pictures are the gallery, if no roles are given.
    """

    uses = ("source", "target", "pairs")

    align: Align | None = None
    gallery_size: Count = 1

    def aligned(self, pictures: list[Picture]) -> list[Picture]:
        if self.align == "eyes" and (lacking := [picture.name for picture in pictures if not picture.eyes]):
            raise DataError(
                f"align=eyes needs eye points, and {len(lacking)} pictures have none. Give them in a manifest, "
                f"or use align=detect.{bullet_list(lacking)}"
            )
        if self.align in (None, "eyes"):
            return pictures
        if self.align == "detect":
            return [p._replace(eyes=None, detector=self.finder(), faceless=False, standard=False) for p in pictures]
        standard = self.align == "standard"
        return [p._replace(eyes=None, detector=None, faceless=False, standard=standard or p.standard) for p in pictures]

    def with_gallery(self, listing: Listing) -> Listing:
        if any(picture.role != SOURCE for picture in listing.pictures):
            return listing
        return replace(listing, gallery_rule=GalleryRule(self.gallery_size))


@dataclass(kw_only=True)
class Folder(OwnFaces):
    """`root/<person>/<picture>`, or parts such as `root/gallery/` and `root/probe/` with person folders in each.

    Parameters:
        layout: "people" takes each folder of the root for a person, even if it looks like a part of a set.
        templates: "folders" makes each subfolder of a person one template.
    """

    layout: Literal["auto", "people"] = "auto"
    templates: Literal["none", "folders"] = "none"

    def everything(self) -> list[Picture]:
        pictures, training, _ = self._layout()[0]
        return self._listing(list({p.path: p for p in in_role(training + pictures, SOURCE)}.values())).pictures

    def as_source(self) -> Listing:
        (pictures, training, _), notes = self._layout()
        if training:
            notes.append(f"Of {self.location()}, only the training folder is taken for the source.")
        return self._listing(training or in_role(pictures, SOURCE), notes)

    def as_target(self) -> Listing:
        return self.with_gallery(self._target())

    def as_pairs(self) -> Listing:
        return drawn_pairs(self._target())

    def _target(self) -> Listing:
        layout, notes = self._layout()
        return self._listing(layout.pictures, layout.notes + notes)

    def _listing(self, pictures: list[Picture], notes: list[str] | None = None) -> Listing:
        detector, has_templates = self.finder(), self.templates == "folders"
        pictures = [p._replace(detector=detector, template=p.template if has_templates else "") for p in pictures]
        return Listing(self.aligned(pictures), notes or [])

    def _layout(self) -> tuple[Layout, list[str]]:
        """With notes of all that it leaves out."""
        if not (root := self.location()).is_dir():
            raise DataError(
                f"There is no folder {root}. Unpack an archive; for a CSV file, use the dataset `manifest`."
            )
        files = files_below(root, _DEEPEST)
        paths = dict.fromkeys(path for path in files if not is_video(path) and is_picture(path))
        try:
            layout = read_layout(root, paths, people_on_top=self.layout == "people")
            if len({picture.person for picture in layout.pictures}) < 2:
                raise DataError(
                    f"{root} must hold a folder of pictures for each of at least two people, as in "
                    f"{root / 'Ann' / '1.jpg'}. For any other arrangement, write a manifest."
                )
        except DataError as error:
            raise DataError("\n".join([str(error), *left_out_notes(root, files, paths)])) from error
        return layout, left_out_notes(root, files, {picture.path for picture in layout.pictures + layout.training})


@dataclass(kw_only=True)
class Manifest(OwnFaces):
    """A CSV list of pictures.

    Parameters:
        root: The CSV file.
        pictures_dir: Where its paths start; by default its own folder. For a run's pictures.csv, where they now lie.
        encoding: Needed unless it is UTF-8, UTF-16 or Windows-1252.
        gallery: "mean" enrols each person's mean face.
    """

    pictures_dir: Location | None = None
    encoding: str | None = None
    gallery: Literal["listed", "mean"] = "listed"

    def everything(self) -> list[Picture]:
        return _as_sources(self.aligned(self._rows(lambda _: True)))

    def as_source(self) -> Listing:
        return Listing(_as_sources(self.aligned(self._rows(lambda picture: picture.role == SOURCE))))

    def as_target(self) -> Listing:
        pictures = self._target()
        if any(picture.pair for picture in pictures):
            raise DataError(f"{self.location()} lists pairs. Add task=verification.")
        return self.with_gallery(Listing(pictures, mean_gallery=self.gallery == "mean"))

    def as_pairs(self) -> Listing:
        pictures = self._target()
        return Listing(paired) if (paired := [p for p in pictures if p.pair]) else drawn_pairs(Listing(pictures))

    def origin(self) -> Origin:
        return Origin.of(self.pictures_dir) if self.pictures_dir else super().origin()

    def _target(self) -> list[Picture]:
        pictures = self._rows(lambda picture: picture.role != SOURCE)
        for role in dict.fromkeys(picture.role for picture in pictures if picture.is_probe):
            if part_kind(role) in (SOURCE, GALLERY):
                raise DataError(
                    f"In {self.location()}, the role '{role}' would be a probe set. Write gallery for the pictures to "
                    "enrol, and source for those of other people to learn from."
                )
        return self.aligned(pictures)

    def _rows(self, wanted: Callable[[Picture], object]) -> list[Picture]:
        """The wanted rows, or all if there are none such."""
        return read_manifest(self.location(), self.pictures_dir, self.encoding, self.finder(), wanted)


def _as_sources(pictures: list[Picture]) -> list[Picture]:
    return list(dict.fromkeys(picture._replace(role=SOURCE, pair=None) for picture in pictures))
