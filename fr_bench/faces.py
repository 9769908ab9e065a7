"""Labelled faces, as methods are given them, and the checks that they pass on the way in."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from fr_bench.errors import DataError
from fr_bench.support.arrays import Array, in_blocks, precision_for


@dataclass(frozen=True)
class Faces:
    """Labelled faces.

    Parameters:
        samples: Pictures (n, height, width), RGB pictures (n, height, width, 3) or feature vectors (n, d).
        people: The person of each.
        low: For a coupled method, the same faces as the probes' camera sees them. It is None if probes are whole,
            and `low_samples` then gives `samples`.
    """

    samples: Array
    people: Array
    low: Array | None = None

    def __len__(self) -> int:
        return len(self.samples)

    def __getitem__(self, chosen: Any) -> "Faces":
        return Faces(self.samples[chosen], self.people[chosen], None if self.low is None else self.low[chosen])

    @property
    def low_samples(self) -> Array:
        return self.samples if self.low is None else self.low

    @cached_property
    def classes(self) -> Array:
        """The people, in order of first appearance."""
        return self.people[np.sort(np.unique(self.people, return_index=True)[1])]

    @cached_property
    def labels(self) -> Array:
        """Each face's index into `classes`."""
        _, first, inverse = np.unique(self.people, return_index=True, return_inverse=True)
        return np.argsort(np.argsort(first))[inverse]

    def with_pictures(self, step: Callable[[Array], Array]) -> "Faces":
        """The faces after `step` has changed both resolutions."""
        return self.map(lambda f: Faces(step(f.samples), f.people, None if f.low is None else step(f.low)))

    def map(self, step: Callable[["Faces"], "Faces"]) -> "Faces":
        """The faces after a step that treats each of them alone."""
        return step(self)

    def rows(self, describe: Callable[["Faces"], Array], dtype: type | None = None) -> Array:
        """One row for each face, worked out a block at a time."""
        return in_blocks(lambda block: describe(self[block]), len(self), self._face_size, dtype=dtype)

    @property
    def _face_size(self) -> int:
        return self.samples[0].size


class LazyFaces(Faces):
    """Faces that `make` gives on demand. `rows` and `map` never hold them all; `samples` and `low` do."""

    def __init__(self, people: Array, make: Callable[[Any], Faces], face_size: int) -> None:
        object.__setattr__(self, "people", people)
        self._make, self._size = make, face_size

    def __len__(self) -> int:
        return len(self.people)

    def __getitem__(self, chosen: Any) -> Faces:
        return self._make(chosen)

    @cached_property
    def samples(self) -> Array:
        return self.rows(lambda faces: faces.samples)

    @cached_property
    def low(self) -> Array | None:
        return None if self[:1].low is None else self.rows(lambda faces: faces.low_samples)

    def map(self, step: Callable[[Faces], Faces]) -> Faces:
        return LazyFaces(self.people, lambda chosen: step(self[chosen]), self._size)

    @property
    def _face_size(self) -> int:
        return self._size


def checked_faces(faces: Faces, role: str, shape: tuple[int, ...] | None = None) -> Faces:
    if not isinstance(faces, Faces):
        raise DataError(f"The {role} must be Faces(samples, people), not {type(faces).__name__}.")

    def check(some: Faces) -> Faces:
        samples, people = checked_samples(some.samples, role, shape), np.asarray(some.people)
        low = None if some.low is None else checked_samples(some.low, f"low-resolution {role}")
        if people.shape != (len(samples),) or (low is not None and len(low) != len(samples)):
            raise DataError(f"The {role} has {len(samples)} faces. Give one person, and one `low` face, for each.")
        return Faces(samples, people, low)

    return faces.map(check)


def checked_samples(samples: Array, role: str, shape: tuple[int, ...] | None = None) -> Array:
    samples = np.asarray(samples, dtype=precision_for(np.size(samples)))
    if samples.ndim < 2 or samples.shape[3:] not in ((), (3,)) or samples.size == 0:
        raise DataError(f"The {role} must have the shape (n, height, width) or (n, d), not {samples.shape}.")
    if shape is not None and samples.shape[1:] != shape:
        raise DataError(f"Each face of the {role} must have the shape {shape}, not {samples.shape[1:]}.")
    if not np.isfinite([samples.min(), samples.max()]).all():
        raise DataError(f"There is a NaN or an infinite value in the {role}.")
    return samples
