import numpy as np
import pytest
from helpers import demo_pixels
from PIL import Image
from scipy.io import savemat
from scipy.sparse import csc_array

from fr_bench.datasets.mat import MatFile
from fr_bench.errors import DataError
from fr_bench.pictures.align import to_grey
from fr_bench.pictures.sources import pixels_of, read_bytes


def shrunk(height, width, first=0):
    faces = demo_pixels()[first : first + 16, :2].reshape(32, 112, 92)
    return np.stack([Image.fromarray(face).resize((width, height)) for face in faces])


def cells(values):
    array = np.empty((len(values), 1), object)
    for row, value in enumerate(values):
        array[row, 0] = value
    return array


def read(stored, **settings):
    savemat("faces.mat", stored)
    pictures = MatFile(root="faces.mat", **settings).everything()
    content = read_bytes("faces.mat")
    return np.stack([to_grey(pixels_of(picture, content)) for picture in pictures]), [p.person for p in pictures]


# As many faces as each has rows and columns, so that no shape tells the axes apart.
FACES = shrunk(32, 32)
FLAT, NUMBERS = FACES.transpose(0, 2, 1).reshape(32, -1), np.repeat(np.arange(1, 9), 4)
NAMES = np.repeat(["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Zoë"], 4).tolist()
COLOUR = np.stack([FACES] * 3, axis=-1)
STORED = {
    "X and y": {"X": FLAT, "y": NUMBERS},
    "data and labels": {"Data": FLAT.T, "Labels": NUMBERS[:, None], "height": 32, "order": np.arange(32)},
    "any two names": {"pixels": FLAT, "who": NUMBERS, "title": "My faces"},
    "by rows": {"data": FACES.reshape(32, -1), "target": NUMBERS},
    "scikit-learn's": {"data": FACES.reshape(32, -1), "images": FACES, "target": NUMBERS},
    "sparse": {"fea": csc_array(FLAT.astype(float)), "gnd": NUMBERS},
    "faces first": {"images": FACES, "labels": NUMBERS},
    "faces last": {"images": FACES.transpose(1, 2, 0), "labels": NUMBERS},
    "one channel": {"images": FACES.transpose(1, 2, 0)[:, :, None], "labels": NUMBERS},
    "colour, faces last": {"images": COLOUR.transpose(1, 2, 3, 0), "labels": NUMBERS},
    "colour, channels first": {"images": COLOUR.transpose(0, 3, 1, 2), "labels": NUMBERS},
    "cells": {"faces": cells(FACES), "ids": cells(NUMBERS)},
    "one-hot": {"X": FLAT, "Y": np.eye(8)[NUMBERS - 1]},
    "a struct": {"orl": {"X": FLAT, "y": NUMBERS}},
}


@pytest.mark.parametrize("name", STORED)
def test_the_same_faces_however_they_are_stored(name):
    faces, people = read(STORED[name])
    np.testing.assert_array_equal(faces, FACES)
    assert people == list(map(str, NUMBERS))


@pytest.mark.parametrize("labels", [NAMES, cells(NAMES)], ids=["characters", "cells"])
def test_people_may_have_names(labels):
    assert read({"X": FLAT, "y": labels})[1] == NAMES


@pytest.mark.parametrize("first", [0, 12, 24])
@pytest.mark.parametrize("shape", [(32, 32), (64, 64), (28, 23), (112, 92), (32, 16)])
@pytest.mark.parametrize("order", ["C", "F"])
def test_the_order_of_flattening_is_found(first, shape, order):
    faces = shrunk(*shape, first)
    found, _ = read({"X": [face.ravel(order) for face in faces], "y": NUMBERS}, height=shape[0])
    np.testing.assert_array_equal(found, faces)


def test_the_order_can_be_given():
    np.testing.assert_array_equal(read({"fea": FLAT, "gnd": NUMBERS}, order="rows")[0], FACES.transpose(0, 2, 1))


@pytest.mark.parametrize(
    ("stored", "settings", "message"),
    [
        ({"train": FLAT, "test": FLAT, "a": NUMBERS, "b": NUMBERS}, {}, r"has train \(32x1024\), test"),
        ({"X": FLAT, "age": NUMBERS, "pose": NUMBERS}, {}, "needs the variables"),
        ({"X": cells([FACES[0], FACES[1, :9]]), "y": [1, 2]}, {}, "of one size"),
        ({"X": FLAT, "y": NUMBERS * np.nan}, {}, "y holds values that are not finite"),
        ({"X": FACES, "y": NUMBERS}, {"height": 16}, "32 high"),
    ],
)
def test_what_is_unclear_is_refused(stored, settings, message):
    with pytest.raises(DataError, match=message):
        read(stored, **settings)
