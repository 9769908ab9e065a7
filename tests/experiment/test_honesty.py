"""Nothing of a probe may reach training, normalisation or the choice of parameters."""

import json
from collections import Counter
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pytest
from helpers import METHODS, SHORTENED, demo_pixels, save

import fr_bench
from fr_bench.datasets.orl import Demo
from fr_bench.errors import LeakError
from fr_bench.experiment.guards import Guard
from fr_bench.experiment.protocol import held_out_split, make_split, person_folds, redrawn
from fr_bench.pictures.degrade import occluded
from fr_bench.pictures.picture import Frame, Picture
from fr_bench.pictures.picture_set import PictureSet
from fr_bench.pictures.preprocess import Preprocess
from fr_bench.storage.runs import Run

OWN = ["target=folder", "target.align=none"]


def write_target(root, others):
    """Only Ann's probe is the same whatever `others` is. With it go different probes under different labels."""
    for index, name in enumerate(("Ann", "Bo", "Cy", "Di", "Ed")):
        save(demo_pixels()[30 + index, 0], f"{root}/gallery/{name}/1.png")
    save(demo_pixels()[30, 1], f"{root}/probe/Ann/1.png")
    for name, pixels in others.items():
        save(pixels, f"{root}/probe/{name}/2.png")


def first_probe(root, *settings):
    row = fr_bench.run(
        *OWN, f"target.root={root}", "source=folder", "source.root=source", "source.align=none", *settings
    ).iloc[0]
    return Run.open(Path(row.folder)).results().splits[0].values[0], row.chosen


@pytest.fixture
def two_targets():
    for person, shot in np.ndindex(15, 3):
        save(demo_pixels()[person, shot], f"source/{person}/{shot}.png")
    write_target("one", {"Bo": demo_pixels()[31, 4], "Cy": demo_pixels()[32, 5]})
    write_target(
        "other", {"Ed": 255 - demo_pixels()[31, 2], "Di": demo_pixels()[22, 1] // 3, "Bo": demo_pixels()[34, 3]}
    )


def sees_probes(*settings):
    (first, first_choice), (second, second_choice) = (
        first_probe(root, "preprocess.size=32", *settings) for root in ("one", "other")
    )
    # A barely trained network's scores lie so close together that float32's last bits count.
    rounding = 1e-3 * np.ptp(first) + 4 * np.spacing(abs(first).max())
    return first_choice != second_choice or abs(first - second).max() > rounding


@pytest.mark.slow
@pytest.mark.parametrize("method", METHODS)
def test_no_method_sees_a_probe_even_when_it_chooses_its_parameters(two_targets, method):
    if method == "occlusion_cnn":
        pytest.importorskip("torch", reason="needs the cnn extra")
    assert not sees_probes(f"method={method}", "select=source", *SHORTENED.get(method, []))


@pytest.mark.parametrize(
    "setting",
    [
        *(f"preprocess.photometric={kind}" for kind in ("none", "unit", "histeq", "tan_triggs")),
        *(f"features={name}" for name in ("hog", "lbp", "tplbp")),
        *("preprocess.noise=20", "preprocess.occlusion=block", "preprocess.eye_error=2", "fusion=proposed"),
    ],
)
def test_no_normalisation_or_degradation_sees_another_probe(two_targets, setting):
    assert not sees_probes("method=fld", setting)


def test_that_check_catches_a_leak(two_targets, monkeypatch):
    assert sees_probes("method=pca", "select=oracle", "method.grid={energy:[0.9999],drop:[0],components:[1,40]}")
    monkeypatch.setattr("fr_bench.recogniser.describer.normalise", lambda faces, _: faces - faces.mean(axis=0))
    assert sees_probes("method=fld")


def test_the_oracle_is_marked_and_takes_the_best_point_of_the_grid():
    rows = fr_bench.run("select=fixed,source,oracle", method="fld").set_index("select")
    each = fr_bench.run("method.eps=0.01,0.1,1.0,10.0", method="fld")
    assert rows.leaky.to_dict() == {"fixed": False, "source": False, "oracle": True}
    assert rows.rank1["oracle"] == each.rank1.max()
    assert rows.rank1["source"] == each.rank1[[0.01, 0.1, 1, 10].index(json.loads(rows.chosen["source"])[0]["eps"])]


def test_a_bad_grid_is_refused_before_any_work(cli):
    assert "Did you mean 'eps'" in cli("method=fld", "select=source", "method.grid={epz:[1,2]}").refusal
    assert "above 0" in cli("method=fld", "select=source", "method.grid.eps=[1,-2]").refusal


def test_a_probe_that_is_a_training_picture_under_another_name_stops_the_run(two_targets, cli, stored):
    save(demo_pixels()[0, 1], "one/probe/Di/copy.bmp")
    arguments = [*OWN, "target.root=one", "source=folder", "source.root=source", "source.align=none"]
    message = cli(*arguments).refusal
    assert "copy.bmp" in message
    assert "source/0/1.png" in message
    assert "LEAKY" in cli(*arguments, "target.copies=report").out
    assert stored()[0]["leaky"] == "True"


def test_a_near_copy_is_only_reported(two_targets, cli):
    save(demo_pixels()[33, 0], "one/probe/Di/again.jpg", quality=90)
    outcome = cli(*OWN, "target.root=one")
    assert outcome.status == 0
    assert "again.jpg" in outcome.err


@pytest.mark.parametrize(
    ("in_source", "in_target", "shared"),
    [
        ("Zoë_Doe", "zoe doe", True),
        ("张伟", "张伟", True),
        ("s1", "s1", False),
        ("Ann", "Ann", False),
        ("person_a", "person_a", False),
    ],
)
def test_shared_people_stop_the_run_or_are_dropped_on_request(two_targets, cli, stored, in_source, in_target, shared):
    Path("source/0").rename(f"source/{in_source}")
    save(demo_pixels()[39, 0], f"one/gallery/{in_target}/1.png")
    arguments = [*OWN, "target.root=one", "source=folder", "source.root=source", "source.align=none"]
    assert ("people are in both" in cli(*arguments).err) == shared
    cli(*arguments, "shared_people=drop", "output_dir=dropped")
    assert stored("dropped")[0]["n_source"] == ("42" if shared else "45")


def test_one_root_in_both_roles_is_the_same_people(two_targets, cli):
    assert (
        "15 people are in both"
        in cli(*OWN, "target.root=./source/", "source=folder", "source.root=source", "source.align=none").refusal
    )


def test_draws_folds_and_held_out_people_keep_training_and_test_apart():
    target, source = Demo(gallery_size=2).listing("target").pictures, Demo().listing("source").pictures
    draws = [redrawn(make_split(source, target), np.random.default_rng(seed)) for seed in range(2)]
    assert draws[0].gallery != draws[1].gallery
    for split in draws:
        assert sorted(p.path for p in split.gallery + split.probes) == sorted(p.path for p in target)
        assert set(Counter(picture.person for picture in split.gallery).values()) == {2}
    folds = person_folds(target, 5)
    assert sorted(p.path for split in folds for p in split.gallery + split.probes) == sorted(p.path for p in target)
    for split in [*folds, held_out_split(source)]:
        assert len(split.source + split.gallery + split.probes) == 200
        assert not {p.person for p in split.source} & {p.person for p in split.gallery + split.probes}
    assert fr_bench.run(method="pca", draws=3, folds=2).loc[0, ["n_splits", "n_probes"]].tolist() == [6, 540]


def test_occluders_have_their_stated_places_at_any_size():
    generator = np.random.default_rng(0)
    for kind, (top, bottom, left, right) in {"glasses": (20, 32, 12, 52), "mask": (38, 64, 10, 54)}.items():
        covered = np.argwhere(occluded(np.full((128, 128), 2.0), kind, generator) < 2) // 2
        assert (*covered.min(axis=0), *covered.max(axis=0) + 1) == (top, left, bottom, right)
    shares = [np.mean(occluded(np.full((64, 64), 2.0), "block", generator) < 2) for _ in range(200)]
    assert (min(shares), max(shares)) == pytest.approx((0.1, 0.3), abs=0.01)


@pytest.mark.parametrize(
    ("key", "mild", "harsh"), [("blur", 1, 3), ("noise", 5, 20), ("jpeg", 80, 10), ("eye_error", 0.5, 3)]
)
def test_a_harsher_degradation_moves_a_face_further(key, mild, harsh):
    pictures = PictureSet(Demo().everything()[:10])
    gaps = [
        abs(Preprocess(**{key: level}).as_probes(pictures, Frame(), 0) - pictures.faces() / 255).mean()
        for level in (mild, harsh)
    ]
    assert 0 < gaps[0] < gaps[1]


@pytest.mark.parametrize(
    ("trained", "tested", "verdict"),
    [
        ("lfw\nMadonna", Picture("", "madonna", database="ytf"), "stop"),
        ("dfw\nPelé", Picture("", "Pele", database="lfw"), "stop"),
        ("lfw\nMadonna", Picture("", "Madonna", database="own-1"), "note"),
        ("own-2\nAnn", Picture("", "ann", database="own-1"), "note"),
        ("lfw\nMadonna", Picture("", "Cher", database="ytf"), ""),
        ("orl\ns1", Picture("", "s1", database="own-1"), ""),
    ],
)
def test_a_name_of_one_word_stops_a_run_between_known_databases_and_is_noted_elsewhere(trained, tested, verdict):
    probes = PictureSet([tested._replace(path=str(save(demo_pixels()[0, 0], "face.png")))])
    guard = Guard([trained], allows_copies=False)
    with pytest.raises(LeakError) if verdict == "stop" else nullcontext():
        guard.check(probes[:0], probes[:0], probes)
    assert [tested.person in note for note in guard.notes] == ([True] if verdict == "note" else [])
