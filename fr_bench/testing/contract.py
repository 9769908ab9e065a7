"""What every method and dataset must do. The test suite and `fr-bench check` run the same checks."""

import copy
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from fr_bench.datasets.base import Dataset, Use, by_person
from fr_bench.datasets.orl import Demo
from fr_bench.datasets.pairs import pairs_in
from fr_bench.errors import FrBenchError, NotApplicableError, explain
from fr_bench.experiment.experiment import Experiment
from fr_bench.experiment.guards import Guard
from fr_bench.experiment.protocol import make_split
from fr_bench.experiment.reading import read_dataset
from fr_bench.faces import Faces
from fr_bench.methods.base import Method
from fr_bench.pictures.photometric import normalise
from fr_bench.pictures.picture_set import PictureSet
from fr_bench.pictures.preprocess import Preprocess
from fr_bench.recogniser.pipeline import Pipeline
from fr_bench.support.arrays import Array
from fr_bench.support.fingerprint import fingerprint

_PREPROCESS = Preprocess(size=32, probe_size=8)
# Scores of one probe may differ by this share of their range between batches, from rounding in float32.
_ROUNDING = 1e-3


class ContractError(FrBenchError):
    """A method or a dataset breaks the contract."""


class _Problem(NamedTuple):
    source: Faces
    gallery: Faces
    probes: Array
    truth: Array


def deterministic(method: Method) -> None:
    """Two fits on the same data give the same scores."""
    problem = _problem(method)
    first, second = (_fitted(method, problem).decision_function(problem.probes) for _ in range(2))
    require(np.array_equal(first, second), "two fits gave different scores; draw randomness from a seed")


def leaves_inputs_unchanged(method: Method) -> None:
    """Fitting and scoring change neither the arrays nor the parameters."""
    problem, method = _problem(method), copy.deepcopy(method)
    before = _inputs(problem, method)
    method.fit(problem.source, problem.gallery).decision_function(problem.probes)
    require(_inputs(problem, method) == before, "an input array or a parameter was changed")


def scores_each_probe_alone(method: Method) -> None:
    """A probe's scores do not depend on the other probes, their order or earlier calls."""
    problem = _problem(method)
    fitted = _fitted(method, problem)
    alone = fitted.decision_function(problem.probes[3:4])
    together = fitted.decision_function(problem.probes)
    backwards = fitted.decision_function(problem.probes[::-1])[::-1]
    gap = max(np.abs(together - backwards).max(), np.abs(together[3:4] - alone).max())
    require(gap <= _ROUNDING * np.ptp(together), f"a probe's scores moved by {gap:.2g} with the other probes")


def recognises_faces(method: Method) -> None:
    """There is one column a person, and a higher score means more alike."""
    problem = _problem(method)
    _require_recognition(_fitted(method, problem), problem)


def enrols_a_new_gallery(method: Method) -> None:
    """It can enrol other people than it was fitted on, with several pictures each."""
    other = _problem(method, gallery=range(28, 37), gallery_size=2)
    _require_recognition(_fitted(method, _problem(method)).enrol(other.gallery), other)


def survives_degenerate_data(method: Method) -> None:
    """On tiny, flat or repeated data it gives finite scores or a clear refusal."""
    for name, problem in _degenerate_problems(method):
        try:
            scores = _fitted(method, problem).decision_function(problem.probes)
        except FrBenchError:
            continue
        except Exception as error:
            raise ContractError(f"with {name} it raised {error!r}; raise NotApplicableError instead") from error
        require(np.isfinite(scores).all(), f"with {name} its scores are not finite")


METHOD_CHECKS: tuple[Callable[[Method], None], ...] = (
    deterministic,
    leaves_inputs_unchanged,
    scores_each_probe_alone,
    recognises_faces,
    enrols_a_new_gallery,
    survives_degenerate_data,
)


def lists_the_same_twice(dataset: Dataset, use: Use) -> None:
    """The dataset gives the same pictures, in the same order, every time."""
    require(dataset.listing(use) == dataset.listing(use), "two listings differ; sort the files, and seed any draw")


def has_readable_faces(dataset: Dataset, use: Use) -> None:
    """Every picture exists, decodes and can be aligned."""
    read_dataset(dataset, use)


def has_a_sound_protocol(dataset: Dataset, use: Use) -> None:
    """A source has two people; a target has a gallery, and probes that are no copies of it; pairs have both kinds."""
    listing, within = read_dataset(dataset, use)
    if use == "source":
        require(len(by_person(within.pictures)) > 1, "the source shows one person")
    elif use == "pairs":
        require(len({pair.same for pair in pairs_in(within.pictures)}) == 2, "the pairs are all of one kind")
    else:
        split, guard = make_split([], within.pictures), Guard([], allows_copies=dataset.copies == "report")
        gallery = split.unprobed_gallery if listing.mean_gallery else split.gallery
        guard.check(within[:0], within.only(gallery), within.only(split.probes))


DATASET_CHECKS: tuple[Callable[[Dataset, Use], None], ...] = (
    lists_the_same_twice,
    has_readable_faces,
    has_a_sound_protocol,
)


def runs_at_both_resolutions(pipeline: Pipeline) -> None:
    """With whole probes and with shrunk ones, at the sizes that runs use, it scores or gives a clear refusal."""
    pictures, refusals = _demo().pictures, []
    source = _demo().only(picture for index, picture in enumerate(pictures[:120]) if index % 10 < 4)
    gallery, probes = _demo()[200:280:10], _demo()[207:280:10]
    sizes = dict.fromkeys([pipeline.preprocess.probe_size, None, *(min(n, pipeline.preprocess.size) for n in (16, 8))])
    for size in sizes:
        try:
            at_size = replace(pipeline, preprocess=replace(pipeline.preprocess, probe_size=size))
            at_size.fit(source, gallery).decision_function(probes)
        except NotApplicableError as error:
            refusals.append(str(error))
        except Exception as error:
            where = (
                f"probes of {size} pixels" if size else "whole probes, for which Faces.low is None (see low_samples),"
            )
            raise ContractError(f"with {where} it raised {explain(error)}") from error
    require(len(refusals) < len(sizes), f"it refuses every size: {refusals[:1]}")


def checked(experiment: Experiment, roles: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each promise of the experiment's method, source or target, and how it is broken, if it is."""
    checks: list[partial[None]] = []
    if "method" in roles:
        checks += [partial(check, experiment.pipeline.method) for check in METHOD_CHECKS]
        checks.append(partial(runs_at_both_resolutions, experiment.pipeline))
    if "source" in roles and experiment.named_source:
        checks += [partial(check, experiment.named_source, "source") for check in DATASET_CHECKS]
    if "target" in roles:
        checks += [partial(check, experiment.target, experiment.task.use) for check in DATASET_CHECKS]
    for check in checks:
        try:
            check()
            yield str(check.func.__doc__), ""
        except Exception as error:
            yield str(check.func.__doc__), explain(error)


def _inputs(problem: _Problem, method: Method) -> str:
    arrays = [(faces.samples, faces.people, faces.low) for faces in (problem.source, problem.gallery)]
    return fingerprint(arrays, problem.probes, method.get_params(deep=False))


def require(condition: object, fault: str) -> None:
    if not condition:
        raise ContractError(fault)


def _require_recognition(fitted: Method, problem: _Problem) -> None:
    people = len(problem.gallery.classes)
    hits = np.mean(fitted.predict(problem.probes) == problem.truth)
    require(hits >= 2 / people, f"it recognised {hits:.0%} of easy faces; is a higher score more alike?")


def _fitted(method: Method, problem: _Problem) -> Method:
    return copy.deepcopy(method).fit(problem.source, problem.gallery)


@cache
def _demo() -> PictureSet:
    return PictureSet(Demo().everything())


@cache
def _demo_faces() -> Array:
    """(people, pictures, height, width)"""
    return _demo().faces(_PREPROCESS.frame).reshape(40, 10, _PREPROCESS.size, -1) / 255


def _problem(
    method: Method,
    source: range = range(12),
    gallery: range = range(20, 28),
    gallery_size: int = 1,
    pictures: int = 4,
    alter: Callable[[Array], Array] = lambda faces: faces,
) -> _Problem:
    needs = method.needs

    def faces(people: range, shots: slice) -> Faces:
        chosen = alter(_demo_faces())[list(people), shots]
        high = np.concatenate(chosen)
        high = np.repeat(high[..., None], 3, axis=3) if needs.colour else high
        low = normalise(_PREPROCESS.shrink(high), needs.photometric) if needs.coupled else None
        names = np.repeat([f"s{person}" for person in people], chosen.shape[1])
        return Faces(normalise(high, needs.photometric), names, low)

    probes = faces(gallery, slice(7, 10))
    return _Problem(
        faces(source, slice(pictures)), faces(gallery, slice(gallery_size)), probes.low_samples, probes.people
    )


def _degenerate_problems(method: Method) -> Iterator[tuple[str, _Problem]]:
    def blacken(people: slice, shots: slice) -> Callable[[Array], Array]:
        def alter(faces: Array) -> Array:
            faces = faces.copy()
            faces[people, shots] = 0
            return faces

        return alter

    everyone = slice(None)
    yield "two people", _problem(method, range(2), range(20, 22), pictures=2)
    yield "three people", _problem(method, range(3), range(20, 23), pictures=3)
    yield "a gallery of one", _problem(method, gallery=range(20, 21))
    yield "one source person", _problem(method, source=range(1), pictures=6)
    yield "one picture a person", _problem(method, pictures=1)
    yield "repeated pictures", _problem(method, alter=lambda faces: faces[:, [0] * 10])
    yield "one face throughout", _problem(method, alter=lambda faces: faces[[0] * 40][:, [0] * 10])
    yield "black pictures", _problem(method, alter=blacken(everyone, everyone))
    yield "a black gallery", _problem(method, alter=blacken(slice(20, 40), slice(1)))
    yield "black probes", _problem(method, alter=blacken(slice(20, 40), slice(7, 10)))
