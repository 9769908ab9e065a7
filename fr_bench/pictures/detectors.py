"""The pretrained face detectors, behind one call. Each sees a picture as it is given: at one scale, and upright."""

import threading
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from fr_bench.errors import MissingWeightsError
from fr_bench.pictures.align import to_grey
from fr_bench.pictures.picture import EYE_DISTANCE, Detector
from fr_bench.support.arrays import Array
from fr_bench.support.weights import DLIB_MODELS, hub_weights, local_weights, optional_library


class Sighting(NamedTuple):
    """Points are x + iy, in pixel indices."""

    centre: complex
    size: float  # by the detector's box, which holds even if the face lies on its side
    eyes: tuple[complex, complex]
    confidence: float


Look = Callable[[Array], list[Sighting]]

# Low, since whatever is sighted gets a closer look.
_YUNET_CONFIDENCE = 0.4
# The mean side of its box, as a share of the face's size.
_YUNET_BOX, _DLIB_BOX = 0.8, 0.8
# dlib's detector has no false alarms to speak of, and does not see turned faces.
_DLIB_CONFIDENCE = 1.0
# ArcFace's typical eyes, nose and corners of the mouth.
_LANDMARKS = np.array(
    [38.2946 + 51.6963j, 73.5318 + 51.5014j, 56.0252 + 71.7366j, 41.5493 + 92.3655j, 70.7299 + 92.2041j]
)


def detector_weights(detector: Detector) -> Path:
    if detector.name == "dlib":
        optional_library("dlib", "deep")
        return local_weights("shape_predictor_5_face_landmarks.dat", detector.folder, DLIB_MODELS)
    return hub_weights("opencv/face_detection_yunet", "face_detection_yunet_2023mar.onnx", detector.folder)


def open_detector(detector: Detector) -> Look:
    """Threads may call it side by side."""
    weights, own = detector_weights(detector), threading.local()

    def look(pixels: Array) -> list[Sighting]:
        try:
            if not hasattr(own, "look"):
                own.look = _yunet(weights) if detector.name == "yunet" else _dlib(weights)
            return own.look(pixels)
        except (cv2.error, RuntimeError) as error:
            raise MissingWeightsError(f"{weights} is not a {detector.name} model. Download it again.") from error

    return look


def fitted_eyes(landmarks: Array) -> tuple[complex, complex]:
    """The eyes of a typical face that is moved onto all five landmarks. Two alone draw together as a head turns."""
    found, typical = landmarks - landmarks.mean(), _LANDMARKS - _LANDMARKS.mean()
    first, second = landmarks.mean() + typical[:2] * np.vdot(found, found) / np.vdot(found, typical)
    return first, second


def _yunet(weights: Path) -> Look:
    model, no_config = np.frombuffer(weights.read_bytes(), np.uint8), np.empty(0, np.uint8)
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)  # OpenCV 5 warns of its own default target

    @lru_cache(maxsize=8)  # a change of shape costs more than a small picture does
    def network(width: int, height: int) -> cv2.FaceDetectorYN:
        return cv2.FaceDetectorYN.create("onnx", model, no_config, (width, height), _YUNET_CONFIDENCE)

    def look(pixels: Array) -> list[Sighting]:
        colours = cv2.cvtColor(pixels, cv2.COLOR_GRAY2BGR if pixels.ndim == 2 else cv2.COLOR_RGB2BGR)
        rows = network(*pixels.shape[1::-1]).detect(colours)[1]
        sightings = []
        for row in np.empty(0) if rows is None else rows[np.isfinite(rows).all(axis=1)].astype(float):
            corner, extent, *landmarks = row[:14].view(complex)
            size = (extent.real + extent.imag) / 2 / _YUNET_BOX
            sightings.append(Sighting(corner + extent / 2, size, fitted_eyes(np.array(landmarks)), row[14]))
        return [each for each in sightings if abs(each.eyes[1] - each.eyes[0]) > EYE_DISTANCE * each.size / 10 > 0]

    return look


def _dlib(weights: Path) -> Look:
    dlib = optional_library("dlib", "deep")
    find_boxes, find_landmarks = dlib.get_frontal_face_detector(), dlib.shape_predictor(str(weights))

    def look(pixels: Array) -> list[Sighting]:
        grey, sightings = np.ascontiguousarray(to_grey(pixels)), []
        for box in find_boxes(grey, 1):
            # The first four of the five landmarks are the corners of the two eyes.
            corners = [complex(point.x, point.y) for point in find_landmarks(grey, box).parts()]
            eyes, centre = (sum(corners[2:4]) / 2, sum(corners[:2]) / 2), complex(box.center().x, box.center().y)
            sightings.append(Sighting(centre, box.width() / _DLIB_BOX, eyes, _DLIB_CONFIDENCE))
        return sightings

    return look
