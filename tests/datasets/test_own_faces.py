import os
import shutil
import unicodedata
from pathlib import Path

import numpy as np
import pytest
import trees
from helpers import demo_pixels, save
from PIL import Image

import fr_bench
from fr_bench.datasets.feret import FERET
from fr_bench.datasets.lfw import LFW
from fr_bench.datasets.manifest import manifest_text
from fr_bench.datasets.own import Folder, Manifest
from fr_bench.errors import DataError
from fr_bench.experiment.reading import settled_listing
from fr_bench.storage.runs import Run

CROPPED = ["method=pca", "target=folder", "target.root=faces", "target.align=none"]


def write_faces(root="faces", people=("Ann", "Bo", "Cy"), shots=(1, 2, 10)):
    for person, name in enumerate(people):
        for shot in shots:
            save(demo_pixels()[30 + person, shot - 1], Path(root, name, f"{shot}.png"))


def listed(dataset, use="target"):
    return [(os.path.relpath(p.path, "faces"), p.person, p.role) for p in settled_listing(dataset, use).pictures]


def test_the_first_picture_in_numeric_order_is_the_gallery_whatever_the_litter():
    write_faces(people=("s10", "s2"), shots=(2, 10))
    clean = listed(Folder(root="faces", align="none"))
    assert clean[:3] == [("s2/2.png", "s2", "gallery"), ("s2/10.png", "s2", "probe"), ("s10/2.png", "s10", "gallery")]
    for junk in (".DS_Store", "s2/._1.png", "s2/Thumbs.db", "s2/desktop.ini", "s2/notes.txt", "__MACOSX/s2/._1.png"):
        trees.write(Path("faces", junk), "junk")
    assert listed(Folder(root="faces", align="none")) == clean


def test_gallery_and_probe_folders_in_a_wrapper_with_a_stranger_and_a_stray(cli, stored):
    write_faces("faces/export/Gallery", ("Ann", "Bo"), (1, 3))
    write_faces("faces/export/probe", shots=(2, 4))
    save(demo_pixels()[0, 0], "faces/export/probe/loose.png")
    outcome = cli(*CROPPED)
    assert (stored()[0]["n_probes"], stored()[0]["n_gallery"]) == ("4", "2")
    assert "open-set figures:\n  - Cy" in outcome.err
    assert "loose.png" in outcome.err


def test_a_picture_is_known_by_its_content_and_an_unsupported_one_is_refused(cli, stored):
    write_faces()
    Path("faces/Ann/2.png").rename("faces/Ann/2")
    cli(*CROPPED)
    assert stored()[0]["n_probes"] == "6"
    trees.write("faces/Bo/3.heic", bytes(4) + b"ftypheic" + bytes(40))
    assert "3.heic: HEIC is not a supported format" in cli(*CROPPED).refusal


def test_photographs_are_never_taken_for_crops(cli, no_hub):
    write_faces()
    message = cli(*CROPPED[:-1]).refusal
    assert "FR_BENCH_MODELS" in message
    assert "align=none" in message
    assert "eye points" in cli(*CROPPED[:-1], "target.align=eyes").refusal


@pytest.mark.parametrize("people", [(), ("Ann",)])
def test_a_folder_without_two_people_says_what_it_should_hold(cli, people):
    os.mkdir("faces")
    write_faces(people=people)
    assert "at least two people" in cli(*CROPPED).refusal


HEADER = "path,person,role,left_x,left_y,right_x,right_y"
ROWS = ["Zoë/1.png,Zoë,gallery,29.5,52,62,52", "Zoë/2.png,Zoë,Dim,29,52,62,51.25", "007/1.png,007,gallery,29,52,62,52"]
CLEAN = "\n".join([HEADER, *ROWS]) + "\n"
EUROPEAN = CLEAN.replace(",", ";").replace("29.5", "29,5").replace("51.25", "51,25")


def manifest(content, **options):
    write_faces(people=("Zoë", "007"))
    trees.write("faces/list.csv", content)
    return Manifest(root="faces/list.csv", **options)


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        EUROPEAN.encode("cp1252"),
        "sep=;\r\n" + EUROPEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("29.5", '"29,5"').replace("\n", "\r"),
        "My faces, 2026,,\n\n" + CLEAN.replace("\n", ",,\n,,,,\n"),
        CLEAN.replace(HEADER, "Path, PERSON ,Role,Left X,left-y,Right_X,right_y").replace("gallery", " Gallery"),
        CLEAN.replace("/", "\\") + CLEAN,
    ],
)
def test_a_manifest_reads_the_same_however_it_was_saved(content):
    expected = manifest(CLEAN).listing("target").pictures
    assert [(p.person, p.role, p.eyes[0]) for p in expected] == [
        ("Zoë", "gallery", 29.5),
        ("Zoë", "dim", 29),
        ("007", "gallery", 29),
    ]
    assert manifest(content).listing("target").pictures == expected


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("person", "name", "columns path and person"),
        ("role", "roles", "Did you mean 'role'"),
        ("role", "person", "twice"),
        ("007,gallery", "007,galery", "line 4.*did you mean 'gallery'"),
        ("Zoë,Dim", "zoë,Dim", "line 3.*one spelling"),
        ("Zoë,Dim", "7,Dim", "line 4: '007' is spelt '7'"),
        ("Dim", "train", "role 'train' would be a probe set"),
        ("role", "Data Split", "column 'data_split' seems to divide"),
        ("role", "kind", "column 'kind' seems to divide"),
        ("2.png", "2.MOV", r"(?s)ffmpeg.*2\.MOV"),
        ("29.5,52,62,52", "0.3,0.4,0.6,0.4", "line 2.*fractions"),
        ("Zoë,Dim", "Zoë,", "line 3: its role is empty"),
        ("29.5", "", "line 2: left_x is ''"),
        ("29.5", "inf", "line 2: left_x"),
        ("29.5", "1.029", "thousand"),
        ("29.5", "29,5", "line 2: 8 cells under 7 columns"),
        (".png", ".jpg", "None of the 3 pictures"),
        ("Zoë/", "ZoÃ«/", "encoding"),
    ],
)
def test_a_bad_or_ambiguous_manifest_names_the_cause(old, new, message):
    with pytest.raises(DataError, match=message):
        manifest(CLEAN.replace(old, new)).listing("target")


@pytest.mark.parametrize(
    ("eyes", "message"), [("29,52,29,52", "coincide"), ("0.3,0.4,0.6,0.4", "in pixels"), ("290,52,620,52", "outside")]
)
def test_impossible_eye_points_name_their_picture(cli, eyes, message):
    manifest(CLEAN.replace("29,52,62,52", eyes))
    refusal = cli("target=manifest", "target.root=faces/list.csv").refusal
    assert "007/1.png" in refusal
    assert message in refusal


def test_without_roles_each_persons_first_row_is_the_gallery():
    dataset = manifest("person,path\nZoë,Zoë/2.png\n007,007/1.png\nZoë,Zoë/1.png\n", align="none")
    assert listed(dataset) == [
        ("Zoë/2.png", "Zoë", "gallery"),
        ("Zoë/1.png", "Zoë", "probe"),
        ("007/1.png", "007", "gallery"),
    ]
    assert [role for *_, role in listed(dataset, "source")] == ["source"] * 3


def test_a_formula_for_a_name_stays_text_and_comes_back():
    write_faces(people=("=1+1", "<b>x", "50%_a"))
    manifest_file = Path(fr_bench.run(*CROPPED).folder[0], "pictures.csv")
    assert ",'=1+1," in manifest_file.read_text()
    again = fr_bench.run("method=pca", "target=manifest", f"target.root={manifest_file}")
    assert "=1+1" in Run.open(Path(again.folder[0])).results().splits[0].gallery_people


@pytest.mark.parametrize("detector", ["yunet", "dlib"])
def test_the_central_face_is_taken_and_a_faceless_picture_is_named(models, cli, stored, detector):
    write_faces(shots=(1, 2))
    scene = np.full((300, 600), 90, np.uint8)
    scene[40:264, 10:194] = Image.fromarray(demo_pixels()[0, 0]).resize((184, 224))
    scene[100:212, 260:352] = demo_pixels()[30, 2]
    save(scene, "faces/Ann/group.png")
    save(np.full((200, 200), 90, np.uint8), "faces/Bo/0 wall.png")
    arguments = [*CROPPED[:-1], f"target.detector={detector}"]
    assert "0 wall.png" in cli(*arguments).refusal
    outcome = cli(*arguments, "target.no_face=skip")
    assert "0 wall.png" in outcome.err
    assert "central one was taken (face=) in:\n  - faces/Ann/group.png" in outcome.err
    assert (stored()[0]["n_probes"], stored()[0]["n_no_face"]) == ("5", "1")
    pictures = settled_listing(Folder(root="faces", detector=detector, no_face="skip"), "target").pictures
    assert pictures[2].eyes == pytest.approx((289, 152, 322, 152), abs=9)
    largest = settled_listing(Folder(root="faces", detector=detector, no_face="skip", face="largest"), "target")
    assert largest.pictures[2].eyes[2] < 194
    Path("faces/Bo/0 wall.png").rename("faces/Bo/3 wall.png")
    assert "Counted as misses" in cli(*arguments).err


@pytest.mark.parametrize("detector", ["yunet", "dlib"])
def test_detected_eyes_are_as_good_as_the_supplied_ones(models, data, detector):
    common = ["method=fld", "source=muct"]
    photos = data / "photos"
    given = fr_bench.run(*common, "target=manifest", f"target.root={photos}-eyes.csv", f"target.pictures_dir={photos}")
    found = fr_bench.run(
        *common, "target=folder", f"target.root={photos}", f"target.detector={detector}", "target.no_face=skip"
    )
    assert found.n_probes[0] >= 470
    assert found.rank1[0] == pytest.approx(given.rank1[0], abs=3)


@pytest.mark.parametrize("folders", [("gallery", "probe"), ("", "")])
def test_one_name_in_two_unicode_forms_is_one_person(folders):
    for folder, form, shots in zip(folders, ("NFC", "NFD"), ((1,), (2, 3)), strict=True):
        write_faces(f"faces/{folder}", [unicodedata.normalize(form, name) for name in ("José", "Zoë")], shots)
    rows = fr_bench.run(*CROPPED)
    assert (rows.n_gallery[0], rows.n_probes[0]) == (2, 4)


def test_listing_decodes_nothing_and_needs_no_detector(monkeypatch, tree_data, no_hub):
    write_faces()
    next(Path(shutil.copytree(tree_data / "feret", "feret")).rglob("00002_930831_fa.txt")).unlink()
    monkeypatch.setattr("fr_bench.pictures.load.pixels_of", None)
    for dataset in (Folder(root="faces"), LFW(), FERET(root="feret")):
        listing = dataset.listing("target")
        assert listing.gallery_rule or any(picture.detector for picture in listing.pictures)


def test_a_list_file_names_its_lines_that_match_nothing(cli):
    write_faces()
    Path("faces/Bo/2.png").rename("faces/Bo/only.png")

    def listing(text):
        Path("list.txt").write_text(text)
        return cli(*CROPPED, "target.list_file=list.txt")

    assert "line 2: expected a picture" in listing("Ann/2.png probe\nAnn/77.png probe").refusal
    assert "line 1: the role 'galery'" in listing("Ann/2.png galery").refusal
    assert "line 1: Ann/only.png is taken for faces/Bo/only.png" in listing("Ann/only.png probe").err


def test_a_split_column_of_gallery_and_probe_gives_the_roles():
    dataset = manifest("path,person,split\nZoë/1.png,Zoë,Probe\nZoë/2.png,Zoë,gallery\n")
    assert [(p.role, p.details) for p in dataset.listing("target").pictures] == [("probe", ()), ("gallery", ())]


def test_a_box_in_fractions_is_refused():
    dataset = manifest("path,person,box_left,box_top,box_right,box_bottom\nZoë/1.png,Zoë,-0.01,0.1,1.02,0.9\n")
    with pytest.raises(DataError, match=r"line 2: box_left.*fractions"):
        dataset.listing("source")


def test_templates_details_and_marks_survive_a_runs_list():
    text = (
        "path,person,role,align,Template,Pose,size,Camera No,\n"
        "Zoë/1.png,Zoë,gallery,standard,NA,,64,,x\n"
        "Zoë/2.png,Zoë,dim,none,=door,-30,16,2\n"
        "Zoë/2.png,Zoë,far,none,=door,-30,16,3\n"
        "007/1.png,007,gallery,no face,,unknown\n"
    )
    pictures = manifest(text).listing("target").pictures
    seen = (("camera_no", "2"), ("pose", "-30"), ("size", "16"))
    assert [(p.template, p.standard, p.faceless, p.details) for p in pictures] == [
        ("", True, False, (("size", "64"),)),
        ("=door", False, False, seen),
        ("=door", False, False, seen),
        ("", False, True, (("pose", "unknown"),)),
    ]
    trees.write("again.csv", manifest_text(pictures))
    assert Manifest(root="again.csv").listing("target").pictures == pictures
    assert all(p.standard and not p.detector for p in manifest(text, align="standard").listing("target").pictures)
