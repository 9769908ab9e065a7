"""Checks that training and test data are apart. They run before anything is fitted."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from fr_bench.arrays import Array, in_blocks, row_blocks
from fr_bench.errors import LeakError, bullet_list
from fr_bench.numerics.vectors import flatten
from fr_bench.picture_set import PictureSet
from fr_bench.pictures.photometric import standardise
from fr_bench.pictures.picture import STANDARD_SIZE, Frame, Picture

NEAR_COPY = 0.99
_THUMBNAIL = 16
_LIKENESSES = 2**25
_SHOWN = 10
# A label with one of these words, such as "person A", is nobody's name.
_PLACEHOLDERS = frozenset({"person", "subject", "user", "class", "id", "face", "sample", "identity"})


class Seen(NamedTuple):
    """Some pictures, and the set that has read them."""

    pictures: Sequence[Picture]
    within: PictureSet

    def faces(self, block: slice) -> Array:
        return self.within.faces(self.pictures[block], Frame())


@dataclass
class Guard:
    """It stops a run that leaks, unless the leak was asked for; then it marks the run."""

    pretrained_on: Sequence[str]  # values of `Picture.identity`
    allows_copies: bool
    leaky: bool = False
    notes: list[str] = field(default_factory=list)

    def mark(self, reason: str) -> None:
        self.leaky = True
        self.notes.append(f"Leaky: {reason}")

    def check(self, source: Seen, gallery: Seen, probes: Seen) -> None:
        identities = {*self.pretrained_on, *(picture.identity for picture in source.pictures)}
        trained = {key for identity in identities for key in _keys(identity)}
        tested = {picture.identity: picture.person for picture in (*gallery.pictures, *probes.pictures)}
        if shared := [person for identity, person in tested.items() if _keys(identity) & trained]:
            raise LeakError(
                f"{len(shared)} people are in both the training data and the target, so the figure would flatter "
                f"the method. Use another source, or leave them out of it with shared_people=drop.{_some(shared)}"
            )
        training = [seen for seen in (source, gallery) if seen.pictures]
        if (found := _copies(training, probes)) and not self.allows_copies:
            raise LeakError(
                f"{len(found)} probes are also training pictures, so the figure would flatter the method. Remove "
                f"one of each pair, or set target.copies=report to go on with the run marked as leaky.{_some(found)}"
            )
        if found:
            self.mark(f"some probes are also training pictures.{_some(found)}")
        elif training and (found := _near_copies(training, probes)):
            self.notes.append(f"Probes that are near-copies of training pictures were kept:{_some(found)}")


def without_people(pictures: Sequence[Picture], others: Sequence[Picture]) -> list[Picture]:
    barred = {key for identity in {picture.identity for picture in others} for key in _keys(identity)}
    return [picture for picture in pictures if not _keys(picture.identity) & barred]


def _keys(identity: str) -> set[str]:
    """Two pictures show one person if they have the same id in one database, or the same full name."""
    person = unicodedata.normalize("NFKD", identity.rpartition("\n")[2])
    words = re.findall(r"[^\W_]+", "".join(c for c in person if not unicodedata.combining(c)).casefold())
    # Chinese and Japanese names are written without a space.
    is_full = len(words) > 1 or any(unicodedata.east_asian_width(word[0]) == "W" for word in words)
    if is_full and all(map(str.isalpha, words)) and not _PLACEHOLDERS.intersection(words):
        return {identity, " ".join(words)}
    return {identity}


def _copies(training: Sequence[Seen], probes: Seen) -> list[str]:
    """The probes whose decoded pixels are those of a training picture."""
    trained: dict[str, Picture] = {}
    for pictures, within in training:
        trained.update(zip(within.pixel_digests(pictures), pictures, strict=True))
    twins = zip(probes.pictures, map(trained.get, probes.within.pixel_digests(probes.pictures)), strict=True)
    return [f"probe {probe.name} = {twin.role} {twin.name}" for probe, twin in twins if twin]


def _near_copies(training: Sequence[Seen], probes: Seen) -> list[str]:
    """The probes whose aligned face correlates with a training face above `NEAR_COPY`."""
    probe_thumbnails, found = _thumbnails(probes), {}
    for seen in training:
        thumbnails = _thumbnails(seen)
        for block in row_blocks(len(probe_thumbnails), len(thumbnails), _LIKENESSES):
            likeness = probe_thumbnails[block] @ thumbnails.T
            rows = np.flatnonzero(likeness.max(axis=1) > NEAR_COPY)
            for probe, twin in zip(block.start + rows, likeness[rows].argmax(axis=1), strict=True):
                pair = np.concatenate([probes.faces(slice(probe, probe + 1)), seen.faces(slice(twin, twin + 1))])
                first, second = flatten(standardise(pair / 255))
                if first @ second > NEAR_COPY:
                    found[probe] = f"{probes.pictures[probe].name} ~ {seen.pictures[twin].name}"
    return list(found.values())


def _thumbnails(seen: Seen) -> Array:
    def shrunk(block: slice) -> Array:
        faces, step = seen.faces(block), STANDARD_SIZE // _THUMBNAIL
        rows = faces.reshape(len(faces), _THUMBNAIL, step, -1).sum(axis=2, dtype=np.uint16)
        sums = sum(rows[:, :, offset::step] for offset in range(step))
        return flatten(standardise(np.asarray(sums, dtype=np.float32)))

    return in_blocks(shrunk, len(seen.pictures), STANDARD_SIZE**2, dtype=np.float32)


def _some(lines: Sequence[str]) -> str:
    more = [f"and {len(lines) - _SHOWN} more"] if len(lines) > _SHOWN else []
    return bullet_list([*lines[:_SHOWN], *more])
