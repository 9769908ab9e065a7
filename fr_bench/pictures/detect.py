"""Finding the eyes in uncropped photographs."""

import math
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

import cv2
import numpy as np

from fr_bench.arrays import Array
from fr_bench.errors import MissingWeightsError
from fr_bench.fingerprint import file_fingerprint
from fr_bench.pictures.align import resize, to_grey
from fr_bench.pictures.contents import Contents
from fr_bench.pictures.load import map_pictures
from fr_bench.pictures.picture import Picture
from fr_bench.reuse import reuse
from fr_bench.settings import Location
from fr_bench.weights import DLIB_MODELS, hub_weights, local_weights, optional_library

Detector = Literal["yunet", "dlib"]
# From a square picture of `CANVAS` pixels to one row of eye points for each face in it.
FindEyes = Callable[[Array], Array]

CANVAS = 640
# The picture's longer side on the canvas. The second try suits a face that fills its picture.
TRIED_SIDES = (640, 256)
YUNET_CONFIDENCE = 0.7


def detect_eyes(pictures: Sequence[Picture], detector: Detector, folder: Location | None) -> tuple[Array, Array]:
    """For each picture, the eyes of the face nearest its centre (NaN if none), and the number of faces."""
    if detector == "yunet":
        weights = hub_weights("opencv/face_detection_yunet", "face_detection_yunet_2023mar.onnx", folder)
    else:
        weights = local_weights("shape_predictor_5_face_landmarks.dat", folder, DLIB_MODELS)
    contents, per_thread = Contents(pictures), threading.local()

    def work(_: int, pixels: Array) -> tuple[Array, int]:
        if not hasattr(per_thread, "find_eyes"):
            per_thread.find_eyes = _load(detector, weights)
        return central_face(pixels, per_thread.find_eyes)

    def compute() -> tuple[Array, Array]:
        eyes, counts = zip(*map_pictures(work, pictures, "Finding faces", contents), strict=True)
        return np.array(eyes), np.array(counts)

    return reuse("eyes", (contents.geometry_key(pictures), detector, file_fingerprint(weights)), compute)


def central_face(pixels: Array, find_eyes: FindEyes) -> tuple[Array, int]:
    size = np.array(pixels.shape[1::-1])
    for side in TRIED_SIDES:
        width, height = np.maximum(1, np.rint(size * side / size.max())).astype(int).tolist()
        left, top = (CANVAS - width) // 2, (CANVAS - height) // 2
        canvas = np.zeros((CANVAS, CANVAS, *pixels.shape[2:]), dtype=np.uint8)
        canvas[top : top + height, left : left + width] = resize(pixels, width, height)
        eyes = (find_eyes(canvas).reshape(-1, 2, 2) - (left, top) + 0.5) * size / (width, height) - 0.5
        eyes = eyes[((eyes >= 0) & (eyes < size)).all(axis=(1, 2))]
        if len(eyes):
            nearest = np.linalg.norm(eyes.mean(axis=1) - size / 2, axis=1).argmin()
            return eyes[nearest].ravel().round(2), len(eyes)
    return np.full(4, math.nan), 0


def _load(detector: Detector, weights: Path) -> FindEyes:
    try:
        return _yunet(weights) if detector == "yunet" else _dlib(weights)
    except (cv2.error, RuntimeError) as error:
        raise MissingWeightsError(f"{weights} is not a {detector} model. Download it again.") from error


def _yunet(weights: Path) -> FindEyes:
    model, no_config = np.frombuffer(weights.read_bytes(), np.uint8), np.empty(0, np.uint8)
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)  # OpenCV 5 warns of its own default target
    network = cv2.FaceDetectorYN.create("onnx", model, no_config, (CANVAS, CANVAS), YUNET_CONFIDENCE)

    def find_eyes(canvas: Array) -> Array:
        faces = network.detect(cv2.cvtColor(canvas, cv2.COLOR_GRAY2BGR if canvas.ndim == 2 else cv2.COLOR_RGB2BGR))[1]
        return np.empty((0, 4)) if faces is None else faces[:, 4:8].astype(float)

    return find_eyes


def _dlib(weights: Path) -> FindEyes:
    dlib = optional_library("dlib", "deep")
    find_faces, landmarks = dlib.get_frontal_face_detector(), dlib.shape_predictor(str(weights))

    def find_eyes(canvas: Array) -> Array:
        grey = to_grey(canvas)
        # The first four of the five landmarks are the corners of the two eyes.
        corners = [[(p.x, p.y) for p in landmarks(grey, face).parts()][:4] for face in find_faces(grey)]
        return np.reshape(corners, (-1, 2, 2, 2)).mean(axis=2)[:, ::-1]

    return find_eyes
