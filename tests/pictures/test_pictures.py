from pathlib import Path

import numpy as np
import pytest
from helpers import demo_pixels, save
from hypothesis import given
from hypothesis import strategies as st
from scipy.ndimage import center_of_mass, gaussian_filter

import fr_bench
from fr_bench.errors import DataError
from fr_bench.pictures.align import cut_face
from fr_bench.pictures.contents import Contents
from fr_bench.pictures.load import load_faces
from fr_bench.pictures.photometric import normalise
from fr_bench.pictures.picture import Frame, Picture
from fr_bench.pictures.preprocess import Preprocess

FACE = demo_pixels()[0, 0]


def test_no_path_is_handed_to_opencv():
    # On Windows, OpenCV cannot open a path with an accented letter.
    sources = [path.read_text() for path in Path(fr_bench.__file__).parent.rglob("*.py")]
    assert not any("imread" in source or "imwrite" in source for source in sources)


def drawing(eyes, size=(120, 100), blur=2):
    pixels = np.zeros(size)
    pixels[[eyes[1], eyes[3]], [eyes[0], eyes[2]]] = 1
    pixels = gaussian_filter(pixels, blur)
    return np.rint(255 * pixels / pixels.max()).astype(np.uint8)


@given(st.integers(1, 8), st.integers(-20, 20), st.integers(15, 60))
def test_eyes_land_on_their_spots_at_any_size_and_tilt(zoom, tilt, gap):
    eyes = tuple(zoom * value for value in (20, 50, 20 + gap, 50 + tilt * gap // 60))
    face = cut_face(drawing(eyes, (120 * zoom, 100 * zoom), zoom * gap / 15), eyes, None, Frame())
    assert center_of_mass(face[:, :32]) == pytest.approx((26.5, 21), abs=0.15)
    assert center_of_mass(face[:, 32:]) == pytest.approx((26.5, 10), abs=0.15)


def test_either_eye_may_come_first_and_the_mouth_stays_below():
    pixels = drawing((30, 52, 70, 46))
    pixels[88:92, 40:70] = 255
    face = cut_face(pixels, (30, 52, 70, 46), None, Frame())
    np.testing.assert_array_equal(cut_face(pixels, (70, 46, 30, 52), None, Frame()), face)
    assert face.sum(axis=1).argmax() > 40


@pytest.mark.parametrize("shift", [0, 3])
def test_shrinking_smooths(shift):
    stripes = np.roll(np.tile(np.arange(64) % 8 == 0, (1, 64, 1)), shift, axis=2).astype(float)
    for kind in ("area", "bicubic"):
        np.testing.assert_allclose(
            255 * Preprocess(probe_size=8, filter=kind).shrink(stripes)[0, 2:-2, 2:-2], 32, atol=1
        )
    mugshot = np.roll(np.tile(255 * (np.arange(1200) % 8 == 0), (1600, 1)), shift, axis=1).astype(np.uint8)
    np.testing.assert_allclose(cut_face(mugshot, (438, 700, 762, 700), None, Frame()), 32, atol=2)


@pytest.mark.parametrize("kind", ["standard", "histeq", "tan_triggs"])
def test_photometric_steps_undo_a_change_of_gain_and_leave_flat_pictures_zero(kind):
    face = (FACE // 2 + 1) / 255
    dim, bright, flat = normalise(np.stack([face, 2 * face, np.full_like(face, 0.3)]), kind)
    np.testing.assert_allclose(dim, bright, atol=1e-9)
    assert (dim.mean(), np.linalg.norm(dim)) == pytest.approx((0, 1))
    assert not flat.any()


def test_a_file_that_changes_between_its_digest_and_its_decoding_is_refused(monkeypatch):
    monkeypatch.setattr("fr_bench.pictures.contents.HELD_BYTES", 0)
    save(demo_pixels()[0, 0], "face.png")
    pictures = [Picture("face.png", "Ann")]
    contents = Contents(pictures)
    save(demo_pixels()[1, 0], "face.png")
    with pytest.raises(DataError, match="changed while"):
        load_faces(pictures, Frame(), contents)
