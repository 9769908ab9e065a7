"""A dataset's list in one role, with its files read."""

import math
from collections.abc import Sequence

import numpy as np

from fr_bench.arrays import Array
from fr_bench.datasets.base import Dataset, Listing
from fr_bench.errors import DataError
from fr_bench.fingerprint import bytes_fingerprint
from fr_bench.pictures.contents import Contents
from fr_bench.pictures.load import Aligned, load_faces
from fr_bench.pictures.picture import Frame, Picture

# The standard faces are always held. Those of another frame, if larger than this, are read as they are asked for.
HELD_BYTES = 2**30


class PictureSet:
    """Building one decodes every picture, so damaged files are found before anything is fitted."""

    def __init__(self, dataset: Dataset, listing: Listing) -> None:
        if not listing.pictures:
            raise DataError(f"No pictures were found for {type(dataset).__name__} under {dataset.location()}.")
        self.listing, self.pictures = listing, listing.pictures
        distinct = {_face_key(picture): picture for picture in self.pictures}
        self._rows = {key: row for row, key in enumerate(distinct)}
        self._distinct = list(distinct.values())
        self._contents = Contents(self._distinct)
        self._aligned: dict[Frame, Aligned] = {}
        self._load(Frame())
        digests = self._contents.digests(self._distinct)
        self.fingerprint = bytes_fingerprint(ascii((self.pictures, digests, listing.mean_gallery)).encode())

    def faces(self, pictures: Sequence[Picture], frame: Frame) -> Array:
        if frame != Frame() and len(self._distinct) * math.prod(frame.shape) > HELD_BYTES:
            return load_faces(pictures, frame, self._contents).faces
        return self._load(frame).faces[self._indices(pictures)]

    def pixel_digests(self, pictures: Sequence[Picture]) -> list[str]:
        return self._load(Frame()).pixel_digests[self._indices(pictures)].tolist()

    def release(self) -> None:
        """Forget all but the standard faces: a network's are large."""
        self._aligned = {Frame(): self._aligned[Frame()]} if self._aligned else {}

    def _indices(self, pictures: Sequence[Picture]) -> Array:
        return np.array([self._rows[_face_key(picture)] for picture in pictures], dtype=int)

    def _load(self, frame: Frame) -> Aligned:
        if frame not in self._aligned:
            self._aligned[frame] = load_faces(self._distinct, frame, self._contents)
        return self._aligned[frame]


def _face_key(picture: Picture) -> tuple[object, ...]:
    return picture.path, picture.stored_as, picture.eyes, picture.box
