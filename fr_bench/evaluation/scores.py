"""The lasting output of a run: scores, with who was compared to whom. Higher means more alike."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from fr_bench.support.arrays import Array

# Past this many scores a split keeps only each probe's best, and a histogram of the impostors'.
FULL_MATRIX_LIMIT = 10**8
KEPT = 100
HISTOGRAM_BINS = 2**14
# The rank of a probe that cannot be right. With no face found in it, its scores are all minus infinity.
MISSED = 2**31 - 1


def columns_of(people: Array, gallery_people: Array) -> Array:
    """Each person's place in the gallery, or -1 for someone who is not enrolled."""
    places = {person: place for place, person in enumerate(gallery_people.tolist())}
    return np.array([places.get(person, -1) for person in people.tolist()])


class Probes(NamedTuple):
    """One entry a probe, in each array."""

    people: Array
    names: Array
    digests: Array
    sets: dict[str, Array]
    faceless: Array
    lost: Array  # its person should have been enrolled, and was not
    sizes: Array
    details: dict[str, Array]


@dataclass(frozen=True)
class Scores:
    """One split of an identification run."""

    gallery_people: Array
    probe_people: Array
    probe_names: Array
    probe_digests: Array  # of the pictures' pixels
    set_names: Array
    in_set: Array  # (sets, probes)
    genuine: Array  # against the probe's own person; NaN if that person is not enrolled
    ranks: Array  # from 1, with ties going to the lowest gallery index; 0 if not enrolled; or MISSED
    values: Array  # (probes, people), at the precision given; if truncated, each probe's best, in order
    # Of use only if truncated.
    columns: Array  # whom each of `values` is against
    impostor_edges: Array
    impostor_counts: Array  # (sets, bins)
    # Format 3 added these.
    probe_sizes: Array = field(default_factory=lambda: np.empty(0))  # NaN where there is no face
    detail_names: Array = field(default_factory=lambda: np.empty(0, str))
    details: Array = field(default_factory=lambda: np.empty(0, str))  # (names, probes)

    @classmethod
    def of(cls, blocks: Iterator[Array], gallery: Array, probes: Probes) -> "Scores":
        """From the score matrix in blocks of consecutive rows, and the gallery's people."""
        truth, in_set, first = columns_of(probes.people, gallery), np.stack(list(probes.sets.values())), next(blocks)
        missed = probes.faceless
        truncated = len(truth) * len(gallery) > FULL_MATRIX_LIMIT
        values = np.empty((len(truth), min(KEPT, len(gallery)) if truncated else len(gallery)), first.dtype)
        columns = np.empty(values.shape if truncated else 0, np.int32)
        genuine, ranks = np.empty(len(truth), first.dtype), np.empty(len(truth), int)
        margin, bins = float(np.ptp(first)) / 2 or 1, HISTOGRAM_BINS if truncated else 0
        edges = np.linspace(float(first.min()) - margin, float(first.max()) + margin, bins + 1)
        counts, rows = np.zeros((len(in_set), bins), int), slice(0, 0)
        for block in chain([first], blocks):
            rows = slice(rows.stop, rows.stop + len(block))
            if missed[rows].any():
                block = np.where(missed[rows, None], -np.inf, block)
            genuine[rows], ranks[rows] = _genuine_and_ranks(block, truth[rows])
            if not truncated:
                values[rows] = block
                continue
            for index, row in enumerate(block, rows.start):
                best = np.argpartition(-row, values.shape[1] - 1)[: values.shape[1]]
                columns[index] = best[np.lexsort((best, -row[best]))]
                values[index] = row[columns[index]]
                if truth[index] >= 0:
                    counts[in_set[:, index]] += _histogram(np.delete(row, truth[index]), edges)
        genuine[probes.lost], ranks[probes.lost | (missed & (truth >= 0))] = -np.inf, MISSED
        return cls(
            *(gallery, probes.people, probes.names, probes.digests, np.array(list(probes.sets)), in_set),
            *(genuine, ranks, values, columns, edges, counts),
            *(probes.sizes, np.array(list(probes.details), str), np.array(list(probes.details.values()), str)),
        )

    @property
    def faceless(self) -> Array:
        return np.isneginf(self.values[:, 0])

    @property
    def truncated(self) -> bool:
        return bool(self.columns.size)

    @cached_property
    def truth(self) -> Array:
        return columns_of(self.probe_people, self.gallery_people)

    @property
    def compared(self) -> Array:
        """The gallery index of each of `values`."""
        return self.columns if self.truncated else np.broadcast_to(np.arange(self.values.shape[1]), self.values.shape)

    def in_probe_set(self, probe_set: str) -> Array:
        return self.in_set[self.set_names == probe_set].any(axis=0)

    def members(self, probe_set: str) -> Array:
        """A mask of the set's probes whose people are not strangers."""
        return self.in_probe_set(probe_set) & (self.ranks > 0)


@dataclass(frozen=True)
class PairScores:
    """A verification run. Every array has one entry a pair; the last three have a column for each side."""

    values: Array
    same: Array
    folds: Array
    people: Array
    names: Array
    digests: Array


def _genuine_and_ranks(block: Array, truth: Array) -> tuple[Array, Array]:
    genuine = np.where(truth >= 0, block[np.arange(len(block)), truth], np.nan)[:, None]
    ahead = (block > genuine) | ((block == genuine) & (np.arange(block.shape[1]) < truth[:, None]))
    return genuine[:, 0], np.where(truth >= 0, np.count_nonzero(ahead, axis=1) + 1, 0)


def _histogram(scores: Array, edges: Array) -> Array:
    bins = (scores - float(edges[0])) / float(edges[1] - edges[0])
    return np.bincount(bins.clip(0, HISTOGRAM_BINS - 1).astype(np.intp), minlength=HISTOGRAM_BINS)
