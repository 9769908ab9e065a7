"""Finding faces in whole pictures, and the eyes in ready crops."""

import numpy as np
import pytest
from helpers import demo_pixels, save
from hypothesis import given
from hypothesis import strategies as st

from fr_bench.pictures.align import cut_face, resize
from fr_bench.pictures.crops import STANDARD_LAYOUT, Layout, as_tight_as, layout_of, with_eyes_in_crops
from fr_bench.pictures.detectors import _LANDMARKS, Sighting, fitted_eyes, open_detector
from fr_bench.pictures.picture import Detector, Frame, Picture
from fr_bench.pictures.picture_set import PictureSet
from fr_bench.pictures.search import GREY, find_faces
from fr_bench.support.reuse import NO_CACHE

# Roughly where ORL has them.
EYES = np.array([30 + 53j, 61 + 53j])
SFACE = Frame(112, 112, (38.2946, 51.6963, 73.5318, 51.5014), colour=True)


@pytest.fixture
def look(models):
    return open_detector(Detector())


def scene(width, height, *faces):
    """Each face is a person, a scale, and where its top left corner goes."""
    pixels = np.full((height, width), 70, np.uint8)
    for person, scale, left, top in faces:
        face = resize(demo_pixels()[person, 0], round(92 * scale), round(112 * scale))
        pixels[top : top + len(face), left : left + face.shape[1]] = face
    return pixels


@given(st.complex_numbers(min_magnitude=0.1, max_magnitude=9), st.complex_numbers(max_magnitude=999))
def test_fitted_eyes_follow_any_similarity(turn, shift):
    np.testing.assert_allclose(fitted_eyes(_LANDMARKS * turn + shift), _LANDMARKS[:2] * turn + shift, atol=1e-6)


@given(st.integers(200, 1500), st.integers(200, 1500), st.floats(0.05, 0.95), st.floats(0.05, 0.95))
def test_the_tiles_leave_no_place_unsearched_and_points_come_back_to_the_picture(width, height, across, down):
    def sees_a_spot(pixels):
        """But only a large one, as a detector would."""
        rows, columns = np.nonzero(pixels > (255 + GREY) / 2)
        centre = complex(columns.mean(), rows.mean()) if len(rows) > 150 else None
        size = 2 * len(rows) ** 0.5
        return [Sighting(centre, size, (centre - size / 6, centre + size / 6), 0.95)] if centre else []

    pixels, x, y = np.full((height, width), GREY, np.uint8), round(across * width), round(down * height)
    pixels[y - 4 : y + 5, x - 4 : x + 5] = 255
    (face,) = find_faces(pixels, sees_a_spot, "central")
    assert abs((face.first_eye + face.second_eye) / 2 - complex(x, y)) < 0.3


@pytest.mark.parametrize(("width", "height", "scale"), [(1280, 720, 0.17), (3840, 2160, 0.3), (3000, 4000, 20)])
def test_a_face_of_any_size_is_found(look, width, height, scale):
    (face,) = find_faces(scene(width, height, (0, scale, 1001, 603)), look, "central")
    np.testing.assert_allclose([face.first_eye, face.second_eye], EYES * scale + 1001 + 603j, atol=8 * scale)


def test_a_small_central_face_beats_a_large_one_unless_the_largest_is_asked_for(look):
    pixels = scene(1280, 720, (0, 3, 30, 100), (4, 0.3, 660, 330), (6, 1, 1000, 500))
    assert 660 < find_faces(pixels, look, "central")[0].centre.real < 690
    assert find_faces(pixels, look, "largest")[0].centre.real < 306


def test_faces_that_are_cheek_to_cheek_stay_two():
    def sees_two_spots(pixels):
        spots = [np.nonzero(pixels == level) for level in (200, 250)]
        centres = [complex(columns.mean(), rows.mean()) for rows, columns in spots if len(rows)]
        size = 2.4 * abs(centres[0] - centres[1]) if centres[1:] else 0
        return [Sighting(each, size, (each - size / 6, each + size / 6), 0.95) for each in centres if size]

    pixels = np.full((96, 96), GREY, np.uint8)
    pixels[44:52, 44:52], pixels[44:52, 70:78] = 200, 250
    assert [round(face.centre.real, -1) for face in find_faces(pixels, sees_two_spots, "central")] == [50, 70]


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_turned_photograph_gives_the_upright_crop(look, turns):
    def crop(pixels):
        face = find_faces(pixels, look, "central")[0]
        return cut_face(pixels, face.eyes, None, Frame(), face.turns).ravel()

    upright = scene(600, 400, (0, 2, 90, 60))
    assert np.corrcoef(crop(upright), crop(np.rot90(upright, turns).copy()))[0, 1] > 0.97


@pytest.mark.parametrize("turns", [1, 3])
def test_a_small_face_from_a_camera_on_its_side_is_found(look, turns):
    (face,) = find_faces(np.rot90(scene(1920, 1080, (0, 0.42, 700, 300)), -turns).copy(), look, "central")
    assert (face.turns, round(face.size, -1)) == (turns, 40)


def crops(rows, columns, people=range(20)):
    paths = (save(demo_pixels()[person, 0, rows, columns], f"{rows.start}/{person}.png") for person in people)
    return PictureSet(Picture(str(path), path.stem) for path in paths)


@pytest.mark.parametrize(("rows", "columns"), [(slice(22, 110), slice(10, 82)), (slice(32, 106), slice(14, 78))])
def test_a_crops_tightness_is_read_from_the_mean_face(rows, columns):
    pictures = crops(rows, columns)
    eyes = with_eyes_in_crops(pictures, layout_of(pictures, None), None, NO_CACHE).pictures[0].eyes
    np.testing.assert_allclose(np.array(eyes).view(complex), EYES - complex(columns.start, rows.start), atol=3.5)


def test_crops_that_show_no_face_or_are_about_standard_are_left_whole():
    noise = np.random.default_rng(0).integers(256, size=(64, 64), dtype=np.uint8)
    tight = [picture._replace(standard=True) for picture in crops(slice(32, 106), slice(14, 78)).pictures]
    usual = crops(slice(0, 112), slice(0, 92)).pictures
    for pictures in map(PictureSet, ([Picture(str(save(noise, "noise.png")), "")], tight, usual)):
        assert layout_of(pictures, None) == STANDARD_LAYOUT
        assert with_eyes_in_crops(pictures, STANDARD_LAYOUT, None, NO_CACHE) is pictures


def test_whole_faces_are_cut_as_tight_as_the_gallerys_crops():
    whole = PictureSet(p._replace(eyes=(61, 53, 30, 53)) for p in crops(slice(0, 112), slice(0, 92)).pictures)
    cut = as_tight_as(whole, Layout(31 / 64, 21.5 / 64), NO_CACHE).faces()
    assert np.abs(cut - demo_pixels()[:20, 0, 32:96, 14:78].astype(int)).mean() < 0.5
    assert as_tight_as(whole, Layout(0.2, 0.4), NO_CACHE) is whole


def test_for_a_network_each_crop_may_have_a_tightness_of_its_own(models):
    gallery, probes = crops(slice(0, 112), slice(0, 92)), crops(slice(32, 106), slice(14, 78))
    found = with_eyes_in_crops(probes, layout_of(gallery, SFACE), SFACE, NO_CACHE)
    assert np.median(found.sizes()) == pytest.approx(31 * 64 / 21, rel=0.15)


def test_crops_that_were_cut_for_the_network_reach_it_as_they_are():
    faces = [cut_face(each, tuple(EYES.view(float)), None, SFACE) for each in demo_pixels()[:20, 0]]
    pictures = PictureSet(Picture(str(save(face, f"{index}.png")), "") for index, face in enumerate(faces))
    located = with_eyes_in_crops(pictures, layout_of(pictures, SFACE), SFACE, NO_CACHE)
    assert np.abs(located.faces(SFACE) - np.array(faces, int)).mean() < 0.5
