"""Verification pairs. Each picture carries its place in them, so they are read and saved like any other list."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fr_bench.errors import DataError
from fr_bench.pictures.picture import PROBE, PairSide, Picture

_PAIR_ROLE = re.compile(r"pair ([0-9]+) fold ([0-9]+) (same|different) ([ab])")


class Pair(NamedTuple):
    """Each side is one picture, or the frames of a video."""

    fold: int
    same: bool
    first: Sequence[Picture]
    second: Sequence[Picture]


def pair_pictures(pairs: Iterable[Pair]) -> list[Picture]:
    return [
        picture._replace(role=PROBE, pair=PairSide(number, pair.fold, pair.same, side))
        for number, pair in enumerate(pairs, start=1)
        for side, pictures in (("a", pair.first), ("b", pair.second))
        for picture in pictures
    ]


def with_pair(picture: Picture) -> Picture:
    """A list may spell a picture's place as its role, as in `pair 7 fold 1 same a`."""
    if not (match := _PAIR_ROLE.fullmatch(picture.role)):
        return picture
    return picture._replace(role=PROBE, pair=PairSide(int(match[1]), int(match[2]), match[3] == "same", match[4]))


def pairs_in(pictures: Iterable[Picture]) -> list[Pair]:
    sides: dict[tuple[int, int, bool], dict[str, list[Picture]]] = {}
    for picture in pictures:
        if picture.pair:
            sides.setdefault(picture.pair[:3], {"a": [], "b": []})[picture.pair.side].append(picture)
    if halves := [str(number) for (number, *_), own in sides.items() if not (own["a"] and own["b"])]:
        raise DataError(f"These pairs lack side a or side b: {', '.join(halves)}.")
    return [Pair(fold, same, own["a"], own["b"]) for (_, fold, same), own in sides.items()]
