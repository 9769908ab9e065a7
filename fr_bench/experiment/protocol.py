"""Which pictures train, which are enrolled and which are tested."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, groupby

import numpy as np

from fr_bench.datasets.base import by_person, by_template
from fr_bench.errors import DataError, NotApplicableError
from fr_bench.evaluation.results import POOLED
from fr_bench.pictures.picture import FIT_GALLERY, GALLERY, PROBE, SOURCE, Picture
from fr_bench.support.arrays import Array


@dataclass(frozen=True)
class Split:
    """One fit and one score matrix. A probe that is in several probe sets is scored once."""

    source: list[Picture]
    gallery: list[Picture]
    fit_gallery: list[Picture]
    probes: list[Picture]  # the frames of a template stand together
    probe_sets: dict[str, Array]  # name to a mask over `probes`; the last is `all`
    # People of the gallery who could not be enrolled, since no face was found in their pictures.
    lost: frozenset[str] = frozenset()

    @property
    def enrolled(self) -> Array:
        return np.array(list(dict.fromkeys(picture.person for picture in self.gallery)))

    @cached_property
    def templates(self) -> list[list[Picture]]:
        """The pictures of each row of the scores. Most often that is one."""
        return [list(own) for _, own in groupby(self.probes, _template_key)]

    @property
    def people(self) -> Array:
        return np.array([own[0].person for own in self.templates])

    @property
    def missed(self) -> Array:
        return np.array([all(frame.faceless for frame in own) for own in self.templates])

    @property
    def frames(self) -> list[int]:
        return list(map(len, self.templates))

    def by_row(self, values: Array, combine: np.ufunc) -> Array:
        """One value for each row of the scores, from one for each picture."""
        return combine.reduceat(values, np.cumsum([0, *self.frames[:-1]]))

    @property
    def unprobed_gallery(self) -> list[Picture]:
        """The gallery without the pictures that are listed as probes too, as the EDFL paper's mean faces have them."""
        probes = set(self.probes)
        return [picture for picture in self.gallery if picture._replace(role=PROBE) not in probes]


def make_split(source: Sequence[Picture], target: Sequence[Picture]) -> Split:
    gallery = [picture for picture in target if picture.role == GALLERY and not picture.faceless]
    sets_of: dict[Picture, set[str]] = {}
    for picture in target:
        if picture.is_probe:
            sets_of.setdefault(picture._replace(role=PROBE), set()).add(picture.role)
    enrolled = {picture.person for picture in gallery}
    if len(enrolled) < 2:
        raise DataError(f"The target's gallery holds {len(enrolled)} people, and recognition needs at least two.")
    if not any(probe.person in enrolled for probe in sets_of):
        raise DataError(
            f"None of the target's {len(sets_of)} probes shows a person of the gallery. "
            "Add probes, and spell each person's name the same way in both."
        )
    names = list(dict.fromkeys(picture.role for picture in target if picture.is_probe))
    templates: dict[object, list[Picture]] = {}
    for probe in sets_of:
        templates.setdefault(_template_key(probe), []).append(probe)
    probes = list(chain.from_iterable(templates.values()))
    masks = {name: np.array([name in sets_of[probe] for probe in probes]) for name in names if len(names) > 1}
    if POOLED in masks:
        raise DataError(f"A probe set is called '{POOLED}', which is the name of all sets pooled. Rename it.")
    masks[POOLED] = np.ones(len(sets_of), dtype=bool)
    fit_gallery = [picture for picture in target if picture.role == FIT_GALLERY]
    lost = frozenset(picture.person for picture in target if picture.role == GALLERY) - enrolled
    return Split(list(source), gallery, fit_gallery, probes, masks, lost)


def _template_key(probe: Picture) -> object:
    return (probe.person, probe.template) if probe.template else probe


def redrawn(split: Split, generator: np.random.Generator) -> Split:
    """Draw each person's gallery at random from all their pictures. A displaced one takes the drawn one's sets."""
    if any(probe.template for probe in split.probes):
        raise NotApplicableError("Drawing a gallery would take frames out of their templates. Leave draws unset.")
    gallery, probes = [], list(split.probes)
    places: dict[str, list[int]] = {}
    for place, probe in enumerate(probes):
        if not probe.faceless:
            places.setdefault(probe.person, []).append(place)
    for person, own in by_person(split.gallery).items():
        own_places = places.get(person, [])
        drawn = set(generator.choice(len(own) + len(own_places), len(own), replace=False).tolist())
        displaced = [index for index in range(len(own)) if index not in drawn]
        entering = [own_places[index - len(own)] for index in sorted(drawn) if index >= len(own)]
        for index, place in zip(displaced, entering, strict=True):
            own[index], probes[place] = probes[place]._replace(role=GALLERY), own[index]._replace(role=PROBE)
        gallery += own
    return replace(split, gallery=gallery, probes=probes)


def person_folds(target: Sequence[Picture], folds: int) -> list[Split]:
    """Test on every `folds`-th person in turn, with all the other people as the source."""
    index = {person: number for number, person in enumerate(by_person(target))}
    if len(index) < 2 * folds:
        raise NotApplicableError(f"{folds} folds need at least {2 * folds} people, not {len(index)}. Lower folds.")
    sources = dict.fromkeys(picture._replace(role=SOURCE) for picture in target if not picture.faceless)
    return [
        make_split(
            [picture for picture in sources if index[picture.person] % folds != fold],
            [picture for picture in target if index[picture.person] % folds == fold],
        )
        for fold in range(folds)
    ]


def held_out_split(source: Sequence[Picture], gallery_size: int = 1) -> Split:
    """A trial made of the source alone: every third person with enough pictures becomes the target."""
    people = {person: by_template(own) for person, own in by_person(source).items()}
    testable = [person for person, own in people.items() if len(own) > gallery_size]
    held_out = dict.fromkeys(testable[::3])
    if len(held_out) < 2:
        raise NotApplicableError(
            f"Holding people out of the source needs at least four with more than {gallery_size} pictures, "
            f"and it has {len(testable)}. Use a larger source."
        )
    target = [
        picture._replace(role=GALLERY if index < gallery_size else PROBE)
        for person in held_out
        for index, unit in enumerate(people[person])
        for picture in unit
    ]
    return make_split([picture for picture in source if picture.person not in held_out], target)
