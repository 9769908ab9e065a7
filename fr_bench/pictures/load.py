"""Reading and aligning whole lists of pictures, on all cores and through the cache."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from fr_bench.arrays import Array
from fr_bench.errors import DataError, bullet_list
from fr_bench.fingerprint import bytes_fingerprint
from fr_bench.pictures.align import cut_face, to_grey
from fr_bench.pictures.contents import Contents
from fr_bench.pictures.picture import Frame, Picture
from fr_bench.pictures.sources import pixels_of
from fr_bench.reuse import reuse
from fr_bench.threads import map_in_threads

Result = TypeVar("Result")


class Aligned(NamedTuple):
    faces: Array  # 8-bit, (n, height, width) or (n, height, width, 3)
    pixel_digests: Array  # of each whole decoded picture, to find copies under other names


def load_faces(pictures: Sequence[Picture], frame: Frame, contents: Contents | None = None) -> Aligned:
    """Aligned faces, or one error that names every picture that cannot be used."""

    def align(picture: Picture, pixels: Array) -> tuple[Array, str]:
        grey = to_grey(pixels)
        face = cut_face(pixels if frame.colour else grey, picture.eyes, picture.box, frame)
        return face, bytes_fingerprint(np.ascontiguousarray(grey))

    def compute() -> tuple[Array, Array]:
        faces, digests = zip(*map_pictures(align, pictures, "Reading faces", known), strict=True)
        return np.stack(faces), np.array(digests)

    known = contents or Contents(pictures)
    aligned = Aligned(*reuse("faces", (known.geometry_key(pictures), frame), compute))
    known.release()
    return aligned


def map_pictures(
    work: Callable[[Picture, Array], Result],
    pictures: Sequence[Picture],
    description: str,
    contents: Contents,
) -> list[Result]:
    """`work(picture, pixels)` for each picture. Every fault is gathered into one error."""

    def attempt(picture: Picture) -> Result | DataError:
        try:
            return work(picture, pixels_of(picture, contents.read(picture.path)))
        except DataError as error:
            return DataError(f"{picture.name}: {error}")

    results = map_in_threads(attempt, pictures, description)
    if faults := dict.fromkeys(str(result) for result in results if isinstance(result, DataError)):
        raise DataError(
            f"{len(faults)} of {len(pictures)} pictures cannot be used. Mend or remove them, and run again."
            + bullet_list(faults)
        )
    return results  # type: ignore[return-value]
