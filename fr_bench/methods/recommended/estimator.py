"""The recommended method as an estimator: what is learned from which faces, and in what order."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated

import numpy as np

from fr_bench.errors import SettingError
from fr_bench.faces import Faces
from fr_bench.features.base import Features
from fr_bench.features.network import Network, NetworkCrops
from fr_bench.methods.adapted import AdaptedNetwork
from fr_bench.methods.base import EmbeddingMethod, Needs, Working, require_pictures, unless
from fr_bench.methods.recommended.camera import Camera
from fr_bench.methods.recommended.enlarge import Enlarger, learn_enlarger
from fr_bench.methods.recommended.filters import learn_filters
from fr_bench.methods.recommended.metric import emphasised, gallery_mean, learn_local_axes, learn_whitening, localised
from fr_bench.methods.recommended.network import NetworkBranch
from fr_bench.methods.recommended.pictures import PictureDescriber, log_brightness, oval_weights, pooled
from fr_bench.methods.recommended.straighten import learn_straightener
from fr_bench.methods.recommended.surprise import learn_cell_model
from fr_bench.methods.recommended.vectors import VectorDescriber, learn_vector_describer
from fr_bench.numerics.scatter import centred, class_means, gram
from fr_bench.numerics.vectors import unit
from fr_bench.settings import Fraction, Natural, Range, Seed
from fr_bench.support.arrays import Array, in_blocks, row_blocks
from fr_bench.support.threads import steady_rounding

# Faces are described at twice the probes' side, within these limits.
SMALLEST_FRAME, LARGEST_FRAME = 24, 64
# A cell's side in pixels of that frame, and the cells a side.
SMALLEST_CELL, MOST_CELLS = 4, 12
# Faces this small have little but their shading to go by. Their light is left as it is, and their enlarging is learned.
TINY_PIXELS = 16 * 16
# The most faces of one domain that a step learns from. The within-person scatter takes the whole source.
FILTER_FACES, TRAINING_FACES = 200, 1000
# The views of each gallery face that show how a cell varies, and the source's weight against the gallery's views.
CELL_VIEWS, SOURCE_WEIGHT = 4, 3
BLOCK_FACES, BLOCK_VIEWS = 512, 2048
LUMA = np.array([0.299, 0.587, 0.114])

# Any smaller, and a Cholesky factorisation in float32 may fail.
Ridge = Annotated[float, Range(0.01, 1e6)]


@dataclass(kw_only=True)
class Recommended(EmbeddingMethod):
    """Local features at the probes' resolution, whitened by how one person varies and what the gallery shares.

    docs/recommended.md explains the steps.

    Parameters:
        patch_sides: One filter bank for each odd side.
        filter_pairs: The filters in a bank, each with its mirror image.
        even_light: Divide each pixel by the light around it, unless the probes are tiny.
        distrust: How steeply a cell loses weight as it grows unlike a face's.
        mirror: Average each face's features with its mirror image's.
        oval: Weight cells towards the middle of the face.
        enlarge: Learn the detail that tiny probes lack, and do not only interpolate.
        straighten: Also describe each face with its shift and pose undone.
        virtual_views: The random views of each gallery face.
        spoil_views: Blur and noise in those views.
        source_variation: Use the source's within-person scatter.
        dimensions: The most numbers in an embedding.
        ridge: On the within-person scatter of pictures, as a share of its mean eigenvalue.
        contrast: The weight of the scatter between gallery pictures.
        locality: The share that covariances of distant cells lose.
        emphasis: The extra weight of directions in which people differ. It grows as the probes shrink.
        vector_ridge: `ridge` for feature vectors of whole probes.
        low_vector_ridge: `ridge` for feature vectors of shrunk probes.
        network: Features to describe the pictures with as well.
        network_share: Their weight in the score.
        steps: Of adapting a network that is given as the features. With 0 it stays as it is.
        seed: Of the views, the k-means and the adapting.

    Attributes:
        branch_: The fit on the network's vectors, if there is one.
        describer_: What turns a face into local features.
        axes_: Their principal axes.
        mean_: The gallery's centre on those axes.
        whitening_: The metric.
    """

    photometric = "none"
    spares_source = aligned = True

    patch_sides: list[Annotated[int, Range(3, 15)]] = field(default_factory=lambda: [3, 5])
    filter_pairs: Annotated[int, Range(1, 256)] = 16
    even_light: bool = True
    distrust: Annotated[float, Range(0, 6)] = 3.0
    mirror: bool = True
    oval: bool = True
    enlarge: bool = True
    straighten: bool = True
    virtual_views: Annotated[int, Range(0, 256)] = 12
    spoil_views: bool = True
    source_variation: bool = True
    dimensions: Annotated[int, Range(2, 8192)] = 2560
    ridge: Ridge = 0.1
    contrast: Annotated[float, Range(0, 10)] = 0.3
    locality: Fraction = 0.6
    emphasis: Fraction = 0.05
    vector_ridge: Ridge = 3.0
    low_vector_ridge: Ridge = 0.6
    network: Features | None = None
    network_share: Fraction = 0.6
    steps: Natural = AdaptedNetwork.steps
    seed: Seed = 0

    @property
    def coupled(self) -> bool:
        return True

    @property
    def needs(self) -> Needs:
        return replace(super().needs, colour=bool(self.network and self.network.colour))

    def on(self, features: Features, shrunk: bool) -> Working:
        if not isinstance(features, Network) or self.network:
            return Working(self, features)
        if self.steps and features.adaptable:
            adapted = AdaptedNetwork(network=features, steps=self.steps, seed=self.seed)
            return Working(adapted, NetworkCrops(network=features))
        notes = (
            ("Only a face network in an ONNX file can be adapted, so this one stays as it is.",) if self.steps else ()
        )
        # On shrunk probes it then does better beside the learned filters than alone.
        return Working(replace(self, network=features), Features(), notes) if shrunk else Working(self, features, notes)

    def files(self) -> list[Path]:
        return self.network.files() if self.network else []

    def idle(self, shrunk: bool, pictures: bool) -> dict[str, str]:
        of_pictures = (
            "patch_sides filter_pairs even_light distrust mirror oval straighten virtual_views spoil_views ridge "
            "contrast locality emphasis"
        )
        return (
            unless(pictures, "features=pixels", *of_pictures.split())
            | unless(pictures and shrunk, "features=pixels, and shrunk probes", "enlarge")
            | unless(not pictures or self.network, "feature vectors", "vector_ridge", "low_vector_ridge")
            | unless(self.network, "a network that is not adapted, and shrunk probes", "network_share")
            | unless(not self.steps, "a face network in an ONNX file", "steps")
        )

    def check(self, prefix: str = "") -> None:
        super().check(prefix)
        if not self.patch_sides or any(side % 2 == 0 for side in self.patch_sides):
            raise SettingError(f"{prefix}patch_sides must list odd numbers, as in [3,5], not {self.patch_sides}.")

    def learn(self, source: Faces, gallery: Faces) -> None:
        generator, pictures = np.random.default_rng(self.seed), gallery.samples.ndim > 2
        gallery = _spread(gallery, TRAINING_FACES)
        self.branch_ = None
        if self.network:
            require_pictures(gallery, self)
            self.branch_ = NetworkBranch(self.network, replace(self, network=None), source, gallery)
        source, gallery = source.with_pictures(_grey), gallery.with_pictures(_grey)
        some_source = _spread(source, TRAINING_FACES)
        # The filters' k-means magnifies rounding error.
        with steady_rounding(pictures):
            self.describer_: PictureDescriber | VectorDescriber = (
                self._picture_describer(some_source, gallery, generator)
                if pictures
                else learn_vector_describer(some_source, gallery)
            )
        domains = [each for each in (source, gallery) if len(each)]
        seen = [self.describer_.probes(_spread(each, TRAINING_FACES // 2).low_samples) for each in domains]
        self.axes_ = learn_local_axes(np.concatenate(seen), self.dimensions)

        enrolled = self.axes_(self.describer_.enrolled(gallery.samples, gallery.low))
        self.mean_ = gallery_mean(enrolled, self.axes_(seen[0]))
        self.whitening_ = self._metric(source, gallery, enrolled - self.mean_, generator)

    def transform(self, samples: Array, low: Array | None = None) -> Array:
        """`low` holds the same faces as the probes' camera sees them, if they are at hand."""
        samples = np.asarray(samples)

        def embed(block: slice) -> Array:
            faces, small = samples[block], None if low is None else low[block]
            described = self.describer_.enrolled(_grey(faces), None if small is None else _grey(small))
            return self._embed(described, self.branch_.enrolled(faces, small) if self.branch_ else None)

        return in_blocks(embed, len(samples), 1, BLOCK_FACES, np.float32)

    def transform_probes(self, samples: Array) -> Array:
        samples = np.asarray(samples)

        def embed(block: slice) -> Array:
            faces = samples[block]
            return self._embed(
                self.describer_.probes(_grey(faces)), self.branch_.probes(faces) if self.branch_ else None
            )

        return in_blocks(embed, len(samples), 1, BLOCK_FACES, np.float32)

    def remember(self, gallery: Faces) -> None:
        self.templates_ = gallery.rows(lambda faces: self.transform(faces.samples, faces.low), np.float32)

    def _embed(self, features: Array, by_network: Array | None) -> Array:
        """Unit rows, whose products are weighted means of the network's cosines and the filters'."""
        own, share = unit((self.axes_(features) - self.mean_) @ self.whitening_), self.network_share
        return own if by_network is None else unit(np.hstack([(1 - share) ** 0.5 * own, share**0.5 * by_network]))

    def _metric(self, source: Faces, gallery: Faces, enrolled: Array, generator: np.random.Generator) -> Array:
        within, _ = self._scatter(gallery, self.virtual_views, generator)
        of_source, source_people = (
            self._scatter(source, 0, generator) if self.source_variation and len(source) else (0, enrolled[:0])
        )
        if not isinstance(self.describer_, PictureDescriber):
            # On development people, contrast did nothing for feature vectors.
            ridge = self.vector_ridge if gallery.low is None else self.low_vector_ridge
            return learn_whitening(within + of_source, enrolled, ridge, 0.0)
        places = self.describer_.places[self.axes_.groups]
        within, between = localised(within + SOURCE_WEIGHT * of_source, source_people, enrolled, places, self.locality)
        # The smaller the probes, the fewer directions of the features say who it is.
        smallness = max(LARGEST_FRAME / max(self.probe_shape_[:2]), 1)
        return emphasised(
            learn_whitening(within, enrolled, self.ridge, self.contrast), between, self.emphasis * smallness
        )

    def _scatter(self, faces: Faces, virtual: int, generator: np.random.Generator) -> tuple[Array, Array]:
        """The scatter among each person's pictures and their views, and the people's centred means.

        The few people whom a block's end cuts count as two.
        """
        within, means = np.zeros((len(self.axes_.kept),) * 2, dtype=np.float32), []
        order = np.argsort(faces.labels, kind="stable")
        for block in row_blocks(len(faces), 1 + virtual, BLOCK_VIEWS):
            some = faces[order[block]]
            views = [self.axes_(view) for view in self.describer_.views(some, virtual, generator)]
            rows, labels = np.concatenate(views), np.tile(some.labels, len(views))
            means.append(class_means(rows, labels))
            within += gram(rows - means[-1][labels])
        return within, centred(np.concatenate(means))

    def _picture_describer(self, source: Faces, gallery: Faces, generator: np.random.Generator) -> PictureDescriber:
        shape = gallery.low_samples.shape[1:]
        camera, shrunk = Camera(shape, self.spoil_views), shape != gallery.samples.shape[1:]
        enlarger = Enlarger(min(max(2 * max(shape), SMALLEST_FRAME), LARGEST_FRAME))
        tiny = shape[0] * shape[1] <= TINY_PIXELS
        if self.enlarge and shrunk and tiny:
            # The gallery gets most of the views, because its faces are the ones to come back as probes.
            domains = ((source, min(self.virtual_views, 1)), (gallery, 2 * self.virtual_views))
            pairs = (
                pair for faces, virtual in domains if len(faces) for pair in camera.views(faces, virtual, generator)
            )
            enlarger = learn_enlarger(pairs, enlarger.size)
        source, gallery = (_spread(each, FILTER_FACES) for each in (source, gallery))
        views = [seen for seen, _ in camera.views(gallery, min(self.virtual_views, CELL_VIEWS), generator)]
        even_light = self.even_light and not tiny
        logs = log_brightness(enlarger(np.concatenate([source.low_samples, *views])), even_light)
        real = logs[: len(source) + len(gallery)]
        banks = [learn_filters(real, side, self.filter_pairs, generator) for side in self.patch_sides]
        rows = min(enlarger.size // SMALLEST_CELL, MOST_CELLS)
        cells = pooled(banks, logs, rows)
        own = class_means(cells[len(source) :], np.tile(np.arange(len(gallery)), len(views)))
        weights = oval_weights(rows) if self.oval else np.ones((rows, rows), dtype=np.float32)
        return PictureDescriber(
            camera=camera,
            enlarger=enlarger,
            even_light=even_light,
            straightener=learn_straightener(real, generator) if self.straighten else None,
            banks=banks,
            model=learn_cell_model(cells, gallery_mean(own, cells)),
            distrust=self.distrust,
            weights=weights[:, : (rows + 1) // 2] if self.mirror else weights,
            mirror=self.mirror,
            steady=shrunk and self.virtual_views > 0,
        )


def _grey(samples: Array) -> Array:
    return samples @ LUMA if samples.ndim == 4 else samples


def _spread(faces: Faces, most: int) -> Faces:
    """At most `most` faces, evenly spaced."""
    return faces if len(faces) <= most else faces[np.arange(most) * len(faces) // most]
