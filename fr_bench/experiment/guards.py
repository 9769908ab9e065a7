"""Checks that training and test data are apart. They run before anything is fitted."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from fr_bench.errors import LeakError, first_few
from fr_bench.numerics.vectors import flatten
from fr_bench.pictures.photometric import standardise
from fr_bench.pictures.picture import STANDARD_SIZE, Picture
from fr_bench.pictures.picture_set import PictureSet
from fr_bench.support.arrays import Array, in_blocks, row_blocks

NEAR_COPY = 0.99
_THUMBNAIL = 16
_LIKENESSES = 2**25
# A label with one of these words, such as "person A", is nobody's name.
_PLACEHOLDERS = frozenset({"person", "subject", "user", "class", "id", "face", "sample", "identity"})
# In these databases one word, such as Madonna, is a full name too.
_OF_CELEBRITIES = ("lfw", "ytf", "dfw")


@dataclass
class Guard:
    """It stops a run that leaks, unless the leak was asked for; then it marks the run."""

    pretrained_on: Sequence[str]  # values of `Picture.identity`
    allows_copies: bool
    notes: list[str] = field(default_factory=list)
    leaky: bool = False

    def mark(self, reason: str) -> None:
        self.leaky = True
        self.notes.append(f"Leaky: {reason}")

    def check(self, source: PictureSet, gallery: PictureSet, probes: PictureSet) -> None:
        trained = {*self.pretrained_on, *(picture.identity for picture in source.pictures)}
        tested = [*gallery.pictures, *probes.pictures]
        if shared := _shared(trained, tested, _keys):
            raise LeakError(
                f"{len(shared)} people are in both the training data and the target, so the figure would flatter "
                "the method. Use another source, or leave them out of it with shared_people=drop." + first_few(shared)
            )
        if namesakes := _shared(trained, tested, lambda identity: {" ".join(_name(identity))} - {""}):
            self.notes.append(
                "These names are in both the training data and the target. If they are the same people, the figure "
                f"flatters the method, so take them out of the source.{first_few(namesakes)}"
            )
        training = list(filter(None, (source, gallery)))
        if (found := _copies(training, probes)) and not self.allows_copies:
            raise LeakError(
                f"{len(found)} probes are also training pictures, so the figure would flatter the method. Remove one "
                f"of each pair, or set target.copies=report to go on with the run marked as leaky.{first_few(found)}"
            )
        if found:
            self.mark(f"some probes are also training pictures.{first_few(found)}")
        elif training and (found := _near_copies(training, probes)):
            self.notes.append(f"Probes that are near-copies of training pictures were kept:{first_few(found)}")


def without_people(pictures: Sequence[Picture], others: Sequence[Picture]) -> list[Picture]:
    barred = {key for identity in {picture.identity for picture in others} for key in _keys(identity)}
    return [picture for picture in pictures if not _keys(picture.identity) & barred]


def _shared(trained: set[str], tested: Sequence[Picture], keys: Callable[[str], set[str]]) -> list[str]:
    known = {key for identity in trained for key in keys(identity)}
    people = {picture.identity: picture.person for picture in tested}
    return [person for identity, person in people.items() if keys(identity) & known]


def _keys(identity: str) -> set[str]:
    """Two pictures show one person if they have the same id in one database, or the same full name."""
    words = _name(identity)
    # Chinese and Japanese names are written without a space.
    is_full = len(words) > 1 or any(unicodedata.east_asian_width(word[0]) == "W" for word in words)
    is_stage_name = words and identity.rpartition("\n")[0] in _OF_CELEBRITIES
    return {identity, " ".join(words)} if is_full or is_stage_name else {identity}


def _name(identity: str) -> list[str]:
    """The words of a person's label, without case or accents. A label that is no name has none."""
    person = unicodedata.normalize("NFKD", identity.rpartition("\n")[2])
    words = re.findall(r"[^\W_]+", "".join(c for c in person if not unicodedata.combining(c)).casefold())
    return words if all(map(str.isalpha, words)) and not _PLACEHOLDERS.intersection(words) else []


def _copies(training: Sequence[PictureSet], probes: PictureSet) -> list[str]:
    """The probes whose decoded pixels are those of a training picture, or of its mirror image."""
    trained: dict[str, Picture] = {}
    for seen in training:
        trained.update(zip(seen.pixel_digests().tolist(), seen.pictures, strict=True))
    own, mirrors = (map(trained.get, each.tolist()) for each in (probes.pixel_digests(), probes.mirror_digests()))
    twins = zip(probes.pictures, own, mirrors, strict=True)
    return [
        f"probe {probe.name} = {found.role} {found.name}{'' if twin else ', mirrored'}"
        for probe, twin, mirrored in twins
        if (found := twin or mirrored)
    ]


def _near_copies(training: Sequence[PictureSet], probes: PictureSet) -> list[str]:
    """The probes whose aligned face correlates with a training face, or its mirror image, above `NEAR_COPY`."""
    probe_thumbnails, found = flatten(_thumbnails(probes)), {}
    for (seen, small), way in product([(each, _thumbnails(each)) for each in training], (1, -1)):
        thumbnails = flatten(small[..., ::way])
        for block in row_blocks(len(probe_thumbnails), len(thumbnails), _LIKENESSES):
            likeness = probe_thumbnails[block] @ thumbnails.T
            rows = np.flatnonzero(likeness.max(axis=1) > NEAR_COPY)
            for probe, twin in zip(block.start + rows, likeness[rows].argmax(axis=1), strict=True):
                pair = np.concatenate([probes[probe : probe + 1].faces(), seen[twin : twin + 1].faces()[..., ::way]])
                first, second = flatten(standardise(pair / 255))
                if first @ second > NEAR_COPY:
                    found[probe] = f"{probes.pictures[probe].name} ~ {seen.pictures[twin].name}"
    return list(found.values())


def _thumbnails(seen: PictureSet) -> Array:
    def shrunk(block: slice) -> Array:
        faces, step = seen[block].faces(), STANDARD_SIZE // _THUMBNAIL
        rows = faces.reshape(len(faces), _THUMBNAIL, step, -1).sum(axis=2, dtype=np.uint16)
        sums = sum(rows[:, :, offset::step] for offset in range(step))
        return standardise(np.asarray(sums, dtype=np.float32))

    return in_blocks(shrunk, len(seen), STANDARD_SIZE**2, dtype=np.float32)
