"""Random poor views of an 8-bit RGB face in a network's frame. Sizes are those of the standard crop."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from fr_bench.methods.adapted.covers import covered
from fr_bench.pictures.align import cut_face, frame_eyes, frame_size, resize, to_grey, warp_by_eyes
from fr_bench.pictures.degrade import compressed, noisy
from fr_bench.pictures.picture import EYE_DISTANCE, STANDARD_SIZE, Frame
from fr_bench.support.arrays import Array, eight_bit

GREY_SHARE = 0.06
# The deviation of any eye point, in eye distances. In a small picture, a detector adds these many of its pixels.
EYE_ERROR, DETECTOR_ERRORS = 0.015, (0.15, 0.6)


@dataclass(frozen=True)
class Damage:
    """A face is perhaps covered and mirrored, is lit anew, and is then photographed small or else shrunk."""

    covered_share: float
    camera_share: float
    camera_sizes: tuple[int, int]
    shrunk_sizes: tuple[int, int]

    def __call__(self, face: Array, frame: Frame, generator: np.random.Generator) -> Array:
        face = covered(face, frame, generator) if generator.random() < self.covered_share else face
        face = _relit(cv2.flip(face, 1) if generator.random() < 0.5 else face, generator)
        if generator.random() < self.camera_share:
            return _photographed(face, frame, _any_of(self.camera_sizes, generator), generator)
        errors = generator.normal(0, EYE_ERROR * EYE_DISTANCE * frame_size(frame), 4)
        return shrunk(face, frame, round(_any_of(self.shrunk_sizes, generator)), errors)


def shrunk(face: Array, frame: Frame, size: int, eye_errors: Array | float = 0) -> Array:
    """Aligned while it was large, then shrunk, and enlarged as a network's probes are."""
    eyes = tuple(np.add(frame_eyes(frame), eye_errors))
    if size > STANDARD_SIZE:
        return warp_by_eyes(face, eyes, frame)
    crop = resize(warp_by_eyes(face, eyes, Frame()), size, size)
    return cut_face(resize(crop, STANDARD_SIZE, STANDARD_SIZE), None, (0, 0, STANDARD_SIZE, STANDARD_SIZE), frame)


def _any_of(sizes: tuple[int, int], generator: np.random.Generator) -> float:
    return math.exp(generator.uniform(*np.log(sizes)))


def _relit(face: Array, generator: np.random.Generator) -> Array:
    gains = np.exp(generator.normal(0, 0.1) + generator.normal(0, 0.03, 3))
    levels = np.linspace(0, 1, 256)[:, None, None] ** math.exp(generator.normal(0, 0.14)) * gains
    face = cv2.LUT(face, eight_bit(levels))
    return cv2.cvtColor(to_grey(face), cv2.COLOR_GRAY2RGB) if generator.random() < GREY_SHARE else face


def _photographed(face: Array, frame: Frame, size: float, generator: np.random.Generator) -> Array:
    """Through a poor lens, sensor and JPEG, and aligned only then."""
    sides = np.array([frame.width, frame.height])
    small_sides = np.ceil(sides * size / frame_size(frame)).astype(int)
    blurred = cv2.GaussianBlur(face, (0, 0), generator.uniform(0.01, 0.5) * frame_size(frame) / size)
    picture = noisy(resize(blurred, *small_sides.tolist()) / 255, generator.uniform(0, 6), generator)
    picture = eight_bit(compressed(picture, int(generator.integers(40, 100))))
    eyes = (np.array(frame_eyes(frame)) + 0.5) * np.tile(small_sides / sides, 2) - 0.5
    error = math.hypot(EYE_ERROR * EYE_DISTANCE * size, generator.uniform(*DETECTOR_ERRORS))
    return warp_by_eyes(picture, tuple(eyes + generator.normal(0, error, 4)), frame)
