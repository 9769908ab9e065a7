"""Where the eyes are in a set of ready-cropped faces, read from their mean face with no weights."""

from functools import cache

import cv2
import numpy as np

from fr_bench.pictures.align import resize
from fr_bench.support.arrays import Array

# A face as blobs, each with a mirror image: x and y from between the eyes, their deviations, and the darkness.
# Lengths are in eye distances.
_PARTS = {
    "eye": (0.51, -0.05, 0.28, 0.18, 0.79),
    "brow": (0.49, -0.3, 0.17, 0.07, 0.14),
    "nostril": (0.05, 0.7, 0.48, 0.14, 0.16),
    "mouth": (0.28, 1.07, 0.2, 0.11, 0.33),
    "bridge": (0.07, 0.12, 0.04, 0.31, -0.35),
    "cheek": (0.89, 0.23, 0.41, 0.75, -1.07),
    "side": (1.18, 0.12, 0.48, 1.79, 1.32),
    "forehead": (0.48, -0.94, 0.57, 0.6, -0.5),
}
# Faces are compared with so many pixels between the eyes, within this reach of them.
_APART = 12
_SIDEWAYS, _ABOVE, _BELOW = 11, 7, 18
# Eye distances to try, as shares of the crop's width.
_DISTANCES = np.geomspace(0.14, 0.66, 53)
_LEAST_LIKENESS = 0.5


def typical_eyes(mean_face: Array) -> tuple[float, float] | None:
    """The eyes' distance as a share of the width, and their level as a share of the height, if it shows a face."""
    face, (height, width) = (mean_face + mean_face[:, ::-1]).astype(np.float32), mean_face.shape
    best: tuple[float, tuple[float, float] | None] = _LEAST_LIKENESS, None
    for distance in _DISTANCES:
        columns = 2 * round(_APART / distance / 2)
        rows = max(1, round(columns * height / width))
        # A tight crop may lack the brows or the lips.
        detail = np.pad(_detail(resize(face, columns, rows)), [(_ABOVE, _BELOW), (_SIDEWAYS, _SIDEWAYS)])
        middle = detail[:, columns // 2 : columns // 2 + 2 * _SIDEWAYS]
        likeness = cv2.matchTemplate(middle, _template(), cv2.TM_CCORR_NORMED)[: 2 * rows // 3 + 1, 0]
        if likeness.max() > best[0]:
            best = likeness.max(), (_APART / columns, likeness.argmax() / rows)
    return best[1]


def _detail(face: Array) -> Array:
    return cv2.GaussianBlur(face, (0, 0), 0.6) - cv2.GaussianBlur(face, (0, 0), 3.5)


@cache
def _template() -> Array:
    reach = 2 * _APART
    y, x = (np.mgrid[-reach:reach, -reach:reach] + 0.5) / _APART
    parts = (
        -dark * np.exp(-0.5 * (((x - side * across) / wide) ** 2 + ((y - down) / high) ** 2))
        for across, down, wide, high, dark in _PARTS.values()
        for side in (-1, 1)
    )
    detail = _detail(np.sum(list(parts), axis=0).astype(np.float32))
    return detail[reach - _ABOVE : reach + _BELOW, reach - _SIDEWAYS : reach + _SIDEWAYS]
