"""Faces stored in a MATLAB file, as the rows of a matrix or as a stack of pictures."""

from functools import lru_cache
from typing import Literal

import cv2
import numpy as np

from fr_bench.errors import DataError
from fr_bench.pictures.matlab_file import read_variables
from fr_bench.support.arrays import Array
from fr_bench.support.named_arrays import listed, usual_or_only

# How a face was flattened: MATLAB goes column by column, and NumPy row by row.
Order = Literal["columns", "rows"]

_FACES = ("fea", "x", "image", "face", "img", "data", "feature")
_LABELS = ("gnd", "y", "label", "target", "person", "subject", "identity", "classe", "class", "id", "name")


def read_matrix(content: bytes) -> tuple[Array, list[str]]:
    """8-bit faces along the first axis, flat or as pictures, and their labels."""
    # Without the id, the cache would compare two copies of the file byte by byte for every face.
    return _parse(id(content), content)


def face_address(row: int, height: int, width: int, order: Order) -> str:
    return f"{row}:{height}x{width}" + (":rows" if order == "rows" else "")


def matrix_face(content: bytes, address: str) -> Array:
    faces, _ = read_matrix(content)
    try:
        row, height, width = map(int, address.removesuffix(":rows").replace("x", ":").split(":"))
        order: Order = "rows" if address.endswith(":rows") else "columns"
        return np.ascontiguousarray(faces[row] if faces.ndim > 2 else _unflattened(faces[row], height, width, order))
    except (ValueError, IndexError) as error:
        raise DataError(f"its {len(faces)} faces of {faces[0].size} pixels include no face {address}") from error


def likely_order(faces: Array, height: int, width: int) -> Order:
    """MATLAB's, unless that clearly scrambles the mean face or lays it on its side."""
    mean = faces.mean(axis=0)
    by_columns, by_rows = _unflattened(mean, height, width, "columns"), _unflattened(mean, height, width, "rows")
    if min(height, width) < 2:
        return "columns"
    if height == width:
        return "rows" if 1.75 * _asymmetry(by_rows) < _asymmetry(by_columns) else "columns"
    return "rows" if 1.5 * _roughness(by_rows, 0) < _roughness(by_columns, 1) else "columns"


@lru_cache(maxsize=1)
def _parse(_: int, content: bytes) -> tuple[Array, list[str]]:
    variables = read_variables(content)
    arrays = {name: array.squeeze() for name, array in variables.items() if array.size}
    lists = {name: labels for name, array in arrays.items() if (labels := _as_labels(array)) is not None}
    stacks = [name for name, array in arrays.items() if name not in lists and 2 <= array.ndim <= 4]
    faces_name = usual_or_only((name for name in stacks if arrays[name].dtype.kind != "U"), _FACES)
    fitting = [name for name in lists if faces_name and len(lists[name]) in arrays[faces_name].shape]
    labels_name = usual_or_only(fitting or lists, _LABELS)
    if not (faces_name and labels_name):
        raise DataError(
            f"it needs the variables fea and gnd, and has {listed(variables)}. The first must be a matrix or a stack "
            "of faces of one size, and the second their people, as numbers, characters or a cell array"
        )

    faces, labels = arrays[faces_name], lists[labels_name]
    axes = [axis for axis in (0, -1) if faces.shape[axis] == len(labels)]
    if not axes:
        raise DataError(f"{labels_name} has {len(labels)} labels, which do not fit {listed({faces_name: faces})}")
    for name in (faces_name, labels_name):
        if arrays[name].dtype.kind != "U" and (np.iscomplexobj(arrays[name]) or not np.isfinite(arrays[name]).all()):
            raise DataError(f"{name} holds values that are not finite real numbers")
    faces = _eight_bit(faces)
    # One face differs from the next more than a pixel does from its neighbour.
    axis = max(axes, key=lambda axis: _roughness(faces, axis)) if axes[1:] else axes[0]
    people = [label if isinstance(label, str) else f"{label:.15g}" for label in labels.tolist()]
    return _channels_last(np.moveaxis(faces, axis, 0), faces_name), people


def _as_labels(array: Array) -> Array | None:
    """From a vector, or from a matrix that marks each face's person with a one."""
    if array.ndim == 1:
        return array
    if array.ndim != 2 or array.dtype.kind == "U" or np.count_nonzero(array) != max(array.shape):
        return None
    marks = array if len(array) == max(array.shape) else array.T
    return marks.argmax(axis=1) + 1 if (marks.max(axis=1) == 1).all() else None


def _channels_last(faces: Array, name: str) -> Array:
    if faces.ndim < 4 or faces.shape[3] == 3:
        return faces
    if faces.shape[1] != 3:
        raise DataError(f"{name} has four axes, and none holds the three colours")
    return np.moveaxis(faces, 1, 3)


def _eight_bit(faces: Array) -> Array:
    low, high = min(0.0, float(faces.min())), float(faces.max())
    if low == 0 and 1 < high <= 255:
        return np.rint(faces).astype(np.uint8)
    return np.rint((faces - low) * (255 / (high - low or 1))).astype(np.uint8)


def _unflattened(face: Array, height: int, width: int, order: Order) -> Array:
    return face.reshape(height, width) if order == "rows" else face.reshape(width, height).T


def _roughness(values: Array, axis: int) -> float:
    return float(np.abs(np.diff(values.astype(np.float32), axis=axis)).mean())


def _asymmetry(face: Array) -> float:
    """Of its level edges, such as brows and lips, which a light from one side hardly changes."""
    edges = np.diff(cv2.resize(face, (16, 16), interpolation=cv2.INTER_AREA), axis=0)
    return float(np.abs(edges - edges[:, ::-1]).sum() / (np.abs(edges).sum() or 1))
