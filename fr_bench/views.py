"""What a method is given of each picture: preprocessing and features, in one place."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fr_bench.arrays import Array, in_blocks
from fr_bench.faces import Faces, LazyFaces
from fr_bench.features.base import Features
from fr_bench.numerics.scatter import class_means
from fr_bench.picture_set import PictureSet
from fr_bench.pictures.photometric import normalise
from fr_bench.pictures.picture import SOURCE, Picture
from fr_bench.preprocess import Preprocess


@dataclass(frozen=True)
class Views:
    """Every step treats each picture alone, so a probe never touches another picture's values."""

    preprocess: Preprocess
    features: Features
    coupled: bool
    seed: int = 0

    def training(self, pictures: Sequence[Picture], within: PictureSet, averaged: bool = False) -> Faces:
        """A coupled method gets both resolutions. Any other gets the probes' resolution only."""
        people = np.array([picture.identity if picture.role == SOURCE else picture.person for picture in pictures])
        listed = Faces(within.faces(pictures, self.preprocess.frame), people)
        faces = Faces(class_means(listed.samples, listed.labels), listed.classes) if averaged else listed

        def described(step: Callable[[Array], Array]) -> Array:
            return in_blocks(
                lambda block: self._describe(step(faces.samples[block] / 255)), len(faces), self.preprocess.size**2
            )

        low = described(self.preprocess.shrink) if self.preprocess.probe_size else None
        if low is not None and not self.coupled:
            return Faces(low, faces.people)
        high = None if averaged else self._originals(pictures, within)
        return Faces(described(np.asarray) if high is None else high, faces.people, low)

    def on_demand(self, pictures: Sequence[Picture], within: PictureSet) -> Faces:
        """`training`, for a gallery too large to describe at once."""

        def make(chosen: Any) -> Faces:
            return self.training([pictures[index] for index in np.arange(len(pictures))[chosen]], within)

        return LazyFaces(np.array([picture.person for picture in pictures]), make, self.preprocess.size**2)

    def probes(self, pictures: Sequence[Picture], within: PictureSet) -> Array:
        whole = not (self.preprocess.probe_size or self.preprocess.degrades)
        if whole and (described := self._originals(pictures, within)) is not None:
            return described
        return self._describe(self.preprocess.as_probes(within.faces(pictures, self.preprocess.frame) / 255, self.seed))

    def _originals(self, pictures: Sequence[Picture], within: PictureSet) -> Array | None:
        return self.features.describe_originals(pictures, within.faces)

    def _describe(self, faces: Array) -> Array:
        return self.features.describe(normalise(faces, self.preprocess.photometric))
