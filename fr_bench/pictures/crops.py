"""Giving eye points to ready-cropped faces, for whatever depends on where the eyes are."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from fr_bench.errors import MissingWeightsError
from fr_bench.pictures.align import frame_eyes, in_order, resize
from fr_bench.pictures.detectors import detector_weights, open_detector
from fr_bench.pictures.load import map_pictures
from fr_bench.pictures.picture import STANDARD_SIZE, Detector, Frame, Picture
from fr_bench.pictures.picture_set import STANDARD, PictureSet
from fr_bench.pictures.search import Face, close_look
from fr_bench.pictures.tightness import typical_eyes
from fr_bench.support.arrays import Array
from fr_bench.support.fingerprint import file_fingerprint
from fr_bench.support.reuse import NO_CACHE, Store

_AVERAGED = 200
# A crop whose eye distance is this near the standard one's is best taken whole, with its hair and outline.
_WHOLE_DISTANCE = 0.22
# A layout that is this near a network's is taken to be that one.
_SAME_DISTANCE, _SAME_LEVEL = 0.12, 0.04
# In the picture's own pixels. A detector that differs from the layout by less knows no better.
_DETECTOR_ERROR = 1.5


class Layout(NamedTuple):
    """The eyes' distance as a share of a crop's width, and their level as a share of its height."""

    distance: float
    level: float

    @classmethod
    def of(cls, frame: Frame) -> "Layout":
        x1, y1, x2, y2 = frame_eyes(frame)
        return cls((x2 - x1) / frame.width, (y1 + y2 + 1) / 2 / frame.height)

    def is_near(self, other: "Layout") -> bool:
        return abs(self.distance / other.distance - 1) < _SAME_DISTANCE and abs(self.level - other.level) < _SAME_LEVEL

    def face_in(self, box: Array) -> Face:
        left, top, right, bottom = box
        middle = complex((left + right) / 2 - 0.5, top + self.level * (bottom - top) - 0.5)
        half = self.distance * (right - left) / 2
        return Face(middle - half, middle + half, 1)


STANDARD_LAYOUT = Layout.of(STANDARD)


def is_ready_crop(picture: Picture) -> bool:
    return not (picture.eyes or picture.standard or picture.faceless or picture.detector)


def layout_of(pictures: PictureSet, network: Frame | None, cache: Store = NO_CACHE) -> Layout:
    """That of the mean of the ready crops. Unless they were cut for the `network`, a detector corrects it for one."""
    if not (crops := [picture for picture in pictures.pictures if is_ready_crop(picture)]):
        return STANDARD_LAYOUT
    some = pictures.only(crops[:: -(-len(crops) // _AVERAGED)])
    boxes = some.boxes()
    extents = boxes[:, 2:] - boxes[:, :2]
    width, height = np.median(extents, axis=0)
    rows = round(STANDARD_SIZE * np.clip(height / width, 0.5, 2))
    found = typical_eyes(resize(some.faces().mean(axis=0, dtype=np.float32), STANDARD_SIZE, rows))
    layout = Layout(*found or STANDARD_LAYOUT)
    if network is None:
        return STANDARD_LAYOUT if abs(layout.distance / STANDARD_LAYOUT.distance - 1) < _WHOLE_DISTANCE else layout
    if (width, height) == (network.width, network.height) and layout.is_near(Layout.of(network)):
        return Layout.of(network)
    x1, y1, x2, y2 = _detected(some, [layout.face_in(box) for box in boxes], cache).T
    shares = np.column_stack([np.hypot(x2 - x1, y2 - y1), (y1 + y2 + 1) / 2 - boxes[:, 1]]) / extents
    return Layout(*np.median(shares, axis=0).tolist())


def with_eyes_in_crops(pictures: PictureSet, layout: Layout, network: Frame | None, cache: Store) -> PictureSet:
    """Eyes go where the layout has them. For a network that wants another layout, a detector looks at each crop."""
    crops = pictures.only(dict.fromkeys(filter(is_ready_crop, pictures.pictures)))
    if not crops or (network is None and layout == STANDARD_LAYOUT):
        return pictures
    expected = [layout.face_in(box) for box in crops.boxes()]
    eyes = np.array([face.eyes for face in expected])
    if network:
        boxes, own = crops.boxes(), (0, 0, network.width, network.height)
        is_its_crop = layout == Layout.of(network) and (boxes == own).all()
        eyes = np.tile(frame_eyes(network), (len(crops), 1)) if is_its_crop else _detected(crops, expected, cache)
    found = dict(zip(crops.pictures, map(tuple, eyes.tolist()), strict=True))
    return PictureSet((p._replace(eyes=found[p]) if p in found else p for p in pictures.pictures), cache)


def as_tight_as(pictures: PictureSet, layout: Layout, cache: Store) -> PictureSet:
    """With points that make the standard crop show only what `layout` does, if that is less.

    Tight crops then keep all their detail, and looser faces are cut to match them.
    """
    zoom = layout.distance / STANDARD_LAYOUT.distance
    if zoom <= 1 or not pictures:
        return pictures

    def moved(picture: Picture, box: Array) -> Picture:
        eyes = in_order(picture.eyes or STANDARD_LAYOUT.face_in(box).eyes, picture.turns)
        first, second = complex(*eyes[:2]), complex(*eyes[2:])
        middle = (first + second) / 2 + 1j * (second - first) / layout.distance * (STANDARD_LAYOUT.level - layout.level)
        half = (second - first) / 2 / zoom
        return picture if picture.faceless else picture._replace(eyes=Face(middle - half, middle + half, 1).eyes)

    return PictureSet(map(moved, pictures.pictures, pictures.boxes()), cache)


def crop_detector_weights() -> Path:
    try:
        return detector_weights(Detector())
    except MissingWeightsError as error:
        raise MissingWeightsError(
            f"A face network needs the eyes of ready-cropped faces, which a detector finds. {error} "
            "If they are the standard crop, set target.align=standard (or source.align=standard).",
            "a face detector",
        ) from error


def _detected(crops: PictureSet, expected: list[Face], cache: Store) -> Array:
    weights = file_fingerprint(crop_detector_weights())
    look = open_detector(Detector())

    def work(index: int, pixels: Array) -> Face:
        usual = expected[index]
        seen = close_look(pixels, look, usual.centre, usual.size, may_turn=False) or usual
        moved = max(abs(seen.first_eye - usual.first_eye), abs(seen.second_eye - usual.second_eye))
        return seen if moved > _DETECTOR_ERROR else usual

    def compute() -> tuple[Array]:
        return (np.array([face.eyes for face in map_pictures(work, crops.pictures, "Finding eyes", crops.contents)]),)

    key = crops.contents.geometry_key(crops.pictures), np.array([face.eyes for face in expected]), weights
    return cache.fetch("eyes", key, compute)[0]
