"""One entry of a picture list, and the frame that a face is cut to."""

import os
from dataclasses import dataclass
from typing import Literal, NamedTuple

from fr_bench.support.fingerprint import bytes_fingerprint

Four = tuple[float, float, float, float]

SOURCE = "source"
GALLERY = "gallery"
# Target pictures that a method is fitted on in place of the gallery that it then enrols.
FIT_GALLERY = "fit_gallery"
PROBE = "probe"
# The fold whose verification pairs only set the threshold.
THRESHOLD_FOLD = 0

# Values of `Picture.stored_as`: a file of the demo's damaged copy, and "mat:ROW:HEIGHTxWIDTH".
DEMO = "nimfa"
MATRIX = "mat:"

Filter = Literal["area", "bicubic", "bilinear", "nearest"]
Choice = Literal["central", "largest"]


@dataclass(frozen=True)
class Detector:
    """How to find the face in a photograph.

    Parameters:
        name: OpenCV's YuNet, or dlib's detector.
        folder: Where its weights are; by default FR_BENCH_MODELS.
        no_face: Whether a picture with no face stops the work, or is left out and named. A run's probe is a miss.
        face: Which of several faces is taken.
    """

    name: Literal["yunet", "dlib"] = "yunet"
    folder: str | os.PathLike[str] | None = None
    no_face: Literal["stop", "skip"] = "stop"
    face: Choice = "central"

    @property
    def libraries(self) -> tuple[str, ...]:
        return ("dlib", "dlib-bin") if self.name == "dlib" else ()


class PairSide(NamedTuple):
    """A picture's place in a list of verification pairs."""

    number: int
    fold: int
    same: bool
    side: str  # a or b


class Origin(NamedTuple):
    """The folder that a list's pictures lie in. Stored files spell it as the user did, and so give nothing away."""

    folder: str
    typed: str

    @classmethod
    def of(cls, typed: str | os.PathLike[str]) -> "Origin":
        return cls(os.path.abspath(os.path.expanduser(typed)), os.fspath(typed))

    def holding(self, paths: list[str]) -> "Origin":
        """This one, or else the nearest folder that holds all the paths."""
        inside = os.path.join(self.folder, "")
        if all(path.startswith(inside) for path in paths):
            return self
        common = os.path.commonpath(list(map(os.path.dirname, paths)))
        return Origin(common, os.path.normpath(os.path.join(self.typed, os.path.relpath(common, self.folder))))


def database_id(name: str) -> str:
    """A user's own set is known by where it lies. A digest stands for that, so that stored files do not tell it."""
    return f"own-{bytes_fingerprint(os.fsencode(name))[:12]}" if os.path.isabs(name) else name


class Picture(NamedTuple):
    """One entry of a list. The face is found by `detector`, or aligned by `eyes`, or is `box`, or else is all of it.

    Parameters:
        path: The file.
        person: Whom it shows.
        role: source, gallery, fit_gallery, or else the name of a probe set.
        eyes: x, y, x, y in pixel indices. Either eye may come first.
        box: Left, top, right and bottom, in pixel edges.
        stored_as: How to read a file that is not an ordinary picture.
        database: Within one database, one label means one person. `Dataset.listing` fills it in.
        detector: What is still to find its eyes.
        pair: Its place in a list of verification pairs.
        origin: The folder that it was listed from. `Dataset.listing` fills it in.
        faceless: No face was found in it.
        turns: The quarter turns anticlockwise that would set it upright, which tells which of its `eyes` is which.
        standard: Its box, or else all of it, is known to be the standard crop, and not one of another tightness.
        template: One person's pictures with the same template, if it is not empty, are one probe.
        details: Further (column, value) pairs of its list, to break figures down by.
    """

    path: str
    person: str
    role: str = SOURCE
    eyes: Four | None = None
    box: Four | None = None
    stored_as: str = ""
    database: str = ""
    detector: Detector | None = None
    pair: PairSide | None = None
    origin: Origin | None = None
    faceless: bool = False
    turns: int = 0
    standard: bool = False
    template: str = ""
    details: tuple[tuple[str, str], ...] = ()

    @property
    def is_probe(self) -> bool:
        return self.role not in (SOURCE, GALLERY, FIT_GALLERY)

    @property
    def identity(self) -> str:
        """The person, told apart from anyone with the same label in another database."""
        return f"{self.database}\n{self.person}"

    @property
    def name(self) -> str:
        return f"{self.path} ({self.stored_as})" if self.stored_as else self.path

    @property
    def inner_path(self) -> str:
        """Its path from its origin, with forward slashes."""
        inner = self.path.removeprefix(os.path.join(self.origin.folder, "")) if self.origin else self.path
        return inner.replace(os.sep, "/")

    @property
    def stored_name(self) -> str:
        """`name` as a run's scores have it, which is the same wherever the pictures lie."""
        return f"{self.inner_path} ({self.stored_as})" if self.stored_as else self.inner_path


# Where the eyes go in a 64x64 face, in pixel indices.
STANDARD_EYES: Four = (21.0, 26.5, 42.0, 26.5)
STANDARD_SIZE = 64
# As a share of a face's size, which is the side of its standard crop.
EYE_DISTANCE = (STANDARD_EYES[2] - STANDARD_EYES[0]) / STANDARD_SIZE


@dataclass(frozen=True)
class Frame:
    """The crop that faces are brought to. Without `eyes` it is the standard crop, at any size."""

    width: int = STANDARD_SIZE
    height: int = STANDARD_SIZE
    eyes: Four | None = None
    colour: bool = False
    filter: Filter = "area"

    @property
    def shape(self) -> tuple[int, ...]:
        return (self.height, self.width, 3) if self.colour else (self.height, self.width)
