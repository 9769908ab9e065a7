"""Verification pairs for a set that has no pair list."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple

import numpy as np

from fr_bench.datasets.base import Listing, by_person, by_template, in_role
from fr_bench.datasets.pairs import Pair, pair_pictures
from fr_bench.errors import DataError
from fr_bench.pictures.picture import GALLERY, PROBE, SOURCE, Picture

# The bounds are LFW's numbers: 10 folds of 300 pairs of each kind.
MOST_FOLDS, MOST_OF_A_KIND = 10, 300
PEOPLE_A_FOLD = 5
# How many others of their fold a person is compared with, at most.
_PARTNERS = 10

Side = list[Picture]


class _Person(NamedTuple):
    firsts: list[Side]
    seconds: list[Side]

    @property
    def has_a_pair(self) -> bool:
        return any(first != second for first in self.firsts for second in self.seconds)


def drawn_pairs(listing: Listing) -> Listing:
    """Always the same for one list. Where it has roles, first sides are from the gallery and second ones probes."""
    has_roles = any(picture.role != SOURCE for picture in listing.pictures)
    firsts = _sides(picture for picture in listing.pictures if picture.role in (GALLERY, SOURCE))
    seconds = _sides(picture for picture in listing.pictures if picture.is_probe) if has_roles else firsts
    everyone = [_Person(firsts.get(name, []), seconds.get(name, [])) for name in firsts | seconds]
    generator = np.random.default_rng(0)
    everyone = [everyone[index] for index in generator.permutation(len(everyone))]
    paired, others = [each for each in everyone if each.has_a_pair], [each for each in everyone if not each.has_a_pair]

    # A fold of its own needs two people.
    apart = len(paired) >= 4
    folds = min(max(len(paired) // PEOPLE_A_FOLD, 2), MOST_FOLDS)
    groups, pairs = folds if apart else 1, []
    for group in range(groups):
        people = paired[group::groups][:MOST_OF_A_KIND] + others[group::groups][:MOST_OF_A_KIND]
        steps = range(1, min(len(people), _PARTNERS + 1))
        strangers = [(one, people[index - step]) for step in steps for index, one in enumerate(people)]
        same, different = _in_turn(zip(people, people, strict=True), generator), _in_turn(strangers, generator)
        for index, (genuine, impostor) in enumerate(zip(same, different, strict=False)):
            fold = 1 + (group if apart else index % folds)
            pairs += [Pair(fold, True, *genuine), Pair(fold, False, *impostor)]
    if len({pair.fold for pair in pairs}) < 2:
        raise DataError(
            "Verification needs at least two people, and two same-person pairs"
            f"{' of a gallery picture and a probe' if has_roles else ''}. Add pictures."
        )
    note = (
        f"With no pair list, {len(pairs) // 2:,} same-person and as many different-person pairs were drawn, by a fixed "
        f"rule, in {folds} folds that share {'nobody' if apart else 'people, since there are so few'}."
        + (" Each pair is from the gallery and the probes." if has_roles else "")
    )
    return Listing(pair_pictures(sorted(pairs, key=lambda pair: pair.fold)), [*listing.notes, note])


def _sides(pictures: Iterable[Picture]) -> dict[str, list[Side]]:
    return {person: by_template(own) for person, own in by_person(dict.fromkeys(in_role(pictures, PROBE))).items()}


def _in_turn(couples: Iterable[tuple[_Person, _Person]], generator: np.random.Generator) -> list[tuple[Side, Side]]:
    """Distinct pairs of sides, one from each couple in turn, so that nobody counts more for having many pictures."""
    seen: set[frozenset[Picture]] = set()

    def shuffled(firsts: Sequence[Side], seconds: Sequence[Side]) -> Iterator[tuple[Side, Side]]:
        count = len(firsts) * len(seconds)
        for index in generator.choice(count, min(count, 3 * MOST_OF_A_KIND), replace=False):
            first, second = firsts[index // len(seconds)], seconds[index % len(seconds)]
            if len(both := frozenset((first[0], second[0]))) == 2 and both not in seen:
                seen.add(both)
                yield first, second

    turns = zip_longest(*(shuffled(one.firsts, other.seconds) for one, other in couples))
    return list(islice(filter(None, chain.from_iterable(turns)), MOST_OF_A_KIND))
