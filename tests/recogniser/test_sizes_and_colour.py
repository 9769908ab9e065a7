"""Probes at their own size, in colour, and as several frames."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from helpers import CROPPED, demo_pixels, save, scores, write_people

import fr_bench
from fr_bench import Pipeline
from fr_bench.datasets.orl import Demo
from fr_bench.methods.cosine import Cosine
from fr_bench.pictures.align import resize, to_grey
from fr_bench.pictures.picture import Frame, Picture
from fr_bench.pictures.picture_set import PictureSet
from fr_bench.pictures.preprocess import Preprocess

NATIVE = Preprocess(sizes=[8, 12, 16, 24, 32, 48])
DAMAGE = [{"blur": 1.5}, {"noise": 9}, {"jpeg": 30}, {"eye_error": 2}, {"occlusion": "block"}]


@dataclass(kw_only=True)
class InColour(Cosine):
    colour = True


def write_mixed(sides=(64, 13, 26, 90)):
    for person in range(4):
        for shot, side in enumerate(sides):
            save(resize(demo_pixels()[30 + person, shot], side, side), f"mixed/{person}/{shot}.png")
    return "target=folder", "target.align=standard", "target.root=mixed"


def tinted(count=4):
    paths = (save((demo_pixels()[n, 0, ..., None] * [1, 0.8, 0.6]).astype(np.uint8), f"{n}.png") for n in range(count))
    return PictureSet(Picture(str(path), path.stem) for path in paths)


def test_a_probe_is_scored_at_the_largest_side_that_it_fills():
    assert NATIVE.sides_for(np.array([3, 11, 11.6, 23, 63, 63.6, 900])).tolist() == [8, 8, 12, 16, 48, 0, 0]


@pytest.mark.parametrize("method", ["fld", "adasda", "crc"])
def test_each_probe_of_a_mixed_set_gets_the_scores_of_a_run_at_its_side(method):
    common = f"method={method}", *write_mixed(), "preprocess=native"
    mixed = scores(*common)
    for row, side in enumerate([12, 24, 64]):
        alone = scores(*common, f"preprocess.probe_size={side}" if side < 64 else "preprocess.sizes=[]")
        np.testing.assert_allclose(mixed[row::3], alone[row::3], atol=1e-9)
    assert not np.allclose(mixed[::3], alone[::3])


def test_with_large_faces_native_is_hr():
    np.testing.assert_array_equal(scores("method=fld", "preprocess=native"), scores("method=fld"))


def test_only_the_sides_that_probes_need_are_fitted_and_a_new_gallery_reaches_them_all():
    write_mixed()
    paths = sorted(Path("mixed").glob("*/*.png"))
    pipeline = Pipeline(method=Cosine(), preprocess=NATIVE, detector=None).fit(None, paths[::4])
    pipeline.predict(paths[1::4])
    assert list(pipeline.methods_) == [12]
    fresh = Pipeline(method=Cosine(), preprocess=NATIVE, detector=None).fit(None, paths[8::4])
    np.testing.assert_allclose(pipeline.enrol(paths[8::4]).decision_function(paths), fresh.decision_function(paths))


def test_mixed_sizes_verify_and_choose_parameters():
    common = *write_mixed(), "preprocess=native", "method=fld"
    assert fr_bench.run(*common, "task=verification").auc[0] > 80
    assert fr_bench.run(*common, "select=crossfit").n_probes[0] == 12


@pytest.mark.parametrize("damage", [{}, *DAMAGE])
@pytest.mark.parametrize("side", [None, 16])
def test_colour_survives_and_gets_the_damage_of_its_grey_twin(damage, side):
    pictures, preprocess = tinted(), Preprocess(probe_size=side, **damage)
    colour, grey = (preprocess.as_probes(pictures, Frame(colour=colour), 3) for colour in (True, False))
    assert colour[..., 2].mean() < 0.8 * colour[..., 0].mean()
    assert np.abs([to_grey(face.astype(np.float32)) for face in colour] - grey).mean() < 0.006


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_networks_own_crop_gets_the_same_damage_in_the_same_place(damage):
    pictures, preprocess = PictureSet(Demo().everything()[:6]), Preprocess(**damage)
    # The standard crop at twice the size, with 8 pixels more on the left and 20 on top.
    wide = Frame(136, 148, (50.5, 73.5, 92.5, 73.5))
    pictures = PictureSet(picture._replace(eyes=(30, 53, 61, 53)) for picture in pictures.pictures)
    own, standard = (
        preprocess.as_probes(pictures, frame, 0) - pictures.faces(frame) / 255 for frame in (wide, Frame())
    )
    own = np.stack([resize(face[20:, 8:].astype(np.float32), 64, 64) for face in own])
    assert np.std(own) == pytest.approx(np.std(standard), rel=0.3)
    assert "noise" in damage or "jpeg" in damage or np.corrcoef(own.ravel(), standard.ravel())[0, 1] > 0.85


def test_a_method_that_asks_for_colour_gets_it_and_any_other_grey():
    for method, shape in ((InColour(), (8, 8, 3)), (Cosine(), (8, 8))):
        pipeline = Pipeline(method=method, preprocess=Preprocess(probe_size=8)).fit(None, tinted())
        assert pipeline.method_.probe_shape_ == shape
        assert pipeline.predict(tinted()).tolist() == list("0123")


def test_a_template_is_one_probe_with_the_mean_of_its_frames_scores_by_size():
    root = write_people("set", shots=[0])
    for person, name in enumerate(("Ann", "Bo", "Cy", "Di")):
        for shot, (clip, side) in enumerate([("a", 16), ("a", 48), ("b", 99)], start=1):
            save(resize(demo_pixels()[30 + person, shot], side, side), f"set/{name}/{clip}/{shot}.png")
    single, joined = scores(*CROPPED, root), scores(*CROPPED, root, "target.templates=folders")
    np.testing.assert_allclose(joined[::2], (single[::3] + 3 * single[1::3]) / 4)
    np.testing.assert_allclose(joined[1::2], single[2::3])
