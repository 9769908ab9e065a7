"""One entry of a picture list, and the frame that a face is cut to."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Four = tuple[float, float, float, float]

SOURCE = "source"
GALLERY = "gallery"
# Target pictures that a method is fitted on in place of the gallery that it then enrols.
FIT_GALLERY = "fit_gallery"
PROBE = "probe"

# Values of `Picture.stored_as`: a file of the demo's damaged copy, and "mat:ROW:HEIGHTxWIDTH".
DEMO = "nimfa"
MATRIX = "mat:"

Filter = Literal["area", "bicubic", "bilinear", "nearest"]


class Picture(NamedTuple):
    """With `eyes` the face is aligned by them. Otherwise it is `box`, or else the whole picture."""

    path: str
    person: str
    role: str = SOURCE  # any role but the three above names a probe set
    eyes: Four | None = None  # x, y, x, y in pixel indices; either eye may come first
    box: Four | None = None  # left, top, right, bottom in pixel edges
    stored_as: str = ""  # how to read a file that is not an ordinary picture
    database: str = ""  # within one database, one label means one person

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


# Where the eyes go in a 64x64 face, in pixel indices.
STANDARD_EYES: Four = (21.0, 26.5, 42.0, 26.5)
STANDARD_SIZE = 64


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
