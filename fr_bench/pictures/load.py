"""Reading and aligning whole lists of pictures, on all cores and through the cache."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

import numpy as np

from fr_bench.arrays import Array
from fr_bench.errors import DataError, bullet_list
from fr_bench.fingerprint import bytes_fingerprint
from fr_bench.pictures.align import cut_face, to_grey
from fr_bench.pictures.picture import Frame, Picture
from fr_bench.pictures.sources import pixels_of, read_bytes
from fr_bench.reuse import reuse
from fr_bench.threads import map_in_threads

Result = TypeVar("Result")


class Aligned(NamedTuple):
    faces: Array  # 8-bit, (n, height, width) or (n, height, width, 3)
    pixel_digests: Array  # of each whole decoded picture, to find copies under other names


def load_faces(pictures: Sequence[Picture], frame: Frame, contents: Sequence[str] | None = None) -> Aligned:
    """Aligned faces, or one error that names every picture that cannot be used."""

    def align(picture: Picture, pixels: Array) -> tuple[Array, str]:
        grey = to_grey(pixels)
        face = cut_face(pixels if frame.colour else grey, picture.eyes, picture.box, frame)
        return face, bytes_fingerprint(np.ascontiguousarray(grey))

    def compute() -> tuple[Array, Array]:
        faces, digests = zip(*map_pictures(align, pictures, "Reading faces", known), strict=True)
        return np.stack(faces), np.array(digests)

    known = file_contents(pictures) if contents is None else contents
    return Aligned(*reuse("faces", (geometry_key(pictures, known), frame), compute))


def file_contents(pictures: Sequence[Picture]) -> list[str]:
    """A digest of each picture's file. An unreadable one gets "", and is reported when it is decoded."""
    digests = dict.fromkeys((picture.path for picture in pictures), "")
    for path in digests:
        try:
            digests[path] = bytes_fingerprint(read_bytes(path))
        except DataError:
            continue
    return [digests[picture.path] for picture in pictures]


def geometry_key(pictures: Sequence[Picture], contents: Sequence[str]) -> str:
    """Everything about a list that its aligned faces depend on."""
    listed = [(content, p.eyes, p.box, p.stored_as) for p, content in zip(pictures, contents, strict=True)]
    return bytes_fingerprint(ascii(listed).encode())


def map_pictures(
    work: Callable[[Picture, Array], Result],
    pictures: Sequence[Picture],
    description: str,
    contents: Sequence[str],
) -> list[Result]:
    """`work(picture, pixels)` for each picture. Every fault is gathered into one error."""

    @lru_cache(maxsize=2)  # many pictures may share one file
    def read(path: str) -> tuple[bytes, str]:
        content = read_bytes(path)
        return content, bytes_fingerprint(content)

    def attempt(index: int) -> Result | DataError:
        picture = pictures[index]
        try:
            content, digest = read(picture.path)
            if digest != contents[index]:
                raise DataError("changed while it was being read")
            return work(picture, pixels_of(picture, content))
        except DataError as error:
            return DataError(f"{picture.name}: {error}")

    results = map_in_threads(attempt, range(len(pictures)), description)
    if faults := dict.fromkeys(str(result) for result in results if isinstance(result, DataError)):
        raise DataError(
            f"{len(faults)} of {len(pictures)} pictures cannot be used. Mend or remove them, and run again."
            + bullet_list(faults)
        )
    return results  # type: ignore[return-value]
