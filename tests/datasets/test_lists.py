"""Lists with no fixed columns, as editors and spreadsheets save them."""

from pathlib import Path

import pytest
import trees

from fr_bench.datasets.eyes import read_eye_file
from fr_bench.datasets.lfw_pairs import read_pairs
from fr_bench.datasets.own import Folder
from fr_bench.datasets.spreadsheet import read_text
from fr_bench.errors import DataError


@pytest.fixture(params=[(" ", "utf-8"), ("\t", "utf-16"), (",", "utf-8-sig"), (";", "cp1252"), (", ", "utf-16-le")])
def saved(request):
    separator, encoding = request.param

    def save(*rows):
        text = "".join(separator.join([*row, *[""] * (5 - len(row))]) + "\r\n" for row in rows)
        trees.write("list.txt", (text.replace(".5", ",5") if separator == ";" else text).encode(encoding))
        return Path("list.txt")

    return save


@pytest.mark.parametrize("top", [[], [["My points"], [], ["Image", "left_eye_x", "left_eye_y", "RX", "RY"]]])
def test_eye_points(saved, top):
    assert read_eye_file(saved(*top, ["Zoë.png", "29.5", "52", "62", "51"], [])) == {"zoë": (29.5, 52, 62, 51)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a 0.3 0.4 0.6 0.4", "line 1.*fractions"),
        ("a,,52,62,52,45,70", "line 1.*four coordinates"),
        ("name,x1,x2,y1,y2\na,29,62,52,52", "line 1.*in that order"),
    ],
)
def test_eye_points_that_would_be_misread_are_refused(text, message):
    trees.write("eyes.txt", text)
    with pytest.raises(DataError, match=message):
        read_eye_file(Path("eyes.txt"))


def test_pairs(saved):
    pairs = read_pairs(saved(["1", "1"], ["Zoë", "1", "2"], ["Zoë", "1", "Bo", "3"]))
    assert pairs == [(1, ("Zoë", 1), ("Zoë", 2)), (1, ("Zoë", 1), ("Bo", 3))]


@pytest.mark.parametrize("top", [[], [["path", "role"]]])
def test_a_list_file_with_spaces_in_names_and_like_named_clips(saved, top):
    for name in ("Zoë de Lee/clip/1.png", "Zoë de Lee/clip/2.png", "Bo/clip/1.png", "Bo/clip/2.png"):
        trees.write(f"set/{name}", "")
    path = saved(*top, ["Zoë de Lee\\clip\\2.png", "gallery"], ["Bo/clip/1.png", "Gallery"])
    pictures = Folder(root="set", list_file=path).listing("target").pictures
    assert [p.inner_path for p in pictures if p.role == "gallery"] == ["Zoë de Lee/clip/2.png", "Bo/clip/1.png"]


@pytest.mark.parametrize(
    ("text", "encoding"), [("10\t3\nЮлия\tgallery\nAnn/1.png\n", "utf-8"), ("É\nÉ/1.png\n", "cp1252")]
)
def test_a_short_list_is_not_taken_for_another_encoding(text, encoding):
    trees.write("list.txt", text.encode(encoding))
    assert read_text(Path("list.txt")) == text
