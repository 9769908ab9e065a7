"""Small movements of a head in the standard crop, as warps of its picture."""

from functools import cache

import cv2
import numpy as np

from fr_bench.pictures.picture import STANDARD_EYES, STANDARD_SIZE
from fr_bench.support.arrays import Array

MOVEMENTS = 6
# The sign that each takes in a mirror.
MIRRORED = np.array([-1, 1, 1, -1, -1, 1])
# One standard deviation of each: in pixels of the standard crop, as a share of the size, and in radians.
SHIFT, SCALE, ROLL, YAW, PITCH = 1.0, 0.03, 0.03, 0.25, 0.15


def moved(faces: Array, amounts: Array) -> Array:
    """Each face (n, height, width) after its own `amounts` (n, MOVEMENTS), in standard deviations."""
    grid, fields = _fields(*faces.shape[1:])
    result = np.empty(faces.shape, dtype=np.float32)
    for index, (face, amount) in enumerate(zip(faces, amounts.astype(np.float32), strict=True)):
        columns, rows = grid + (amount @ fields).reshape(grid.shape)
        result[index] = cv2.remap(
            face.astype(np.float32), columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
        )
    return result


def from_centre(count: int) -> Array:
    """The centres of `count` equal steps across the crop, in pixels of the standard crop from its middle."""
    return ((np.arange(count) + 0.5) / count - 0.5) * STANDARD_SIZE


@cache
def _fields(height: int, width: int) -> tuple[Array, Array]:
    """Pixel coordinates (2, height, width), and one row a movement of what it adds to them."""
    x, y = np.meshgrid(from_centre(width), from_centre(height))
    eye_x, eye_y = np.array(STANDARD_EYES[:2]) - (STANDARD_SIZE - 1) / 2
    # The eyes stay put when the head turns, because the crop is aligned on them.
    depth, still = _depth(x, y) - _depth(eye_x, eye_y), np.zeros_like(x)
    fields = {
        "sideways": (still + SHIFT, still),
        "upwards": (still, still + SHIFT),
        "scale": (SCALE * x, SCALE * y),
        "roll": (-ROLL * y, ROLL * x),
        "yaw": (YAW * depth, still),
        "pitch": (still, PITCH * depth),
    }
    in_pixels = np.array(list(fields.values())) * np.array([width, height])[:, None, None] / STANDARD_SIZE
    return np.indices((height, width), dtype=np.float32)[::-1], in_pixels.reshape(MOVEMENTS, -1).astype(np.float32)


def _depth(x: Array, y: Array) -> Array:
    """A generic head: half an ellipsoid with a rounded rim, and a bump for the nose."""
    inside = 1 - (x / 26) ** 2 - ((y - 2) / 40) ** 2
    skull = 20 * np.sqrt(np.logaddexp(0, 20 * inside) / 20)
    return skull + 6.5 * np.exp(-0.5 * ((x / 4.3) ** 2 + ((y - 7) / 7) ** 2))
