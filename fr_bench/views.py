"""What a method is given of each picture: preprocessing and features, in one place."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fr_bench.arrays import Array
from fr_bench.features.base import Features
from fr_bench.methods.base import Faces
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
        people = [picture.identity if picture.role == SOURCE else picture.person for picture in pictures]
        faces = Faces(self._aligned(pictures, within), np.array(people))
        if averaged:
            faces = Faces(class_means(faces.samples, faces.labels), faces.classes)
        low = self._describe(self.preprocess.shrink(faces.samples)) if self.preprocess.probe_size else None
        if low is not None and not self.coupled:
            return Faces(low, faces.people)
        high = None if averaged else self._originals(pictures, within)
        return Faces(self._describe(faces.samples) if high is None else high, faces.people, low)

    def probes(self, pictures: Sequence[Picture], within: PictureSet) -> Array:
        whole = not (self.preprocess.probe_size or self.preprocess.degrades)
        if whole and (described := self._originals(pictures, within)) is not None:
            return described
        return self._describe(self.preprocess.as_probes(self._aligned(pictures, within), self.seed))

    def _aligned(self, pictures: Sequence[Picture], within: PictureSet) -> Array:
        return within.faces(pictures, self.preprocess.frame) / 255

    def _originals(self, pictures: Sequence[Picture], within: PictureSet) -> Array | None:
        return self.features.describe_originals(pictures, lambda frame: within.faces(pictures, frame))

    def _describe(self, faces: Array) -> Array:
        return self.features.describe(normalise(faces, self.preprocess.photometric))
