"""The step between a face and a method."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from fr_bench.arrays import Array
from fr_bench.pictures.picture import Frame, Picture
from fr_bench.settings import Component

Cut = Callable[[Sequence[Picture], Frame], Array]


@dataclass(kw_only=True)
class Features(Component):
    """Plain pixels. A subclass describes each face alone: it learns nothing, so no probe can leak through it."""

    # The photometric step that `preprocess.photometric=auto` gives, or None to leave that to the method.
    photometric: ClassVar[str | None] = None

    def describe(self, faces: Array) -> Array:
        """From grey faces (n, height, width) in the standard crop, at any resolution."""
        return faces

    def describe_originals(self, pictures: Sequence[Picture], cut: Cut) -> Array | None:
        """From the pictures themselves, for features that want their own crop. `cut` gives them in any frame.

        It is tried only for faces that the experiment leaves whole. None means "use `describe`".
        """
        return None
