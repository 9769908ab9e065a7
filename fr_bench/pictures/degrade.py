"""Degrading a face in [0, 1], grey or in colour, in any frame. Lengths are in pixels of the 64x64 standard crop."""

from typing import Literal, get_args

import cv2
import numpy as np

from fr_bench.pictures.align import frame_eyes, frame_size, warp_by_eyes
from fr_bench.pictures.picture import STANDARD_EYES, STANDARD_SIZE, Frame
from fr_bench.support.arrays import Array, eight_bit

Occluder = Literal["glasses", "mask", "block"]
OCCLUDERS: tuple[Occluder, ...] = get_args(Occluder)


def occluded(face: Array, kind: Occluder, generator: np.random.Generator, frame: Frame | None = None) -> Array:
    """Dark glasses, a mask of any grey, or a square of any grey over 10% to 30% of the face."""
    if kind == "block":
        side = round(STANDARD_SIZE * generator.uniform(0.1, 0.3) ** 0.5)
        top, left = generator.integers(STANDARD_SIZE - side + 1, size=2)
        rows, columns = (top, top + side), (left, left + side)
    else:
        rows, columns = {"glasses": ((20, 32), (12, 52)), "mask": ((38, 64), (10, 54))}[kind]
    edges = np.array([rows, columns])
    if frame and frame.eyes:
        eye, standard_eye = (np.array(eyes[1::-1])[:, None] + 0.5 for eyes in (frame.eyes, STANDARD_EYES))
        edges = eye + (edges - standard_eye) * frame_size(frame) / STANDARD_SIZE
    else:
        edges = edges * np.array(face.shape[:2])[:, None] / STANDARD_SIZE
    face, region = face.copy(), (slice(*each) for each in np.rint(edges.clip(0)).astype(int))
    face[tuple(region)] = generator.uniform(0, 0.2 if kind == "glasses" else 1)
    return face


def misaligned(face: Array, error: float, generator: np.random.Generator, frame: Frame | None = None) -> Array:
    """As if each eye coordinate had been marked with a normal error of this deviation."""
    frame = frame or Frame(face.shape[1], face.shape[0])
    eyes = np.array(frame_eyes(frame)) + generator.normal(0, error * frame_size(frame) / STANDARD_SIZE, 4)
    return warp_by_eyes(face, tuple(eyes), frame).clip(0, 1)


def blurred(face: Array, sigma: float, frame: Frame | None = None) -> Array:
    return cv2.GaussianBlur(face, (0, 0), sigma * (frame_size(frame) if frame else len(face)) / STANDARD_SIZE)


def noisy(face: Array, levels: float, generator: np.random.Generator) -> Array:
    """The same in each channel, so that a face in colour gets the noise of its grey twin."""
    noise = generator.normal(0, levels / 255, face.shape[:2])
    return np.clip(face + (noise if face.ndim == 2 else noise[..., None]), 0, 1)


def compressed(face: Array, quality: int) -> Array:
    channels = (..., slice(None, None, -1 if face.ndim == 3 else 1))  # OpenCV's order is the reverse of ours
    pixels = eight_bit(face[channels])
    _, encoded = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, quality])
    return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_UNCHANGED))[channels] / 255
