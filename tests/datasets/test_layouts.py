"""Folders as people arrange them. Listing opens no picture, so the files are empty."""

import os
import re
from collections import Counter
from itertools import product
from pathlib import Path

import pytest
import trees
from helpers import demo_pixels, save

import fr_bench
from fr_bench.datasets.labels import label_key
from fr_bench.datasets.own import Folder
from fr_bench.datasets.pairs import pairs_in
from fr_bench.errors import DataError, NotApplicableError
from fr_bench.experiment.reading import settled_listing


def arrange(patterns, **options):
    """Patterns are separated by semicolons, and expand their {a,b} as a shell does."""
    for pattern in patterns.split("; "):
        for pieces in product(*(piece.split(",") for piece in re.split("[{}]", pattern))):
            trees.write(Path("set", "".join(pieces)), "")
    return Folder(root="set", align="none", **options)


def roles(dataset, use="target"):
    found = {}
    for picture in settled_listing(dataset, use).pictures:
        found.setdefault(picture.role, []).append(picture.person)
    return {role: " ".join(people) for role, people in found.items()}


@pytest.mark.parametrize(
    "patterns",
    [
        "train/{Ann,Bo}/1.png; val/{Ann,Bo}/{1,2}.png",
        "x/y/TrainingSet/{Ann,Bo}/1.png; x/y/test_images/{Ann,Bo}/{1,2}.png; x/labels/all.txt",
        "known_faces/{Ann,Bo}.jpg; unknown_faces/{Ann,Bo}{_1, (2)}.jpg",
        "Enrol/{Ann,Bo}_01.png; Query/{Ann,Bo}/clip/{1,2}.png",
        "gallery/Bo/1.png; gallery/Ann.png; probes/{Ann_,bo}/{1,2}.png",
        "{Ann,Bo}/train/1.png; {Ann,Bo}/test/{1,2}.png",
        "train/{Cy,Di}/1.png; gallery/{Ann,Bo}/1.png; query/{Ann,Bo}/{1,2}.png",
    ],
)
def test_parts_give_the_gallery_and_the_probes(patterns):
    dataset = arrange(patterns)
    assert roles(dataset) == {"gallery": "Ann Bo", "probe": "Ann Ann Bo Bo"}
    gallery = [p.path for p in dataset.listing("target").pictures if p.role == "gallery"]
    assert not any(re.search("val|test|unknown|query|probe", os.path.relpath(path).lower()) for path in gallery)


def test_several_probe_folders_are_probe_sets_and_a_source_is_the_training_folder():
    dataset = arrange(
        "train/{Cy,Di}/1.png; gallery/{Ann,Bo}.png; probe_Day/Ann/1.png; probe_Day/Bo/1.png; val/Bo/1.png"
    )
    assert roles(dataset) == {"gallery": "Ann Bo", "probe_day": "Ann Bo", "val": "Bo"}
    assert roles(dataset, "source") == {"source": "Cy Di"}


@pytest.mark.parametrize(
    ("patterns", "named"),
    [
        ("train/{Ann,Bo}/{1,2}.png; test/{Cy,Di}/{1,2}.png", "test train"),
        ("{train,test}/{1,2}.png", "test train"),
        ("{dev,val}/{Ann,Bo}/{1,2}.png", "dev val"),
        ("{Ann,Bo,unknown}/{1,2}.png", "unknown"),
        ("{Ann,Bo,val/Ann,val/Bo}/{1,2}.png", "val"),
        ("{Ann,Bo,old/Ann,old/Bo}/{1,2}.png", "old"),
        ("{Ann,Bo}.png; probe/{Ann,Bo}/{1,2}.png", "probe"),
        ("{gallery,door,hall}/{Ann,Bo}/1.png", "gallery"),
        ("{train,test}/{Ann,unknown}/1.png", "unknown"),
        ("{session1,session2,session3}/{Ann,Bo}/1.png", "session1 session2 session3"),
        ("{2025,2026}/{Ann,Bo,Cy}/1.png", "2025 2026"),
        ("{A,B}/{1,2,3,4,5}/1.png", "A B"),
        ("east/subject{1,2}/1.png; west/subject{3,4}/1.png", "east west"),
    ],
)
def test_unclear_parts_are_refused_by_name(patterns, named):
    with pytest.raises(DataError, match="parts of a set") as refusal:
        roles(arrange(patterns))
    assert re.findall(r"^  - (\w+)$", str(refusal.value), re.M) == named.split()


@pytest.mark.parametrize(
    ("patterns", "people"),
    [
        ("{Ann,Bo}/clip{1,2,3,4,5}/1.png", "Ann Bo"),
        ("{1,2,3}/{1,2,3,4}/1.png", "1 2 3"),
        ("{Ann,Bo}/{kitchen,garden}/1.png", "Ann Bo"),
        ("{Ann,Dev,Val}/{1,2}.png", "Ann Dev Val"),
        ("{Dev Patel,Doris Day,Val}/{0,1}/1.png", "Dev Patel Doris Day Val"),
        ("test_subject_{1,2}/{1,2}.png", "test_subject_1 test_subject_2"),
    ],
)
def test_people_are_not_taken_for_parts(patterns, people):
    assert roles(arrange(patterns))["gallery"] == people


def test_loose_probes_are_all_named_after_someone():
    with pytest.raises(DataError, match=r"(?s)named after nobody.*Bo_side"):
        roles(arrange("gallery/{Ann,Bo}.png; probe/{Ann_1,Bo_side}.png"))


def test_the_user_can_say_that_the_folders_are_people():
    assert roles(arrange("{Ann,Test}/{1,2}.png", layout="people"))["gallery"] == "Ann Test"


@pytest.mark.parametrize("names", ["Ann,ann", "Ann Lee,Ann_Lee", "Ann Lee,AnnLee", "s1,s01", "7,7.0", "Ab,\uff21b"])
def test_names_that_may_be_one_person_are_refused(names):
    with pytest.raises(DataError, match="one person or two") as refusal:
        roles(arrange(f"{{{names},Bo}}/{{1,2}}.png"))
    assert all(f"'{name}'" in str(refusal.value) for name in names.split(","))


def test_distinct_numbers_and_accents_stay_distinct():
    labels = ["1_11", "11_1", "111", "10", "1", "100", "0", "Zoe", "Zoë"]
    assert len(set(map(label_key, labels))) == len(labels)


def test_all_that_is_left_out_is_named_with_its_reason():
    dataset = arrange("{Ann,Bo}/{1,2}.png; Ann/door.MP4; Bo/more.zip; Bo/{0,1,2,3}{0,1,2}.json; loose.png")
    os.mkdir("set/Cy")
    os.symlink("gone", "set/Di")
    notes = dataset.listing("target").notes
    reasons = {"door.MP4": "ffmpeg", "more.zip": "Unpack", "loose.png": "no person", "Cy": "empty", "Di": "broken"}
    for name, reason in reasons.items():
        assert any(reason in note and note.endswith(name) for note in notes)
    assert any("00.json" in note and note.endswith("and 2 more") for note in notes)


@pytest.mark.parametrize(
    "patterns",
    ["{Ann,Bo}/door.avi", "Ann/clip{1,2}/{1,2}.png; Bo/door.avi", "gallery/{Ann,Bo}/{1,2}.png; probe/Ann/door.avi"],
)
def test_with_only_videos_the_error_says_how_to_extract_frames(patterns):
    with pytest.raises(DataError, match=r"(?s)ffmpeg.*door\.avi"):
        roles(arrange(patterns))


def test_a_template_is_never_split_between_gallery_and_probes():
    dataset = arrange("{Ann,Bo}/{door,hall/near,hall/far}/{1,2}.png", templates="folders")
    pictures = settled_listing(dataset, "target").pictures
    assert Counter((p.template, p.role) for p in pictures) == {("door", "gallery"): 4, ("hall", "probe"): 8}
    assert not any(p.template for p in Folder(root="set").listing("target").pictures)


@pytest.mark.parametrize(("people", "shots", "folds", "count"), [(2, 2, 2, 4), (20, 3, 4, 120), (60, 12, 10, 6000)])
def test_drawn_pairs_are_balanced_distinct_and_bounded(people, shots, folds, count):
    names, numbers = (",".join(map(str, range(n))) for n in (people, shots))
    dataset = arrange("p{" + names + "}/{" + numbers + "}.png")
    pairs = pairs_in(dataset.listing("pairs").pictures)
    assert dataset.listing("pairs") == dataset.listing("pairs")
    assert Counter((p.fold, p.same) for p in pairs) == {
        (fold + 1, same): count // folds // 2 for fold in range(folds) for same in (True, False)
    }
    assert all(p.same == (p.first[0].person == p.second[0].person) for p in pairs)
    distinct = {frozenset((p.first[0].path, p.second[0].path)) for p in pairs}
    assert Counter(map(len, distinct)) == {2: count}
    if people > 2:
        assert len({(p.fold, side[0].person) for p in pairs for side in (p.first, p.second)}) == people


def test_drawn_pairs_set_the_gallery_against_templates_and_strangers():
    dataset = arrange("gallery/{A,B,C,D}.png; probe/{A,B,C,D,E}/{door,hall}/{1,2,3}.png", templates="folders")
    pairs = pairs_in(dataset.listing("pairs").pictures)
    assert {(Path(p.first[0].path).parent.name, len(p.first), len(p.second)) for p in pairs} == {("gallery", 1, 3)}
    assert "E" in {p.second[0].person for p in pairs}


def test_too_few_pictures_for_pairs_are_refused():
    with pytest.raises(DataError, match="two same-person pairs"):
        arrange("{Ann,Bo}/1.png").listing("pairs")


def test_a_folder_verifies_and_its_list_gives_the_same_figure(cli, stored):
    for person, shot in product(range(10), range(3)):
        save(demo_pixels()[person, shot], f"set/p{person}/{shot}.png")
    common = "method=cosine", "task=verification"
    assert "30 same-person" in cli(*common, "target=folder", "target.root=set", "target.align=none").err
    (listed,) = Path("outputs").rglob("pictures.csv")
    again = fr_bench.run(*common, "target=manifest", f"target.root={listed}", "output_dir=again")
    assert again.auc[0] == float(stored()[0]["auc"]) > 80


@pytest.mark.parametrize("copies", [1, 2])
def test_lda_says_that_it_needs_two_different_pictures_a_person(copies):
    for person, shot in product(range(5), range(copies)):
        save(demo_pixels()[person, 0], f"set/p{person}/{shot}.png")
    with pytest.raises(NotApplicableError, match="two different pictures"):
        fr_bench.run("method=lda", "source=folder", "source.root=set", "source.align=none")
