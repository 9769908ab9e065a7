"""What a run on a user's own pictures counts, and what it says."""

from pathlib import Path

import numpy as np
import pytest
from helpers import CROPPED, demo_pixels, save, write, write_people
from PIL import Image

import fr_bench

WALL = np.full((200, 200), 90, np.uint8)
DETECTED = "method=cosine", "target=folder"


def test_skipping_a_gallery_picture_cannot_raise_the_rate(models, cli, stored):
    write_people("set/gallery", shots=[0])
    write_people("set/probe", shots=[1, 2])
    save(WALL, "set/gallery/Bo/0.png")
    assert "could not be enrolled" in cli(*DETECTED, "target.root=set", "target.no_face=skip").err
    (row,) = stored()
    assert (row["n_probes"], row["n_no_face"], float(row["rank15"])) == ("8", "0", 75)


def test_a_template_misses_only_if_no_frame_has_a_face(models):
    root = write_people("set", shots=[0])
    for name, frames in {"Ann": [WALL, demo_pixels()[30, 1]], "Bo": [WALL + 1, WALL + 2]}.items():
        for index, frame in enumerate(frames):
            save(frame, f"set/{name}/clip/{index}.png")
    (row,) = fr_bench.run(*DETECTED, root, "target.templates=folders").itertuples()
    assert (row.n_probes, row.n_no_face, row.rank5) == (2, 1, 50)


def test_a_pair_with_no_face_stays_and_is_refused(models):
    settings = *DETECTED, write_people("set"), "task=verification"
    whole = fr_bench.run(*settings)
    save(WALL, "set/Bo/2.png")
    blank = fr_bench.run(*settings)
    assert blank.n_probes[0] == whole.n_probes[0]
    assert blank.n_no_face[0] > whole.n_no_face[0] == 0
    assert blank.auc[0] < whole.auc[0]


def test_a_runs_list_repeats_it_with_turned_pictures(models):
    root = write_people("set")
    Image.open("set/Ann/1.png").rotate(90, expand=True).save("set/Ann/1.png")
    first = fr_bench.run(*DETECTED, root)
    again = fr_bench.run("method=cosine", "target=manifest", f"target.root={first.folder[0]}/pictures.csv")
    assert "turned upright:\n  - set/Ann/1.png" in first.notes[0]
    scores = (np.load(f"{each.folder[0]}/scores.npz")["0/values"] for each in (first, again))
    np.testing.assert_array_equal(*scores)


def test_a_run_says_what_it_understood_and_its_command_shows_the_crops(cli):
    root = write_people("set")
    save(demo_pixels()[30, 1, ::5, ::5], "set/Ann/9.png")
    said = cli(*CROPPED, root).err
    assert "Gallery: 4 pictures of 4 people, faces of 102 px" in said
    assert "Probes: 13 pictures of 4 people, faces of 21 to 102 px; 1 under 32 px" in said
    command = said.partition("To see the crops: fr-bench ")[2].splitlines()[0]
    assert cli(*command.split()).status == 0
    assert Path("outputs/preview-folder.png").exists()


def test_a_file_that_is_left_out_later_is_named_too(cli):
    cli(*CROPPED, root := write_people("set"))
    write("set/Ann/door.mp4", "")
    assert "door.mp4" in cli(*CROPPED, root).err


def test_only_a_result_at_chance_is_remarked(cli):
    assert "chance" not in cli("method=cosine").err
    assert "chance, which is 5%" in cli("method=cosine", "preprocess.noise=255", "preprocess.probe_size=2").err


def test_figures_break_down_by_a_manifests_column(cli):
    write_people("set")
    rows = [f"set/{name}/{n}.png,{name},{'door' if n < 3 else 'yard'}" for name in ("Ann", "Bo") for n in range(4)]
    write("list.csv", "\n".join(["path,person,Camera Name", *rows]))
    cli("method=cosine", "target=manifest", "target.root=list.csv", "target.align=none")
    lines = cli("evaluate", "cosine", "--by", "Camera Name", "--by", "person", "--by", "size").out.splitlines()
    assert {("door", "4"), ("yard", "2"), ("Bo", "3"), ("64", "px")} <= {tuple(line.split()[:2]) for line in lines}
    assert "Did you mean 'camera_name'" in cli("evaluate", "cosine", "--by", "camera").refusal


@pytest.mark.parametrize(("name", "status"), [("9.png", 1), ("9.jpg", 0)])
def test_a_mirrored_gallery_picture_is_a_copy(cli, name, status):
    root = write_people("set")
    save(demo_pixels()[30, 0, :, ::-1], f"set/Ann/{name}", quality=95)
    outcome = cli(*CROPPED, root)
    assert (outcome.status, name in outcome.err) == (status, True)


def test_all_that_is_missing_is_named_at_once(cli, no_hub):
    refusal = cli("method=fld", "features=sface", "source=muct", "target=folder", write_people("set")).refusal
    assert all(name in refusal for name in ("face_recognition_sface", "face_detection_yunet", "'muct'"))
    assert "face_detection_yunet" in cli(*CROPPED, "features=sface", "target.root=set").refusal


@pytest.mark.parametrize("step", [5, 25])
def test_tiny_crops_get_the_advice_to_take_them_whole(models, cli, step):
    for index, face in enumerate(demo_pixels()[:4, :2].reshape(8, 112, 92)):
        save(face[::step, ::step], f"set/{index // 2}/{index}.png")
    assert "align=none" in cli(*DETECTED, "target.root=set").err


def test_the_recommended_method_needs_no_source():
    (row,) = fr_bench.run("method=recommended", "source=none", "method.dimensions=256").itertuples()
    assert (row.preprocess, row.n_source) == ("native", 0)
    assert row.rank1 > fr_bench.run("method=cosine").rank1[0]


@pytest.mark.parametrize("trace", ["blur=0.01", "noise=0.01", "jpeg=100", "eye_error=0.001"])
def test_a_trace_of_damage_changes_nothing_for_a_network(models, trace):
    settings = *DETECTED, "features=sface", write_people("set", shots=[0, 1])
    clean, damaged = (
        np.load(f"{fr_bench.run(*settings, *more).folder[0]}/scores.npz") for more in ([], [f"preprocess.{trace}"])
    )
    np.testing.assert_allclose(clean["0/values"], damaged["0/values"], atol=0.02)


def test_the_colour_protocols_have_the_lists_of_the_grey_ones(data):
    for suffix in ("", "_dev", "_generic"):
        colour, grey = (fr_bench.experiments(target=f"{name}{suffix}")[0].target for name in ("lfw_colour", "lfw"))
        listed = [[(Path(p.path).name, p.identity) for p in each.listing("source").pictures] for each in (colour, grey)]
        assert listed[0] == listed[1]


def test_unaligned_lfw_is_aligned_by_detection_and_a_cropped_copy_is_refused(data, models, cli):
    few = "method=cosine", "target=lfw", "target.people_count=4"
    folder = fr_bench.run(*few, f"target.root={data}/lfw_original").folder[0]
    assert Path(folder, "pictures.csv").read_text().count(",eyes,") == 40
    for index, person in enumerate(("A_A", "B_B")):
        for number in range(1, 11):
            save(demo_pixels()[index, number - 1], f"cropped/{person}/{person}_{number:04d}.jpg")
    assert "92x112" in cli(*few, "target.root=cropped").refusal
    assert cli(*few, "target.root=cropped", "target.align=none").status == 0
