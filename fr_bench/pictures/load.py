"""Reading and aligning whole lists of pictures, on all cores and through the cache."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

import cv2
import numpy as np

from fr_bench.errors import DataError, bullet_list
from fr_bench.pictures.align import cut_face, to_grey
from fr_bench.pictures.contents import Contents
from fr_bench.pictures.picture import Frame, Picture
from fr_bench.pictures.sources import pixels_of
from fr_bench.support.arrays import Array
from fr_bench.support.fingerprint import bytes_fingerprint
from fr_bench.support.reuse import NO_CACHE, Arrays, Store
from fr_bench.support.threads import map_in_threads

Result = TypeVar("Result")


class Aligned(NamedTuple):
    faces: Array  # 8-bit, (n, height, width) or (n, height, width, 3)
    pixel_digests: Array  # of each whole decoded picture, to find copies under other names
    mirror_digests: Array  # of its mirror image
    extents: Array  # its width and height


def load_faces(
    pictures: Sequence[Picture], frame: Frame, contents: Contents | None = None, cache: Store = NO_CACHE
) -> Aligned:
    """Aligned faces, or one error that names every picture that cannot be used."""

    def compute() -> Arrays:
        faces = np.empty((len(pictures), *frame.shape), np.uint8)

        def align(index: int, pixels: Array) -> tuple[str, str, tuple[int, ...]]:
            grey, picture = to_grey(pixels), pictures[index]
            faces[index] = cut_face(pixels if frame.colour else grey, picture.eyes, picture.box, frame, picture.turns)
            return bytes_fingerprint(np.ascontiguousarray(grey)), bytes_fingerprint(cv2.flip(grey, 1)), grey.shape[::-1]

        return faces, *map(np.array, zip(*map_pictures(align, pictures, "Reading faces", known), strict=True))

    known = contents or Contents(pictures)
    aligned = Aligned(*cache.fetch("faces", (known.geometry_key(pictures), frame), compute))
    known.release()
    return aligned


def require_decodable(pictures: Sequence[Picture]) -> None:
    map_pictures(lambda *_: None, pictures, "Decoding", Contents(pictures))


def map_pictures(
    work: Callable[[int, Array], Result],
    pictures: Sequence[Picture],
    description: str,
    contents: Contents,
) -> list[Result]:
    """`work(index, pixels)` for each picture. Every fault is gathered into one error."""

    def attempt(index: int) -> Result | DataError:
        picture = pictures[index]
        try:
            return work(index, pixels_of(picture, contents.read(picture.path)))
        except DataError as error:
            return DataError(f"{picture.name}: {error}")

    results = map_in_threads(attempt, range(len(pictures)), description)
    if faults := dict.fromkeys(str(result) for result in results if isinstance(result, DataError)):
        raise DataError(
            f"{len(faults)} of {len(pictures)} pictures cannot be used. Mend or remove them, and run again."
            + bullet_list(faults)
        )
    return results  # type: ignore[return-value]
