"""What every method is: fit on a source and a gallery, enrol any gallery, score probes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import ClassVar, Literal, Self

import numpy as np

from fr_bench.arrays import Array, row_blocks
from fr_bench.errors import DataError, NotApplicableError
from fr_bench.faces import Faces, checked_faces, checked_samples
from fr_bench.features.base import Features
from fr_bench.numerics.vectors import flatten, squared_distances, squared_norms, unit
from fr_bench.settings import Component

Metric = Literal["cosine", "euclidean"]


@dataclass(kw_only=True)
class Method(Component, ABC):
    """A subclass is a dataclass of its parameters that writes `learn`, `remember` and `compare`."""

    # The photometric step that `preprocess.photometric=auto` gives this method.
    photometric: ClassVar[str] = "standard"

    @property
    def takes_source(self) -> bool:
        return True

    @property
    def coupled(self) -> bool:
        """Whether it matches low-resolution probes against a high-resolution gallery."""
        return False

    @property
    def gallery_copies(self) -> int:
        """At most how many single-precision copies of the gallery it keeps, for the estimate of a job's size."""
        return 1

    @abstractmethod
    def learn(self, source: Faces, gallery: Faces) -> None:
        """Learn from checked data. For a method that takes no source, `source` is empty."""

    @abstractmethod
    def remember(self, gallery: Faces) -> None:
        """Store what `compare` needs of a gallery. Through `gallery.rows`, a huge one is never held whole."""

    @abstractmethod
    def compare(self, probes: Array) -> Array:
        """Scores (probes, enrolled people), higher when more alike. No probe may affect another's."""

    def fit(self, source: Faces | None, gallery: Faces) -> Self:
        self.check()
        gallery = checked_faces(gallery, "gallery")
        self.gallery_shape_ = gallery.samples.shape[1:]
        self.probe_shape_ = gallery.low_samples.shape[1:] if self.coupled else self.gallery_shape_
        if not self.takes_source:
            source = gallery[:0]
        elif source is None:
            raise self.needs_source_error()
        else:
            source = checked_faces(source, "source", self.gallery_shape_)
            if self.coupled:
                checked_samples(source.low_samples, "low-resolution source", self.probe_shape_)
        self.learn(source, gallery)
        return self.enrol(gallery)

    def enrol(self, gallery: Faces) -> Self:
        """Replace the gallery, keeping what was learned."""
        self._require_fit()
        gallery = checked_faces(gallery, "gallery", self.gallery_shape_)
        self.classes_ = gallery.classes
        self.gallery_labels_ = gallery.labels
        self.remember(gallery)
        return self

    def decision_function(self, probes: Array) -> Array:
        """Scores (probes, people in `classes_`), higher when more alike."""
        self._require_fit()
        probes = checked_samples(probes, "probes", self.probe_shape_)
        blocks = row_blocks(len(probes), max(len(self.gallery_labels_), probes[0].size))
        return np.concatenate([self.compare(probes[block]) for block in blocks])

    def predict(self, probes: Array) -> Array:
        """The best match of each probe. Ties go to the person enrolled first."""
        best = self.decision_function(probes).argmax(axis=1)
        return self.classes_[best]

    def scores_over(self, variants: Iterable[Self], scores_of: Callable[["Method"], Array]) -> Iterator[Array]:
        """The scores of each variant in a grid. A method whose variants share work may do it once."""
        return map(scores_of, variants)

    def take_over(self, features: Features, shrunk: bool) -> bool:
        """Whether the method will compute these features itself, and so wants the pictures instead."""
        return False

    def extra_bytes(self, source: int, gallery: int) -> float:
        """Memory for so many pictures, beyond the few copies of them that any method is allowed."""
        return 0

    def people_seen(self) -> list[str]:
        """Whom loaded weights were trained on, if they say. The runner refuses to test those people."""
        return []

    def artifacts(self) -> dict[str, bytes]:
        """Files that a fitted method adds to its run's folder."""
        return {}

    def best_of_each_person(self, scores: Array) -> Array:
        """Reduce scores against gallery pictures to scores against people."""
        if len(self.classes_) == len(self.gallery_labels_):
            return scores
        order = np.argsort(self.gallery_labels_, kind="stable")
        starts = np.searchsorted(self.gallery_labels_[order], np.arange(len(self.classes_)))
        return np.maximum.reduceat(scores[:, order], starts, axis=1)

    def needs_source_error(self) -> NotApplicableError:
        return NotApplicableError(
            f"{type(self).__name__} learns from a source set, and none was given. "
            "Name one, as in source=demo, or use a method that takes none, such as sda."
        )

    def _require_fit(self) -> None:
        if not hasattr(self, "gallery_shape_"):
            raise DataError(f"This {type(self).__name__} is not fitted yet. Call fit(source, gallery) first.")


@dataclass(kw_only=True)
class EmbeddingMethod(Method):
    """A method that maps faces to vectors and matches those. A subclass writes `learn` and `transform`."""

    # A subclass may make this a parameter.
    metric = "cosine"

    @abstractmethod
    def transform(self, samples: Array) -> Array:
        """Embed gallery faces, one row each."""

    def transform_probes(self, samples: Array) -> Array:
        return self.transform(samples)

    def remember(self, gallery: Faces) -> None:
        self.templates_ = gallery.rows(lambda faces: self.normalised(self.transform(faces.samples)))

    def compare(self, probes: Array) -> Array:
        embedded = self.normalised(self.transform_probes(probes)).astype(self.templates_.dtype, copy=False)
        if self.metric == "cosine":
            return self.best_of_each_person(embedded @ self.templates_.T)
        return self.best_of_each_person(-np.sqrt(squared_distances(embedded, self.templates_)))

    def normalised(self, embedded: Array) -> Array:
        return unit(embedded) if self.metric == "cosine" else embedded

    def pair_scores(self, first: Array, second: Array) -> Array:
        """Compare two arrays of embeddings row by row."""
        if self.metric == "cosine":
            return np.sum(unit(first) * unit(second), axis=1)
        return -np.sqrt(squared_norms(first - second))


def require_variation(source: Faces, method: Method) -> None:
    """Refuse a source from which no within-person variation can be learned."""
    _, first = np.unique(source.labels, return_index=True)
    rows = flatten(source.samples)
    if len(first) < 2:
        raise NotApplicableError(f"{type(method).__name__} needs at least two people in the source, not one.")
    if all(np.array_equal(row, rows[first[label]]) for row, label in zip(rows, source.labels, strict=True)):
        raise NotApplicableError(
            f"The within-class scatter of the source is zero. {type(method).__name__} needs people with at "
            "least two different pictures each. Use another source, or method=pca."
        )


def require_pictures(faces: Faces, method: Method) -> None:
    if faces.samples.ndim != 3:
        raise NotApplicableError(
            f"{type(method).__name__} works on pictures, not on feature vectors. Use features=pixels."
        )
