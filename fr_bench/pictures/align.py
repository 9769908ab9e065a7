"""Cutting a face out of a picture. Every route smooths when it shrinks."""

import math

import cv2
import numpy as np
from PIL import Image

from fr_bench.errors import DataError
from fr_bench.pictures.picture import EYE_DISTANCE, STANDARD_EYES, STANDARD_SIZE, Filter, Four, Frame
from fr_bench.support.arrays import Array


def cut_face(pixels: Array, eyes: Four | None, box: Four | None, frame: Frame, turns: int = 0) -> Array:
    """The face in `frame`, from grey or RGB pixels."""
    if eyes is not None:
        face = warp_by_eyes(pixels, _checked_eyes(in_order(eyes, turns), pixels), frame)
    elif box is not None and frame.eyes is not None:
        face = warp_by_eyes(pixels, _standard_eyes_in(box), frame)
    else:
        face = resize(pixels if box is None else _crop(pixels, box), frame.width, frame.height, frame.filter)
    return np.repeat(face[..., None], 3, axis=2) if frame.colour and face.ndim == 2 else face


def to_grey(pixels: Array) -> Array:
    return pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)


def resize(pixels: Array, width: int, height: int, filter: Filter = "area") -> Array:
    """Pillow's filters widen as they shrink, as MATLAB's do. OpenCV's bicubic would alias."""
    rows, columns = pixels.shape[:2]
    if filter == "area" and rows >= height and columns >= width:
        return cv2.resize(pixels, (width, height), interpolation=cv2.INTER_AREA)
    if pixels.ndim == 3 and pixels.dtype != np.uint8:  # Pillow has no such mode
        return np.dstack([resize(channel, width, height, filter) for channel in np.moveaxis(pixels, 2, 0)])
    resampling = Image.Resampling["BICUBIC" if filter == "area" else filter.upper()]
    return np.asarray(Image.fromarray(pixels).resize((width, height), resampling))


def frame_eyes(frame: Frame) -> Four:
    return frame.eyes or _standard_eyes_in((0, 0, frame.width, frame.height))


def frame_size(frame: Frame) -> float:
    """The size of the face in it."""
    eyes = frame_eyes(frame)
    return math.dist(eyes[:2], eyes[2:]) / EYE_DISTANCE


def warp_by_eyes(pixels: Array, eyes: Four, frame: Frame, fill: int | None = None) -> Array:
    """The similarity transform that puts `eyes` on the frame's. Beyond the picture is `fill`, or else its edge."""
    matrix = _similarity(eyes, frame_eyes(frame))
    shrink = 1 / math.hypot(matrix[0, 0], matrix[0, 1])
    if shrink > 1:
        pixels, matrix = _smoothed(pixels, matrix, frame, shrink)
    interpolation = cv2.INTER_LINEAR if shrink > 1 else cv2.INTER_CUBIC
    size, border = (frame.width, frame.height), cv2.BORDER_REPLICATE if fill is None else cv2.BORDER_CONSTANT
    return cv2.warpAffine(pixels, matrix, size, flags=interpolation, borderMode=border, borderValue=[fill or 0] * 3)


def _smoothed(pixels: Array, matrix: Array, frame: Frame, shrink: float) -> tuple[Array, Array]:
    """Blur only the part that the frame covers, and move the transform to that part."""
    sigma = (shrink - 1) / 2  # scikit-image's rule
    corners = np.array([[0, 0, 1], [frame.width, 0, 1], [0, frame.height, 1], [frame.width, frame.height, 1]])
    covered = corners @ cv2.invertAffineTransform(matrix).T
    limit = np.array(pixels.shape[1::-1])
    start = np.clip(covered.min(axis=0) - 4 * sigma - 2, 0, limit - 1).astype(int)
    stop = np.clip(covered.max(axis=0) + 4 * sigma + 3, start + 1, limit).astype(int)
    moved = matrix.copy()
    moved[:, 2] += matrix[:, :2] @ start
    return cv2.GaussianBlur(pixels[start[1] : stop[1], start[0] : stop[0]], (0, 0), sigma), moved


def _similarity(eyes: Four, wanted: Four) -> Array:
    first, second = complex(*eyes[:2]), complex(*eyes[2:])
    turn = (complex(*wanted[2:]) - complex(*wanted[:2])) / (second - first)
    shift = complex(*wanted[:2]) - turn * first
    return np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])


def in_order(eyes: Four, turns: int = 0) -> Four:
    """Databases disagree on which eye is "left": order the eyes by their x in the upright picture."""
    first, second = sorted([eyes[:2], eyes[2:]], key=lambda eye: (complex(*eye) * (-1j) ** turns).real)
    return (*first, *second)


def _checked_eyes(eyes: Four, pixels: Array) -> Four:
    first, second = eyes[:2], eyes[2:]
    if math.dist(first, second) < 1:
        raise DataError(f"its eye points {first} and {second} coincide; give them in pixels")
    height, width = pixels.shape[:2]
    if not any(-1 <= x <= width and -1 <= y <= height for x, y in (first, second)):
        raise DataError(f"its eye points {first} and {second} lie outside its {width}x{height} pixels")
    return eyes


def _standard_eyes_in(box: Four) -> Four:
    left, top, right, bottom = box
    x1, y1, x2, y2 = ((each + 0.5) / STANDARD_SIZE for each in STANDARD_EYES)
    width, height = right - left, bottom - top
    return (
        left + x1 * width - 0.5,
        top + y1 * height - 0.5,
        left + x2 * width - 0.5,
        top + y2 * height - 0.5,
    )


def _crop(pixels: Array, box: Four) -> Array:
    left, top, right, bottom = (max(0, round(edge)) for edge in box)
    crop = pixels[top:bottom, left:right]
    if 2 * crop.shape[0] * crop.shape[1] <= abs((box[2] - box[0]) * (box[3] - box[1])) or crop.size == 0:
        raise DataError(f"its face box {box} does not fit its {pixels.shape[1]}x{pixels.shape[0]} pixels")
    return crop
