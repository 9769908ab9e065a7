"""From pictures to what a method is given: find the face, cut, preprocess, describe."""

import math
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from fr_bench.errors import DataError, NotApplicableError, bullet_list, require_all
from fr_bench.faces import Faces, LazyFaces
from fr_bench.features.base import Features
from fr_bench.features.network import Network, NetworkCrops
from fr_bench.methods.base import Method, Needs, Working
from fr_bench.numerics.scatter import class_means
from fr_bench.pictures.crops import (
    Layout,
    as_tight_as,
    crop_detector_weights,
    is_ready_crop,
    layout_of,
    with_eyes_in_crops,
)
from fr_bench.pictures.detect import with_eyes_found
from fr_bench.pictures.photometric import normalise
from fr_bench.pictures.picture import Detector, Frame, Picture
from fr_bench.pictures.picture_set import PictureSet
from fr_bench.pictures.preprocess import Preprocess
from fr_bench.settings import Component, Seed
from fr_bench.support.arrays import Array, eight_bit, in_blocks
from fr_bench.support.reuse import NO_CACHE, Store, reusing
from fr_bench.support.seeds import seeded

Pictures = PictureSet | Sequence[Picture | str | os.PathLike[str]]


@dataclass(kw_only=True)
class Describer(Component):
    """The steps of a pipeline before its method. Each treats a picture alone.

    Parameters:
        method: What matches faces. It is left as it is: a copy is fitted.
        features: What the method sees of a face.
        preprocess: The faces' size and lighting step, and the damage done to probes.
        detector: What finds the face in a path. With None, the picture counts as cropped.
        seed: Of that damage, and of the global random generators while the method works.
        cache: Where dear steps keep their results; by default nowhere.
    """

    method: Method
    features: Features = field(default_factory=Features)
    preprocess: Preprocess = field(default_factory=Preprocess)
    detector: Detector | None = field(default_factory=Detector)
    seed: Seed = 0
    cache: Store = NO_CACHE

    def read(self, pictures: Pictures) -> PictureSet:
        """Find the faces and cut them. A picture with no face is refused, since its row must not vanish."""
        if isinstance(pictures, PictureSet):
            return pictures
        if isinstance(pictures, str | os.PathLike) or not len(pictures):
            raise DataError(f"Give a list of pictures or of their paths, not {pictures!r}.")
        listed = [
            each if isinstance(each, Picture) else Picture(str(each), Path(each).parent.name, detector=self.detector)
            for each in pictures
        ]
        found, _ = with_eyes_found(listed, self.cache)
        if faceless := [picture.name for picture in found if picture.faceless]:
            raise DataError(
                f"No face was found in {len(faceless)} pictures. Remove them, or give their eye points."
                + bullet_list(faceless)
            )
        return PictureSet(found, self.cache)

    def layout(self, pictures: PictureSet) -> Layout | None:
        """Where the ready crops among them have their eyes, or None if the method takes such a picture whole."""
        is_aligned = self._face_network is not None or (self.needs.aligned and not self.features.takes_originals)
        return layout_of(pictures, self._face_network, self.cache) if is_aligned else None

    def located(self, pictures: PictureSet, layout: Layout | None, as_source: bool = False) -> PictureSet:
        """With eye points for the ready crops, given the gallery's `layout`. A source has its own in each database."""
        if layout is None:
            return pictures
        network, databases = self._face_network, dict[str, list[Picture]]()
        for picture in pictures.pictures if as_source else []:
            databases.setdefault(picture.database, []).append(picture)
        parts = [(own, layout_of(own, network, self.cache)) for own in map(pictures.only, databases.values())]
        found = [with_eyes_in_crops(*part, network, self.cache) for part in parts or [(pictures, layout)]]
        joined = PictureSet((p for part in found for p in part.pictures), self.cache) if found[1:] else found[0]
        return joined if network else as_tight_as(joined, layout, self.cache)

    def sides(self, face_sizes: Array) -> Array:
        """The side at which a probe of each size is scored, or 0 for whole."""
        return self.preprocess.sides_for(face_sizes) if self.depends_on_size else np.zeros(len(face_sizes), int)

    @property
    def depends_on_size(self) -> bool:
        """A network takes a face of any size, and does better with its gallery whole than shrunk."""
        features = self.seen_features
        return not features.takes_originals or (isinstance(features, Network) and self.needs.coupled)

    def at_side(self, side: int) -> Self:
        return replace(self, preprocess=replace(self.preprocess, probe_size=side)) if side else self

    def described(self, pictures: PictureSet, as_source: bool = False, averaged: bool = False) -> Faces:
        """Faces to learn from or to enrol. A coupled method gets both resolutions, and any other the probes' only."""
        people = np.array([picture.identity if as_source else picture.person for picture in pictures.pictures])
        # A network's crops are large, and a method that asks for them makes its own small faces.
        is_cropping = isinstance(self.seen_features, NetworkCrops)
        if is_cropping and not averaged:
            return self._lazily(pictures, people, lambda some: Faces(self._describe_originals(some), people))
        if self.seen_features.takes_originals and not (self.preprocess.probe_size or averaged):
            return Faces(self._describe_originals(pictures), people)
        faces = Faces(pictures.faces(self._frame), people)
        faces = Faces(class_means(faces.samples, faces.labels), faces.classes) if averaged else faces

        def after(step: Callable[[Array], Array]) -> Array:
            size = faces.samples[0].size
            return in_blocks(lambda block: self._describe(step(faces.samples[block] / 255)), len(faces), size)

        low = after(self.preprocess.shrink) if self.preprocess.probe_size and not is_cropping else None
        if low is not None and not self.needs.coupled:
            return Faces(low, faces.people)
        whole = self.seen_features.takes_originals and not averaged
        return Faces(self._describe_originals(pictures) if whole else after(np.asarray), faces.people, low)

    def described_on_demand(self, gallery: PictureSet) -> Faces:
        return self._lazily(gallery, np.array([picture.person for picture in gallery.pictures]), self.described)

    def _lazily(self, pictures: PictureSet, people: Array, describe: Callable[[PictureSet], Faces]) -> Faces:
        def make(chosen: Any) -> Faces:
            faces = describe(pictures.only(pictures.pictures[i] for i in np.arange(len(pictures))[chosen]))
            return Faces(faces.samples, people[chosen], faces.low)

        return LazyFaces(people, make, self.face_size)

    def described_probes(self, pictures: PictureSet, side: int = 0) -> Array:
        """Features that cut their own crop take a probe as it is, whatever the `side` that it is scored at."""
        preprocess, sized = self.preprocess, self.at_side(side)
        features = sized.seen_features

        def degraded(clean: PictureSet, frame: Frame) -> Array:
            return eight_bit(preprocess.as_probes(clean, frame, self.seed))

        if features.takes_originals and not preprocess.probe_size:
            if not preprocess.degrades:
                return sized._describe_originals(pictures)
            if isinstance(features, Network):
                return sized._describe_originals(pictures.damaged(degraded))
        return sized._describe(sized.preprocess.as_probes(pictures, sized._frame, self.seed))

    @property
    def working(self) -> Working:
        return self.method.on(self.features, bool(self.preprocess.probe_size))

    @property
    def seen_features(self) -> Features:
        """`features`, or pictures if the method runs that network itself."""
        return self.working.features

    @property
    def needs(self) -> Needs:
        return self.working.method.needs

    @property
    def photometric(self) -> str:
        chosen = self.preprocess.photometric
        return chosen if chosen != "auto" else self.seen_features.photometric or self.needs.photometric

    def files(self) -> list[Path]:
        require_all(self.needs.files, self.features.files)
        return [*self.needs.files(), *self.features.files()]

    def files_for(self, pictures: Sequence[Picture]) -> list[Path]:
        """The further weights that these pictures may need."""
        return [crop_detector_weights()] if self._face_network and any(map(is_ready_crop, pictures)) else []

    @property
    def face_size(self) -> int:
        """The numbers in a face on its way to the method."""
        return math.prod((crops.frame if isinstance(crops := self.seen_features, NetworkCrops) else self._frame).shape)

    @property
    def _frame(self) -> Frame:
        features = self.seen_features
        in_colour = features.colour or (type(features) is Features and self.needs.colour)
        return replace(self.preprocess.frame, colour=in_colour)

    @property
    def _face_network(self) -> Frame | None:
        """The crop of a network that wants the eyes in a certain place."""
        return self.features.frame if isinstance(self.features, Network) and self.features.frame.eyes else None

    def _describe(self, faces: Array) -> Array:
        if isinstance(self.features, Network) and self.photometric != "none":
            raise NotApplicableError("A network takes pixels as they are. Leave preprocess.photometric at auto.")
        with reusing(self.cache), seeded(self.seed):
            return self.seen_features.describe(normalise(faces, self.photometric))

    def _describe_originals(self, pictures: PictureSet) -> Array:
        with reusing(self.cache), seeded(self.seed):
            return self.seen_features.describe_originals(pictures)
