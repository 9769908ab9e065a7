"""New people, made from the few at hand, so that a network cannot learn them all by heart."""

import cv2
import numpy as np

from fr_bench.support.arrays import Array

# The deviation of the bending, as a share of the width.
BEND = 0.018


def blends(faces: Array, count: int, generator: np.random.Generator) -> Array:
    """Each takes some parts from one aligned face and the rest from another, and is bent. Both sides are alike."""
    height, width = faces.shape[1:3]
    rows, columns = np.indices((height, width), np.float32)

    def field(cells: int, mirrored: int) -> Array:
        """Smooth noise of about unit deviation, which a mirror multiplies by `mirrored`."""
        noise = generator.standard_normal((cells, cells), np.float32)
        return cv2.resize((noise + mirrored * noise[:, ::-1]) * 0.7, (width, height), interpolation=cv2.INTER_CUBIC)

    def blend(first: int, second: int) -> Array:
        share = 1 / (1 + np.exp(-2.5 * field(4, 1)))
        face = cv2.blendLinear(faces[first], cv2.flip(faces[second], 1), share, 1 - share)
        places = columns + BEND * width * field(5, -1), rows + BEND * width * field(5, 1)
        return cv2.remap(face, *places, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    return np.stack([blend(*pair) for pair in generator.integers(len(faces), size=(count, 2))])
