"""Verification pairs. A pair is written into its pictures' roles, so it is saved like any other list."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fr_bench.errors import DataError
from fr_bench.pictures.picture import Picture

PAIR_ROLE = re.compile(r"pair ([0-9]+) fold ([0-9]+) (same|different) ([ab])")


class Pair(NamedTuple):
    """Each side is one picture, or the frames of a video."""

    fold: int
    same: bool
    first: Sequence[Picture]
    second: Sequence[Picture]


def pair_pictures(pairs: Iterable[Pair]) -> list[Picture]:
    return [
        picture._replace(role=role)
        for number, pair in enumerate(pairs, start=1)
        for side, pictures in (("a", pair.first), ("b", pair.second))
        for role in [f"pair {number} fold {pair.fold} {'same' if pair.same else 'different'} {side}"]
        for picture in pictures
    ]


def pairs_in(pictures: Iterable[Picture]) -> list[Pair]:
    sides: dict[tuple[str, ...], dict[str, list[Picture]]] = {}
    for picture in pictures:
        if match := PAIR_ROLE.fullmatch(picture.role):
            sides.setdefault(match.groups()[:3], {"a": [], "b": []})[match[4]].append(picture)
    if halves := [key[0] for key, own in sides.items() if not (own["a"] and own["b"])]:
        raise DataError(f"These pairs lack side a or side b: {', '.join(halves)}.")
    return [Pair(int(fold), kind == "same", own["a"], own["b"]) for (_, fold, kind), own in sides.items()]
