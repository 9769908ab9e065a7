"""Telling a sharp face from one that was enlarged, by its pixels alone."""

import cv2
import numpy as np

from fr_bench.pictures.align import frame_eyes, to_grey, warp_by_eyes
from fr_bench.pictures.picture import Frame
from fr_bench.support.arrays import Array

# Three blurs, in pixels of the standard crop, part its fine detail from its coarse.
BLURS = (0.6, 1.2, 2.4)
# Their ratio in a face of about 8 pixels, and in one of about 48.
BLURRED, SHARP = 0.32, 0.6
_MIDDLE = np.s_[8:-4, 10:-10]


def sharpness(face: Array, frame: Frame) -> float:
    """From 0 to 1."""
    crop = warp_by_eyes(to_grey(face).astype(np.float32), frame_eyes(frame), Frame())
    fine, coarse = np.diff([cv2.GaussianBlur(crop, (0, 0), blur)[_MIDDLE] for blur in BLURS], axis=0).std(axis=(1, 2))
    return float(np.interp(fine / max(coarse, 1e-6), (BLURRED, SHARP), (0, 1)))
