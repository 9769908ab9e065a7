"""The step between a face and a method."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from fr_bench.pictures.picture import Picture
from fr_bench.pictures.picture_set import PictureSet
from fr_bench.settings import Component
from fr_bench.support.arrays import Array


@dataclass(kw_only=True)
class Features(Component):
    """Plain pixels. A subclass describes each face alone: it learns nothing, so no probe can leak through it."""

    # The photometric step that `preprocess.photometric=auto` gives, or None to leave that to the method.
    photometric: ClassVar[str | None] = None
    # Whether `describe` gets RGB faces (n, height, width, 3).
    colour: ClassVar[bool] = False
    # Whether whole faces go to `describe_originals`, and so skip preprocessing.
    takes_originals: ClassVar[bool] = False

    def describe(self, faces: Array) -> Array:
        """From faces (n, height, width) in the standard crop, at any resolution."""
        return faces

    def describe_originals(self, pictures: PictureSet) -> Array:
        """From the pictures themselves, for features that want their own crop."""
        raise NotImplementedError

    def by_name(self, pictures: Sequence[Picture]) -> object:
        """Whatever it takes from the pictures' paths, which are otherwise no part of a run's identity."""
        return None
