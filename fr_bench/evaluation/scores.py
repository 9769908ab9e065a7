"""The lasting output of a run: scores, with who was compared to whom."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fr_bench.arrays import Array


def columns_of(people: Array, gallery_people: Array) -> Array:
    """Each person's place in the gallery, or -1 for someone who is not enrolled."""
    places = {person: place for place, person in enumerate(gallery_people.tolist())}
    return np.array([places.get(person, -1) for person in people.tolist()])


@dataclass(frozen=True)
class Scores:
    """One split's scores. Higher means more alike."""

    values: Array  # (probes, people), float32
    gallery_people: Array
    probe_people: Array
    probe_names: Array
    set_names: Array
    in_set: Array  # (sets, probes)

    @cached_property
    def truth(self) -> Array:
        return columns_of(self.probe_people, self.gallery_people)

    @cached_property
    def genuine(self) -> Array:
        """Each probe's score against its own person; NaN if that person is not enrolled."""
        return np.where(self.truth >= 0, self.values[np.arange(len(self.truth)), self.truth], np.nan)

    @cached_property
    def ranks(self) -> Array:
        """From 1, with ties going to the lowest gallery index. 0 for a probe whose person is not enrolled."""
        genuine, earlier = self.genuine[:, None], np.arange(self.values.shape[1]) < self.truth[:, None]
        ahead = (self.values > genuine) | ((self.values == genuine) & earlier)
        return np.where(self.truth >= 0, ahead.sum(axis=1) + 1, 0)

    def members(self, probe_set: str) -> Array:
        """A mask of the set's probes whose people are enrolled."""
        return self.in_set[self.set_names == probe_set].any(axis=0) & (self.truth >= 0)
