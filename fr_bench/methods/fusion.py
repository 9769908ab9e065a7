"""Virtual-sample fusion (Qiu, Zhang, Yang and Ye, Mathematical Problems in Engineering, 2015), round any method."""

import copy
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np

from fr_bench.errors import SettingError
from fr_bench.faces import Faces, LazyFaces
from fr_bench.features.base import Features
from fr_bench.methods.base import Method, Needs, Working, require_pictures
from fr_bench.pictures.photometric import normalise
from fr_bench.settings import NonNegative
from fr_bench.support.arrays import Array

Scheme = Literal["mirror", "symmetrical", "proposed", "pooled"]
VIEWS = ("original", "mirror", "left", "right")
# The paper's weights are lost. These are ours, and the last were settled while looking at ORL.
DEFAULT_WEIGHTS = {"mirror": [0.7, 0.3, 0, 0], "symmetrical": [0.7, 0, 0.15, 0.15], "proposed": [0.7, 0.1, 0.1, 0.1]}


@dataclass(kw_only=True)
class Fusion(Method):
    """A method is run on the gallery, its mirror images and its left- and right-symmetrical faces.

    The four scores are summed, unscaled. Probes are never transformed.

    Parameters:
        base: That method.
        scheme: Which views count. "pooled" instead enrols all four together, which is the paper's negative control.
        weights: Of the original, mirror, left and right scores; by default the scheme's own.

    Attributes:
        members_: A fitted copy of `base` for each view that counts.
        weights_: Their weights.
    """

    base: Method
    scheme: Scheme = "proposed"
    weights: list[NonNegative] | None = None

    @property
    def needs(self) -> Needs:
        base = self.base.needs
        return replace(
            base,
            # Virtual pictures are made first, and then get the base method's own step.
            photometric="none",
            own_photometric=base.photometric,
            gallery_copies=len(VIEWS) * base.gallery_copies,
            extra_bytes=lambda source, gallery: base.extra_bytes(source, len(VIEWS) * gallery),
        )

    def on(self, features: Features, shrunk: bool) -> Working:
        working = self.base.on(features, shrunk)
        return working._replace(method=replace(self, base=working.method))

    def artifacts(self) -> dict[str, bytes]:
        return self.members_[0].artifacts()

    def check(self, prefix: str = "") -> None:
        super().check(prefix)
        if self.weights is not None and (len(self.weights) != 4 or not any(self.weights) or self.scheme == "pooled"):
            raise SettingError(f"{prefix}weights must be four numbers, not all zero, for a scheme other than pooled.")

    def learn(self, source: Faces, gallery: Faces) -> None:
        require_pictures(gallery, self)
        seen = self._view(source, "original") if len(source) else None
        self.members_ = [copy.deepcopy(self.base).fit(seen, own[:]) for _, own in self._galleries(gallery)]

    def remember(self, gallery: Faces) -> None:
        self.weights_ = []
        for member, (weight, own) in zip(self.members_, self._galleries(gallery), strict=True):
            member.enrol(own)
            self.weights_.append(weight)

    def compare(self, probes: Array) -> Array:
        probes = normalise(probes, self.needs.own_photometric)
        return np.tensordot(self.weights_, [member.decision_function(probes) for member in self.members_], axes=1)

    def scores_over(self, variants: Iterable[Self], scores_of: Callable[[Method], Array]) -> Iterator[Array]:
        """Variants that differ only in their weights share four runs."""
        parts: list[Array] = []
        for variant in variants:
            if variant.base != self.base or variant.weights is None:
                yield scores_of(variant)
                continue
            parts = parts or [scores_of(replace(self, weights=one)) for one in np.eye(4).tolist()]
            yield np.tensordot(variant.weights, parts, axes=1)

    def _galleries(self, gallery: Faces) -> list[tuple[float, Faces]]:
        if self.scheme == "pooled":
            return [(1, self._pooled(gallery))]
        weighted = zip(self.weights or DEFAULT_WEIGHTS[self.scheme], VIEWS, strict=True)
        return [(weight, self._view(gallery, name)) for weight, name in weighted if weight]

    def _pooled(self, gallery: Faces) -> Faces:
        """All the faces in one view, then all in the next."""

        def make(chosen: Any) -> Faces:
            views, faces = np.divmod(np.arange(len(VIEWS) * len(gallery))[chosen], len(gallery))

            def made(pictures: Array) -> Array:
                return np.stack(
                    [virtual(picture[None], VIEWS[view])[0] for picture, view in zip(pictures, views, strict=True)]
                )

            return self._view(gallery[faces].with_pictures(made), "original")

        return LazyFaces(np.tile(gallery.people, len(VIEWS)), make, math.prod(self.gallery_shape_))

    def _view(self, faces: Faces, name: str) -> Faces:
        return faces.with_pictures(lambda pictures: normalise(virtual(pictures, name), self.needs.own_photometric))


def virtual(pictures: Array, name: str) -> Array:
    """The left face is the left half of the picture, reflected onto its right."""
    own = np.arange(pictures.shape[2])
    columns = {
        "original": own,
        "mirror": own[::-1],
        "left": np.minimum(own, own[::-1]),
        "right": np.maximum(own, own[::-1]),
    }
    return pictures[:, :, columns[name]]


def weight_grid(scheme: Scheme) -> list[dict[str, Any]]:
    """All weights in tenths that the scheme allows, with the two symmetrical faces alike, the original's falling."""
    tenths = [(own, mirror, 10 - own - mirror) for own in range(10, 0, -1) for mirror in range(11 - own)]
    return [
        {"weights": [own / 10, mirror / 10, sides / 20, sides / 20]}
        for own, mirror, sides in tenths
        if {"mirror": sides == 0, "symmetrical": mirror == 0, "proposed": True, "pooled": False}[scheme]
    ]
