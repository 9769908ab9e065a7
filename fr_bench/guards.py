"""Checks that training and test data are apart. They run before anything is fitted."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fr_bench.arrays import Array, row_blocks
from fr_bench.errors import LeakError, bullet_list
from fr_bench.numerics.vectors import flatten
from fr_bench.picture_set import PictureSet
from fr_bench.pictures.photometric import standardise
from fr_bench.pictures.picture import Frame, Picture

NEAR_COPY = 0.99
_THUMBNAIL = 16
_SHOWN = 10
# A label made of these words and a letter or a number, such as "person A", is nobody's name.
_PLACEHOLDERS = frozenset({"person", "subject", "user", "class", "id", "face", "sample", "identity"})


class Seen(NamedTuple):
    """Some pictures, and the set that has read them."""

    pictures: Sequence[Picture]
    within: PictureSet


def identities(picture: Picture) -> set[str]:
    """The keys under which two pictures show the same person: an id within a database, and a full name."""
    keys = {f"{picture.database}\n{picture.person}"}
    plain = "".join(c for c in unicodedata.normalize("NFKD", picture.person) if not unicodedata.combining(c))
    words = re.findall(r"[^\W_]+", plain.casefold())
    # Chinese and Japanese names are written without a space.
    is_full = len(words) > 1 or any(unicodedata.east_asian_width(word[0]) == "W" for word in words)
    if is_full and all(map(str.isalpha, words)) and not _PLACEHOLDERS.intersection(words):
        keys.add(" ".join(sorted(words)))
    return keys


def refuse_shared_people(trained: set[str], tested: Sequence[Picture]) -> None:
    """`trained` holds the `identities` of the training people."""
    people = {(picture.database, picture.person): picture for picture in tested}.values()
    if shared := [picture.person for picture in people if identities(picture) & trained]:
        raise LeakError(
            f"{len(shared)} people are in both the training data and the target, so the figure would flatter "
            f"the method. Use a source of other people (for LFW, source=lfw_generic).{_some(shared)}"
        )


def identities_in(pictures: Sequence[Picture]) -> set[str]:
    people = {(picture.database, picture.person): picture for picture in pictures}.values()
    return set().union(*map(identities, people))


def copies(training: Sequence[Seen], probes: Seen) -> list[str]:
    """The probes whose decoded pixels are those of a training picture."""
    trained: dict[str, list[Picture]] = {}
    for pictures, within in training:
        for picture, digest in zip(pictures, within.pixel_digests(pictures), strict=True):
            trained.setdefault(digest, []).append(picture)
    return list(
        dict.fromkeys(
            f"probe {probe.name} = {twin.role} {twin.name}"
            for probe, digest in zip(probes.pictures, probes.within.pixel_digests(probes.pictures), strict=True)
            for twin in trained.get(digest, [])
        )
    )


def copies_error(found: Sequence[str]) -> LeakError:
    return LeakError(
        f"{len(found)} probes are also training pictures, so the figure would flatter the method. Remove one of "
        f"each pair, or set target.copies=report to go on with the run marked as leaky.{_some(found)}"
    )


def copies_note(found: Sequence[str]) -> str:
    return f"Leaky: {len(found)} probes are also training pictures.{_some(found)}"


def near_copies_note(training: Sequence[Seen], probes: Seen) -> list[str]:
    """Reports the probes whose aligned face correlates with a training face above `NEAR_COPY`."""
    pictures = [picture for seen in training for picture in seen.pictures]
    faces = np.concatenate([within.faces(own, Frame()) for own, within in training])
    probe_faces = probes.within.faces(probes.pictures, Frame())
    thumbnails, found = _thumbnails(faces), []
    for block in row_blocks(len(probe_faces), len(faces)):
        likeness = _thumbnails(probe_faces[block]) @ thumbnails.T
        for row in np.flatnonzero(likeness.max(axis=1) > NEAR_COPY):
            probe, twin = block.start + row, likeness[row].argmax()
            first, second = flatten(standardise(np.stack([probe_faces[probe], faces[twin]]) / 255))
            if first @ second > NEAR_COPY:
                found.append(f"{probes.pictures[probe].name} ~ {pictures[twin].name}")
    return [f"Probes that are near-copies of training pictures were kept:{_some(found)}"] if found else []


def _thumbnails(faces: Array) -> Array:
    step = faces.shape[1] // _THUMBNAIL
    rows = faces.reshape(len(faces), _THUMBNAIL, step, -1).sum(axis=2, dtype=np.uint16)
    sums = sum(rows[:, :, offset::step] for offset in range(step))
    return flatten(standardise(np.asarray(sums, dtype=np.float32)))


def _some(lines: Sequence[str]) -> str:
    more = [f"and {len(lines) - _SHOWN} more"] if len(lines) > _SHOWN else []
    return bullet_list([*lines[:_SHOWN], *more])
