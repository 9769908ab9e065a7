import bz2
import pickle
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import trees
from helpers import demo_pixels
from scipy.io import savemat

import fr_bench
from fr_bench.datasets.cacd import CACD
from fr_bench.datasets.cas import CASPEAL
from fr_bench.datasets.dfw import DFW
from fr_bench.datasets.feret import FERET, FERET200x7, GreyFERET
from fr_bench.datasets.lfw import LFW
from fr_bench.datasets.mat import MatFile
from fr_bench.datasets.pairs import pairs_in
from fr_bench.datasets.scface import SCface
from fr_bench.datasets.yale import Yale, YaleB
from fr_bench.datasets.ytf import YouTubeFaces
from fr_bench.errors import DataError, MissingDatabaseError
from fr_bench.experiment.reading import settled_listing
from fr_bench.pictures.align import in_order
from fr_bench.pictures.load import load_faces
from fr_bench.pictures.picture import Frame
from fr_bench.storage.runs import Run


def roles(dataset, use="target"):
    return dict(Counter(picture.role for picture in dataset.listing(use).pictures))


def name_of(picture):
    return Path(picture.path).name.partition(".")[0]


def copy_of(tree_data, name):
    return Path(shutil.copytree(tree_data / name, name))


def test_cas(tree_data, licensed_trees):
    assert roles(CASPEAL(), "source") == {"source": 32}
    assert roles(CASPEAL()) == {
        "gallery": 12,
        "accessory": 14,
        "expression": 12,
        "background": 5,
        "distance": 4,
        "lighting": 13,
    }
    listing = CASPEAL().listing("target")
    assert "has 12 gallery, where a whole one has 1,040" in listing.notes[0]
    for picture in listing.pictures:
        assert picture.eyes == licensed_trees[1].truth[f"{Path(picture.path).parent.name}/{name_of(picture)}"]
        assert picture.person == name_of(picture)[3:9]


def test_cas_in_another_letter_case_and_format(tree_data):
    root = copy_of(tree_data, "cas") / "CAS-PEAL-R1" / "CAS-PEAL-R1"
    for path in (root / "FRONTAL" / "Normal").glob("*.tif"):
        path.rename(path.with_suffix(".BMP"))
    (root / "FRONTAL").rename(root / "Frontal")
    (root / "Evaluation Prototype").rename(root / "evaluation prototype")
    expected, found = (load_faces(CASPEAL(root=r).listing("target").pictures, Frame()).faces for r in (None, "cas"))
    np.testing.assert_array_equal(found, expected)


@pytest.fixture
def feret(tree_data, monkeypatch):
    """A copy whose second gallery picture has no eye points, and a way to take another's away, or its face too."""
    root = copy_of(tree_data, "feret")
    monkeypatch.setenv("FR_BENCH_DATA", ".")

    def spoil(name, blank=False):
        next(root.rglob(f"{name}.txt")).write_text("pose=fa\n")
        if blank:
            wall = trees.encoded(np.full((192, 128), len(name) + ord(name[-1]), np.uint8), "PPM", "RGB")
            next(root.rglob(f"images/*/{name}.*")).write_bytes(bz2.compress(wall))

    spoil("00002_930831_fa")
    return spoil


def test_feret(feret, licensed_trees):
    assert roles(FERET()) == {"gallery": 12, "fb": 11, "dup1": 9, "dup2": 4}
    listing = FERET(missing_eyes="typical").listing("target")
    guessed = [p for p in listing.pictures if in_order(p.eyes) != licensed_trees[1].truth[name_of(p)]]
    assert [name_of(picture) for picture in guessed] == ["00002_930831_fa"]
    assert guessed[0].path in listing.notes[-1]
    with pytest.raises(DataError, match="00002_930831_fa"):
        FERET(missing_eyes="stop").listing("target")
    Path("eyes.txt").write_text("00002_930831_fa   50 90.5\t80 91\n")
    assert FERET(missing_eyes="stop", eyes_file="eyes.txt").listing("target").pictures[1].eyes == (50, 90.5, 80, 91)


def test_feret_eyes_are_detected_and_a_probe_without_a_face_is_a_miss(feret, models, licensed_trees, cli):
    arguments = ["method=pca", "source=demo", "target=feret"]
    found = settled_listing(FERET(), "target").pictures[1]
    assert in_order(found.eyes) == pytest.approx(licensed_trees[1].truth[name_of(found)], abs=9)
    before = fr_bench.run(*arguments).set_index("probe_set")
    hits = Run.open(Path(before.folder["fb"])).results().splits[0].ranks[1:3] == 1
    assert hits.any()

    feret("00002_930831_fb", blank=True)
    feret("00003_930831_fb", blank=True)
    after = fr_bench.run(*arguments).set_index("probe_set")
    assert after.n_probes.equals(before.n_probes)
    assert after.n_no_face.tolist() == [2, 0, 0, 2]
    assert after.errors["fb"] == before.errors["fb"] + hits.sum()
    assert after.rank15["fb"] == pytest.approx(100 * 9 / 11, abs=0.01)
    assert "00003_930831_fb" in cli(*arguments).err.partition("Counted as misses")[2]
    again = fr_bench.run(*arguments[:2], "target=manifest", f"target.root={after.folder['fb']}/pictures.csv")
    assert again[["errors", "n_no_face"]].values.tolist() == after[["errors", "n_no_face"]].values.tolist()
    assert fr_bench.run(*arguments, "draws=3").n_no_face.iloc[-1] == 6
    for command in (["evaluate", after.folder["fb"]], ["report", "--mistakes", "3"], ["compare"]):
        assert (outcome := cli(*command)).status == 0
        assert "nan" not in outcome.out

    feret("00005_930831_fa", blank=True)
    assert "00005_930831_fa" in cli(*arguments).refusal


def test_the_feret_source_is_the_first_people_with_three_frontal_pictures_with_eyes(feret):
    pictures = FERET(source_people=3).listing("source").pictures
    assert [picture.person for picture in pictures] == ["00001"] * 3 + ["00003"] * 3 + ["00004"] * 3
    assert {name_of(picture)[13:15] for picture in pictures} == {"fa", "fb"}


def test_a_list_file_replaces_only_the_roles_that_it_names(tree_data):
    Path("fb.txt").write_text("00003_930831_fb.ppm FB\r\n\r\n00001_930831_fb_a fb\n")
    assert roles(FERET(list_file="fb.txt")) == {"gallery": 12, "fb": 2, "dup1": 9, "dup2": 4}
    Path("source.txt").write_text("00001 00001_930831_hl_a.ppm\n00003_930831_fa\n")
    assert list(map(name_of, FERET(list_file="source.txt").listing("source").pictures)) == [
        "00001_930831_hl_a",
        "00003_930831_fa",
    ]
    Path("source.txt").write_text("00003_930831_fa\n00003_000000_fa\n")
    with pytest.raises(DataError, match="line 2"):
        FERET(list_file="source.txt").listing("source")


def test_grey_feret_and_its_subset(tree_data, licensed_trees):
    assert roles(GreyFERET()) == {"gallery": 6, "fb": 6, "fc": 6, "dup1": 3, "dup2": 2}
    pictures = FERET200x7(gallery_size=2, poses=["bk", "ba", "bd"]).listing("target").pictures
    assert [(name_of(p)[:7], p.role) for p in pictures[:3]] == [
        ("00019bk", "gallery"),
        ("00019ba", "gallery"),
        ("00019bd", "probe"),
    ]
    assert roles(FERET200x7()) == {"gallery": 6, "probe": 36}
    assert all(in_order(picture.eyes) == licensed_trees[1].truth[name_of(picture)] for picture in pictures)


def test_scface(tree_data, licensed_trees):
    pictures = SCface().listing("target").pictures
    assert list(roles(SCface()).values()) == [65] * 14
    assert {p.person for p in pictures if p.role == "fit_gallery"} == {f"{n:03d}" for n in range(1, 66)}
    assert {name_of(p)[4:] for p in pictures if p.role == "cam2_4.2m"} == {"cam2_1"}
    assert {name_of(p)[4:] for p in pictures if p.role == "cam4_1.0m"} == {"cam4_3"}
    assert all(picture.eyes == licensed_trees[1].truth[name_of(picture)] for picture in pictures)


def test_scface_without_its_point_file_says_so_and_takes_another(tree_data):
    points = copy_of(tree_data, "scface") / "SCface_database" / "all.txt"
    Path("points.txt").write_bytes(b"# name and points\n" + points.read_bytes())
    points.unlink()
    with pytest.raises(MissingDatabaseError, match=r"all\.txt"):
        SCface(root="scface").listing("target")
    assert len(SCface(root="scface", eyes_file="points.txt").listing("target").pictures) == 65 * 14


def test_dfw_leaves_out_impersonators_and_enrols_the_normal_picture(tree_data):
    pictures = DFW().listing("target").pictures
    assert roles(DFW()) == {"gallery": 11, "probe": 44}
    assert not any("_I_" in picture.path for picture in pictures)
    assert all(name_of(p).strip(" \ufeff") == p.person for p in pictures if p.role == "gallery")
    assert roles(DFW(people_count=4, pictures=3)) == {"gallery": 4, "probe": 8}


def test_ytf_reads_either_pair_list_and_spaces_frames_in_numeric_order(tree_data):
    pairs = pairs_in(YouTubeFaces(frames=2).listing("pairs").pictures)
    assert Counter((pair.fold, pair.same) for pair in pairs) == {(f, s): 4 for f in (1, 2) for s in (True, False)}
    assert all(pair.same == (pair.first[0].person == pair.second[0].person) for pair in pairs)
    assert [Path(frame.path).name for frame in pairs[0].second] == ["2.8.jpg", "2.11.jpg"]
    Path("splits.txt").write_text(
        "split number, pair number, first, second, is same\n3 , 1, Ann_Exaa/0, Ann_Exab/2, 1, 0\n"
    )
    (pair,) = pairs_in(YouTubeFaces(pairs_file="splits.txt").listing("pairs").pictures)
    assert (pair.fold, pair.same, len(pair.first)) == (3, False, 4)


def test_cacd_numbers_pairs_not_people(tree_data):
    pairs = pairs_in(CACD().listing("pairs").pictures)
    assert [(pairs[n].fold, pairs[n].same) for n in (0, 199, 200, 400, 3999)] == [
        (1, True),
        (1, True),
        (1, False),
        (2, True),
        (10, False),
    ]
    assert all(pair.same == (pair.first[0].person == pair.second[0].person) for pair in pairs)


def test_yale_repairs_its_first_person_and_lists_each_distinct_picture_once(tree_data):
    pictures = Yale().listing("target").pictures
    assert roles(Yale()) == {"gallery": 14, "probe": 139}
    assert [Path(picture.path).name for picture in pictures[:2]] == ["subject01.gif", "subject01.glasses"]
    rows = fr_bench.run("target.gallery_size=1,6", method="pca", target="yale")
    assert rows.leaky.tolist() == [False, False]
    assert "subject04.sad" in Run.open(Path(rows.folder[1])).notes[0]


def test_yaleb_takes_lit_pictures_only(tree_data):
    assert roles(YaleB()) == {"gallery": 3, "probe": 9}
    assert all("A+000E+00" in p.path for p in YaleB().listing("target").pictures if p.role == "gallery")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "target", "method"),
    [
        ("cas", "feret", "edfl"),
        ("feret", "cas", "edfl"),
        ("lfw", "scface", "adasda"),
        ("scface", "feret_grey", "fld"),
        ("dfw", "feret_200x7", "fld"),
        ("cas", "dfw", "fld"),
        ("yaleb", "yale", "fld"),
        ("yale", "yaleb", "fld"),
        ("demo", "demo", "fld"),
        ("cas", "lfw", "adasda"),
    ],
)
def test_each_tree_runs_is_never_written_to_and_its_manifest_runs_again(tree_data, source, target, method):
    def snapshot():
        return [(path, path.stat().st_mtime_ns) for name in (source, target) for path in (tree_data / name).rglob("*")]

    before = snapshot()
    first = fr_bench.run(method=method, source=source, target=target)
    assert snapshot() == before
    assert first.rank1.iloc[-1] > 150 / first.n_gallery[0]
    manifest = Path(first.folder[0], "pictures.csv")
    again = fr_bench.run(
        f"source.root={manifest}", f"target.root={manifest}", method=method, source="manifest", target="manifest"
    )
    assert again[["probe_set", "n_probes"]].equals(first[["probe_set", "n_probes"]])
    scores = [Run.open(Path(rows.folder[0])).results().splits[0].values for rows in (first, again)]
    np.testing.assert_array_equal(*scores)


def test_a_probe_in_two_sets_is_pooled_once(tree_data):
    assert fr_bench.run(method="pca", source="cas", target="feret").n_probes.tolist() == [11, 9, 4, 20]


def test_every_damaged_or_missing_file_of_both_roles_is_named_at_once(tree_data, cli):
    cas = sorted(copy_of(tree_data, "cas").rglob("Normal/*.tif"))
    feret = sorted(copy_of(tree_data, "feret").rglob("images/0000[13]/*_930831_fb*"))
    cas[0].unlink()
    cas[1].write_bytes(cas[1].read_bytes()[:-500])
    feret[0].unlink()
    feret[1].write_bytes(feret[1].read_bytes()[:-9])
    message = cli("source=cas", "target=feret", "source.root=cas", "target.root=feret").refusal
    assert all(path.name.partition(".")[0] in message for path in cas[:2] + feret)
    assert not Path("outputs").exists()


def lfw_pairs(root, **options):
    return pairs_in(p._replace(origin=None) for p in LFW(root=root, **options).listing("pairs").pictures)


def test_lfw_versions_and_pair_lists():
    studio = trees.Studio()
    trees.lfw("lfw", studio, 4, 3, "lfw_funneled", ".png")
    Path("lfw/lfw_funneled/pairs.txt").write_text("Bo_Exaa/Bo_Exaa_0001.jpg\n")
    assert [(pair.fold, pair.same) for pair in lfw_pairs("lfw")][2:5] == [(1, False), (1, False), (2, True)]
    assert lfw_pairs("lfw/lfw_funneled") == lfw_pairs("lfw")
    trees.lfw("lfw", studio, 4, 3)
    assert "/lfw2/" in lfw_pairs("lfw")[0].first[0].path
    assert "/lfw_funneled/" in lfw_pairs("lfw", version="funneled")[0].first[0].path
    Path("windows.txt").write_bytes(
        b"\xef\xbb\xbf" + Path("lfw/pairs.txt").read_bytes().replace(b"\n", b"\r\n") + b"\r\n"
    )
    assert lfw_pairs("lfw", pairs_file="windows.txt") == lfw_pairs("lfw")
    Path("pairs.csv").write_text("name,imagenum1,imagenum2,\n" + "Bo_Exaa,1,2,\nBo_Exaa,1,Bo_Exab,2\n" * 10)
    assert [pair.fold for pair in lfw_pairs("lfw", pairs_file="pairs.csv")] == np.repeat(range(1, 11), 2).tolist()


@pytest.mark.parametrize("content", [b"A/A_0001.jpg A/A_0002.jpg 1\n", pickle.dumps(([b"jpeg"] * 4, [True, False]), 2)])
def test_a_pair_file_of_another_format_is_refused_with_its_line(tree_data, content):
    Path("pairs.txt").write_bytes(content)
    with pytest.raises(DataError, match=r"line 1: expected .*name number number|is not UTF-8"):
        lfw_pairs(None, pairs_file="pairs.txt")


def test_missing_lfw_pairs_stop_a_run_unless_skipping_is_asked_for():
    trees.lfw("lfw", trees.Studio(), 4, 3)
    Path("lfw/lfw2/Bo_Exaa/Bo_Exaa_0002.jpg").unlink()
    with pytest.raises(DataError, match=r"(?s)1 of \d+ pictures.*Bo_Exaa_0002\.jpg: missing"):
        load_faces(LFW(root="lfw").listing("pairs").pictures, Frame())
    assert [pair.fold for pair in lfw_pairs("lfw", missing_pairs="skip")] == [1] * 3 + [2] * 4
    for path in Path("lfw").rglob("*.jpg"):
        path.rename(path.with_stem(f"{path.stem}_0"))
    with pytest.raises(DataError, match=r"(?s)16 pictures.*Bo_Exaa_0001\.jpg: missing"):
        load_faces(LFW(root="lfw").listing("pairs").pictures, Frame())


def test_the_real_lfw_pair_lists(data):
    pairs = lfw_pairs(None)
    assert Counter((pair.fold, pair.same) for pair in pairs) == {
        (f, s): 300 for f in range(1, 11) for s in (True, False)
    }
    assert len(lfw_pairs(None, pairs_file=data / "lfw" / "pairsDevTest.txt")) == 1000


FACES = demo_pixels()[:4, :3, 20:52, 30:54].reshape(12, 32, 24)
FEA, GND = FACES.transpose(0, 2, 1).reshape(12, -1), np.repeat(np.arange(1, 5), 3)[:, None]


@pytest.mark.parametrize(
    "stored",
    [{"fea": FEA, "gnd": GND}, {"fea": FEA.T.astype(float), "gnd": GND.T * 1.0}, {"X": FEA / FEA.max(), "Y": GND}],
)
def test_mat_files_are_column_major(stored):
    savemat("faces.mat", stored)
    pictures = MatFile(root="faces.mat", height=32).listing("target").pictures
    assert [(p.person, p.role) for p in pictures[2:4]] == [("1", "probe"), ("2", "gallery")]
    faces = load_faces(pictures, Frame(24, 32)).faces
    np.testing.assert_allclose(faces / faces.max(), FACES / FACES.max(), atol=0.003)


@pytest.mark.parametrize(
    ("stored", "message"),
    [
        ({"fea": FEA, "gnd": GND}, "height="),
        ({"faces": FEA}, "fea and gnd, and has faces"),
        ({"fea": FEA, "gnd": GND[1:]}, "11 labels"),
        ({"fea": FEA * np.nan, "gnd": GND}, "not finite"),
        ({"fea": {"a": 1}, "gnd": GND}, "must be a matrix"),
        (b"MATLAB 7.3".ljust(124) + b"\x00\x02IM" + bytes(500), "-v7"),
        (pickle.dumps(print), "not a readable MATLAB file"),
    ],
)
def test_bad_mat_files_are_explained(cli, stored, message):
    Path("f.mat").write_bytes(stored) if isinstance(stored, bytes) else savemat("f.mat", stored)
    assert message in cli("target=mat", "target.root=f.mat").refusal
