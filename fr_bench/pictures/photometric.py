"""Lighting normalisation. Each picture is treated alone, so nothing passes from one to another."""

from typing import Literal

import cv2
import numpy as np

from fr_bench.numerics.vectors import flatten, unit
from fr_bench.support.arrays import Array, eight_bit

Photometric = Literal["standard", "unit", "none", "histeq", "tan_triggs"]


def normalise(faces: Array, kind: str) -> Array:
    """Faces in [0, 1], grey or in colour. Equalisation and Tan-Triggs are standardised afterwards."""
    if kind == "none":
        return faces
    if kind == "unit":
        return unit(flatten(faces)).reshape(faces.shape)
    if kind == "histeq":
        rows = flatten(eight_bit(faces))
        faces = np.stack([cv2.equalizeHist(row) for row in rows]).reshape(faces.shape) / 255
    elif kind == "tan_triggs":
        faces = tan_triggs(faces)
    return standardise(faces)


def standardise(faces: Array) -> Array:
    """Zero mean and unit length. A flat picture becomes zero, not its own rounding error enlarged."""
    rows = flatten(faces)
    rows = rows - rows[:, :1]
    rows -= rows.mean(axis=1, keepdims=True)
    return unit(rows).reshape(faces.shape)


def tan_triggs(faces: Array, gamma: float = 0.2, alpha: float = 0.1, tau: float = 10.0) -> Array:
    """Gamma, a difference of Gaussians (1 and 2 pixels) and contrast equalisation (Tan and Triggs, 2010)."""
    lifted = faces**gamma
    lifted -= lifted[:, :1, :1].copy()
    bands = np.stack([cv2.GaussianBlur(face, (0, 0), 1) - cv2.GaussianBlur(face, (0, 0), 2) for face in lifted])
    for ceiling in (np.inf, tau):
        scale = (np.minimum(np.abs(bands), ceiling) ** alpha).mean(axis=(1, 2), keepdims=True) ** (1 / alpha)
        bands /= np.where(scale > 0, scale, 1)
    return tau * np.tanh(bands / tau)
