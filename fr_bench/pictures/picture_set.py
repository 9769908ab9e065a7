"""A list of pictures with its files read."""

import copy
import math
from collections.abc import Callable, Iterable
from typing import Self

import numpy as np

from fr_bench.pictures.contents import Contents
from fr_bench.pictures.load import Aligned, load_faces
from fr_bench.pictures.picture import EYE_DISTANCE, Frame, Picture
from fr_bench.support.arrays import Array
from fr_bench.support.reuse import NO_CACHE, Store

STANDARD = Frame()
# The standard faces are always held. Those of another frame, if larger than this, are read as they are asked for.
HELD_BYTES = 2**30


class PictureSet:
    """Building one decodes every picture, so damaged files are found before anything is fitted."""

    def __init__(self, pictures: Iterable[Picture], cache: Store = NO_CACHE) -> None:
        self.pictures, self._cache = list(pictures), cache
        distinct = {_face_key(picture): picture for picture in self.pictures}
        self._rows = {key: row for row, key in enumerate(distinct)}
        self._distinct = list(distinct.values())
        self.contents = Contents(self._distinct)
        self._aligned: dict[Frame, Aligned] = {}
        self._damage: Callable[[PictureSet, Frame], Array] | None = None
        self._load(STANDARD)

    def __len__(self) -> int:
        return len(self.pictures)

    def __getitem__(self, chosen: slice) -> Self:
        return self.only(self.pictures[chosen])

    def only(self, pictures: Iterable[Picture]) -> Self:
        """Some of the same faces, in any order and roles, without reading them again."""
        some = copy.copy(self)
        some.pictures = list(pictures)
        return some

    def damaged(self, damage: Callable[["PictureSet", Frame], Array] | None) -> Self:
        """The same pictures, whose faces in any frame `damage` makes from the clean set."""
        some = copy.copy(self)
        some._damage = damage
        return some

    def faces(self, frame: Frame = STANDARD) -> Array:
        if self._damage:
            return self._damage(self.damaged(None), frame)
        if frame != STANDARD and len(self._distinct) * math.prod(frame.shape) > HELD_BYTES:
            return load_faces(self.pictures, frame, self.contents, self._cache).faces
        return self._load(frame).faces[self._indices()]

    def pixel_digests(self) -> Array:
        return self._load(STANDARD).pixel_digests[self._indices()]

    def mirror_digests(self) -> Array:
        return self._load(STANDARD).mirror_digests[self._indices()]

    def boxes(self) -> Array:
        """Each picture's box, or else its own edges."""
        extents = self._load(STANDARD).extents[self._indices()].tolist()
        return np.reshape([p.box or (0, 0, *extent) for p, extent in zip(self.pictures, extents, strict=True)], (-1, 4))

    def sizes(self) -> Array:
        """The side that each face's standard crop has in its own picture. It is NaN where there is no face."""
        boxes = self.boxes()
        sizes = np.sqrt(np.abs((boxes[:, 2:] - boxes[:, :2]).prod(axis=1)))
        for row, picture in enumerate(self.pictures):
            if picture.eyes or picture.faceless:
                sizes[row] = math.dist(picture.eyes[:2], picture.eyes[2:]) / EYE_DISTANCE if picture.eyes else math.nan
        return sizes.round(1)

    def release(self) -> None:
        """Forget all but the standard faces: a network's are large."""
        for frame in self._aligned.keys() - {STANDARD}:
            del self._aligned[frame]

    def _indices(self) -> list[int]:
        return [self._rows[_face_key(picture)] for picture in self.pictures]

    def _load(self, frame: Frame) -> Aligned:
        if frame not in self._aligned:
            self._aligned[frame] = load_faces(self._distinct, frame, self.contents, self._cache)
        return self._aligned[frame]


def _face_key(picture: Picture) -> tuple[object, ...]:
    return picture.path, picture.stored_as, picture.eyes, picture.turns, picture.box
