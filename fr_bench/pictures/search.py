"""Searching one picture for faces of any size, from coarse to fine, with a close look at whatever is sighted."""

import math
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from fr_bench.pictures.align import resize, warp_by_eyes
from fr_bench.pictures.detectors import Look
from fr_bench.pictures.picture import EYE_DISTANCE, Choice, Four, Frame
from fr_bench.support.arrays import Array

# The picture's longer side in the first pass, the growth from pass to pass, and the most that is searched whole.
FIRST_SIDE, GROWTH, LONGEST_SIDE = 96, 2.5, 4096
# Faces under 20 pixels are sighted only in a picture of twice the size. Beside a face of `SMALL` they are passed over.
ZOOM, SMALL = 2, 24
# Up to this side, a pass that finds nothing is tried on the turned picture too.
TURNED_SIDE = 640
TILE, OVERLAP, MARGIN = 704, 64, 16
# Beyond the picture. A repeated edge would hide a face that fills it.
GREY = 110
# A close look is at a square patch, in which the face has a size that suits the detector.
PATCH, PATCH_FACE = 128, 64
# Confidences after a close look: enough if there is nothing better; enough to narrow the search; a whole, clear face.
LIKELY, SURE, CLEAR = 0.7, 0.82, 0.91
# A face counts as turned if it then has this confidence, and has gained this much.
TURNED, TURN_GAIN = 0.88, 0.02


class Face(NamedTuple):
    """Points are x + iy in the picture as it lies. `turns` quarter turns anticlockwise set the face upright."""

    first_eye: complex
    second_eye: complex
    confidence: float
    turns: int = 0

    @property
    def eyes(self) -> Four:
        first, second = np.round([self.first_eye, self.second_eye], 2).tolist()
        return first.real, first.imag, second.real, second.imag

    @property
    def size(self) -> float:
        return abs(self.second_eye - self.first_eye) / EYE_DISTANCE

    @property
    def doubt(self) -> float:
        """One for a clear face. A half-hidden one, or a false alarm, must be so many times as central or large."""
        return max(1, (1 - self.confidence) / (1 - CLEAR))

    @property
    def centre(self) -> complex:
        return (self.first_eye + self.second_eye) / 2 + 0.25j * (self.second_eye - self.first_eye)


def find_faces(pixels: Array, look: Look, choice: Choice) -> list[Face]:
    """The chosen face first, then the others that were met. Parts that cannot hold a better one are not searched."""
    middle, side = _middle(pixels), max(pixels.shape[:2])
    faces: list[Face] = []

    def cost(face: Face) -> float:
        """Of two that are about as central, the larger wins."""
        return face.doubt * (abs(face.centre - middle) / face.size**0.2 if choice == "central" else 1 / face.size)

    def sure() -> list[Face]:
        return [face for face in faces if face.confidence >= SURE]

    def search(scale: float, reach: float, turns: int) -> None:
        for centre, size in _sightings(pixels, look, middle, reach, scale, turns):
            is_known = any(abs(centre - face.centre) < face.size / 3 for face in sure())
            if not is_known and (face := close_look(pixels, look, centre, size)):
                twins = [each for each in faces if abs(each.centre - face.centre) < min(each.size, face.size) / 3]
                faces[:] = [each for each in faces if each not in twins]
                faces.append(max([face, *twins], key=lambda each: each.confidence))

    for scale in _scales(side):
        reach = math.inf
        if best := min(sure(), key=cost, default=None):
            weight, distance = best.size / best.doubt, abs(best.centre - middle) * best.doubt
            is_unrivalled = distance < best.size / 2 if choice == "central" else weight * scale > 2 * GROWTH * SMALL
            if is_unrivalled or (scale > 1 and weight > SMALL):
                break
            reach = distance + best.size if choice == "central" else reach
        for turns in range(4 if side * scale <= TURNED_SIDE else 1):
            if not (turns and sure()):
                search(scale, reach, turns)
    # Small faces from a camera that is mounted on its side. It is dear, so it comes last.
    for turns in (1, 3) if TURNED_SIDE < side <= LONGEST_SIDE else ():
        if not faces:
            search(1, math.inf, turns)
    return sorted(sure(), key=cost) or sorted(faces, key=lambda face: -face.confidence)[:1]


def close_look(pixels: Array, look: Look, centre: complex, size: float, may_turn: bool = True) -> Face | None:
    """The face that is thought to be there, if it is. The detector sees it at the size where its points are best."""
    middle, step = (PATCH - 1) / 2 * (1 + 1j), size / PATCH_FACE
    line = centre.real, centre.imag, centre.real + step, centre.imag
    patch = warp_by_eyes(
        pixels, line, Frame(PATCH, PATCH, (middle.real, middle.imag, middle.real + 1, middle.imag)), GREY
    )

    def seen(turns: int, way: int = 1) -> Face:
        sightings = look(_turned(patch, turns)[:, ::way])
        near = [each for each in sightings if abs(each.centre - middle) < PATCH_FACE / 3]
        if not near:
            return Face(centre, centre, 0)
        best = max(near, key=lambda each: each.confidence)
        offsets = [complex(way * (eye - middle).real, (eye - middle).imag) for eye in best.eyes[::way]]
        first, second = (centre + offset * 1j**turns * step for offset in offsets)
        return Face(first, second, best.confidence, turns)

    face = seen(0)
    if may_turn and face.confidence < CLEAR:
        turned = max(map(seen, (1, 2, 3)), key=lambda each: each.confidence)
        face = turned if turned.confidence >= max(TURNED, face.confidence + TURN_GAIN) else face
    is_inside = 0 <= face.centre.real < pixels.shape[1] and 0 <= face.centre.imag < pixels.shape[0]
    if face.confidence < LIKELY or not is_inside:
        return None
    # The detector's points lean to one side, and in a mirror to the other.
    if (twin := seen(face.turns, -1)).confidence < LIKELY:
        return face
    return Face((face.first_eye + twin.first_eye) / 2, (face.second_eye + twin.second_eye) / 2, *face[2:])


def _scales(side: int) -> Iterator[float]:
    scale, whole = FIRST_SIDE / side, min(1, LONGEST_SIDE / side)
    yield scale
    while (scale := scale * GROWTH) < 0.6 * whole:
        yield scale
    if side > FIRST_SIDE:
        yield whole
    if FIRST_SIDE / ZOOM < side <= LONGEST_SIDE:
        yield ZOOM


def _sightings(
    pixels: Array, look: Look, middle: complex, reach: float, scale: float, turns: int
) -> Iterator[tuple[complex, float]]:
    """The centre and size of whatever may be a face within `reach` of the middle, the likeliest of each tile first."""
    left, top = (int(max(0, each - reach)) for each in (middle.real, middle.imag))
    part = pixels[top : pixels.shape[0] - top, left : pixels.shape[1] - left]
    width, height = (max(1, round(length * scale)) for length in part.shape[1::-1])
    scaled = (
        resize(part, width, height) if scale < 1 else cv2.resize(part, (width, height), interpolation=cv2.INTER_CUBIC)
    )
    for (row, tile_height), (column, tile_width) in product(_tiles(height), _tiles(width)):
        tile = np.full((tile_height, tile_width, *pixels.shape[2:]), GREY, np.uint8)
        shown = scaled[max(0, row) : row + tile_height, max(0, column) : column + tile_width]
        tile[max(0, -row) :, max(0, -column) :][: shown.shape[0], : shown.shape[1]] = shown
        turned = _turned(tile, turns)
        for sighting in look(turned):
            place = complex(column, row) + _middle(tile) + (sighting.centre - _middle(turned)) * 1j**turns
            yield middle + (place - _middle(scaled)) / scale, sighting.size / scale


def _tiles(length: int) -> list[tuple[int, int]]:
    """The start and length of each. They reach past the picture, since a face that fills it is otherwise not seen."""
    span = length + 2 * MARGIN - OVERLAP
    count = max(1, math.ceil(span / (TILE - OVERLAP)))
    step = 32 * math.ceil(span / count / 32)
    return [(index * step - MARGIN, step + OVERLAP) for index in range(count)]


def _middle(pixels: Array) -> complex:
    return complex(pixels.shape[1] - 1, pixels.shape[0] - 1) / 2


def _turned(pixels: Array, turns: int) -> Array:
    return np.ascontiguousarray(np.rot90(pixels, turns))
