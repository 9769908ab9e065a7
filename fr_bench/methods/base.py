"""What every method is: fit on a source and a gallery, enrol any gallery, score probes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np

from fr_bench.errors import DataError, NotApplicableError
from fr_bench.faces import Faces, checked_faces, checked_samples
from fr_bench.features.base import Features
from fr_bench.numerics.vectors import flatten, squared_distances, squared_norms, unit
from fr_bench.settings import Component
from fr_bench.support.arrays import Array, row_blocks

Metric = Literal["cosine", "euclidean"]


@dataclass(frozen=True)
class Needs:
    """All that a pipeline and a run ask of a method. A wrapper passes it on whole, with `dataclasses.replace`.

    Parameters:
        source: Whether it learns from a source.
        spares_source: Whether it can do without one all the same.
        colour: Whether its pictures come in RGB.
        aligned: Whether it counts on the eyes' being where the standard crop has them, in ready crops too.
        coupled: Whether it matches low-resolution probes against a high-resolution gallery.
        photometric: The step that `preprocess.photometric=auto` gives it.
        own_photometric: The step that it applies itself, after any other.
        gallery_copies: At most how many single-precision copies of the gallery it keeps.
        extra_bytes: Its further memory for so many source and gallery pictures.
        files: The files, such as weights, that it loads.
        people_seen: Whom those weights were trained on.
    """

    source: bool
    spares_source: bool
    colour: bool
    aligned: bool
    coupled: bool
    photometric: str
    own_photometric: str
    gallery_copies: int
    extra_bytes: Callable[[int, int], float]
    files: Callable[[], list[Path]]
    people_seen: Callable[[], list[str]]


class Working(NamedTuple):
    """The method that is fitted, the features that it is given, and what the user should know of that."""

    method: "Method"
    features: Features
    notes: tuple[str, ...] = ()


@dataclass(kw_only=True)
class Method(Component, ABC):
    """A subclass is a dataclass of its parameters that writes `learn`, `remember` and `compare`.

    It declares its `Needs` by overriding the attributes that `needs` gathers.

    Attributes:
        classes_: The enrolled people, in the order of the scores' columns.
        gallery_labels_: Each enrolled picture's index into `classes_`.
        gallery_shape_: The shape of one gallery face.
        probe_shape_: The shape of one probe.
    """

    photometric: ClassVar[str] = "standard"
    spares_source: ClassVar[bool] = False
    colour: ClassVar[bool] = False
    aligned: ClassVar[bool] = False

    @property
    def needs(self) -> Needs:
        return Needs(
            source=self.takes_source,
            spares_source=self.spares_source,
            colour=self.colour,
            aligned=self.aligned,
            coupled=self.coupled,
            photometric=self.photometric,
            own_photometric="none",
            gallery_copies=self.gallery_copies,
            extra_bytes=self.extra_bytes,
            files=self.files,
            people_seen=self.people_seen,
        )

    @property
    def takes_source(self) -> bool:
        return True

    @property
    def coupled(self) -> bool:
        return False

    @property
    def gallery_copies(self) -> int:
        return 1

    @abstractmethod
    def learn(self, source: Faces, gallery: Faces) -> None:
        """Learn from checked data. Where a method takes no source, or spares it, `source` is empty."""

    @abstractmethod
    def remember(self, gallery: Faces) -> None:
        """Store what `compare` needs of a gallery. Through `gallery.rows`, a huge one is never held whole."""

    @abstractmethod
    def compare(self, probes: Array) -> Array:
        """Scores (probes, enrolled people), higher when more alike. No probe may affect another's."""

    def on(self, features: Features, shrunk: bool) -> Working:
        """A method that can make more of a network than its vectors takes it in, and asks for pictures instead."""
        return Working(self, features)

    def fit(self, source: Faces | None, gallery: Faces) -> Self:
        self.check()
        gallery, needs = checked_faces(gallery, "gallery"), self.needs
        first = gallery[:1]
        self.gallery_shape_ = first.samples.shape[1:]
        self.probe_shape_ = first.low_samples.shape[1:] if needs.coupled else self.gallery_shape_
        if not needs.source or (source is None and needs.spares_source):
            source = first[:0]
        elif source is None:
            raise self.needs_source_error()
        else:
            source = checked_faces(source, "source", self.gallery_shape_)
            if needs.coupled:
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
        return np.concatenate([self._checked_scores(probes[block]) for block in blocks])

    def predict(self, probes: Array) -> Array:
        """The best match of each probe. Ties go to the person enrolled first."""
        best = self.decision_function(probes).argmax(axis=1)
        return self.classes_[best]

    def scores_over(self, variants: Iterable[Self], scores_of: Callable[["Method"], Array]) -> Iterator[Array]:
        """The scores of each variant in a grid. A method whose variants share work may do it once."""
        return map(scores_of, variants)

    def idle(self, shrunk: bool, pictures: bool) -> dict[str, str]:
        """The parameters that have no effect, and what each would need, given the probes and what the features are."""
        return {}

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
        if scores.shape[1:] != self.gallery_labels_.shape:
            raise DataError(f"Scores against {len(self.gallery_labels_)} pictures have the shape {scores.shape}.")
        order = np.argsort(self.gallery_labels_, kind="stable")
        starts = np.searchsorted(self.gallery_labels_[order], np.arange(len(self.classes_)))
        return np.maximum.reduceat(scores[:, order], starts, axis=1)

    def needs_source_error(self) -> NotApplicableError:
        return NotApplicableError(
            f"{type(self).__name__} learns from a source set, and none was given. "
            "Name one, as in source=demo, or use a method that takes none, such as sda."
        )

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "gallery_shape_")

    def __sklearn_tags__(self) -> Any:
        from sklearn.base import BaseEstimator

        return BaseEstimator().__sklearn_tags__()

    def _checked_scores(self, probes: Array) -> Array:
        scores, wanted = np.asarray(self.compare(probes)), (len(probes), len(self.classes_))
        if scores.shape != wanted or scores.dtype.kind not in "biuf":
            raise DataError(
                f"{type(self).__name__}.compare gave {scores.dtype} of the shape {scores.shape}. It must give real "
                f"numbers of the shape {wanted}: a row for each probe, and a column for each person. "
                "self.best_of_each_person(scores) makes that from a column for each picture."
            )
        return scores.astype(np.result_type(scores, np.float32), copy=False)

    def _require_fit(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise DataError(f"This {type(self).__name__} is not fitted yet. Call fit(source, gallery) first.")


@dataclass(kw_only=True)
class EmbeddingMethod(Method):
    """A method that maps faces to vectors and matches those. A subclass writes `learn` and `transform`.

    Attributes:
        templates_: The enrolled pictures' vectors.
    """

    # A subclass may make this a parameter.
    metric = "cosine"

    @abstractmethod
    def transform(self, samples: Array) -> Array:
        """Embed gallery faces, one row each."""

    def transform_probes(self, samples: Array) -> Array:
        return self.transform(samples)

    def remember(self, gallery: Faces) -> None:
        self.templates_ = gallery.rows(lambda faces: embedded(self, faces.samples))

    def compare(self, probes: Array) -> Array:
        rows = embedded(self, probes, as_probes=True).astype(self.templates_.dtype, copy=False)
        if self.metric == "cosine":
            return self.best_of_each_person(rows @ self.templates_.T)
        return self.best_of_each_person(-np.sqrt(squared_distances(rows, self.templates_)))

    def pair_scores(self, first: Array, second: Array) -> Array:
        """Compare two arrays of embeddings row by row."""
        if self.metric == "cosine":
            return np.sum(unit(first) * unit(second), axis=1)
        return -np.sqrt(squared_norms(first - second))


def unless(condition: object, needed: str, *names: str) -> dict[str, str]:
    """For `Method.idle`."""
    return {} if condition else dict.fromkeys(names, needed)


def embedded(method: EmbeddingMethod, samples: Array, as_probes: bool = False) -> Array:
    """`transform` or `transform_probes`, checked, and at unit length if matching is by cosine."""
    rows = np.asarray(method.transform_probes(samples) if as_probes else method.transform(samples))
    if rows.ndim != 2 or len(rows) != len(samples):
        name = type(method).__name__
        raise DataError(f"{name} embedded {len(samples)} faces in the shape {rows.shape}. Give one row for each.")
    rows = rows.astype(np.result_type(rows, np.float32), copy=False)
    return unit(rows) if method.metric == "cosine" else rows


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
    if faces.samples.ndim < 3:
        raise NotApplicableError(
            f"{type(method).__name__} works on pictures, not on feature vectors. Use features=pixels."
        )
