"""A run's most confident mistakes, as faces."""

from typing import NamedTuple

import numpy as np

from fr_bench.datasets.manifest import read_manifest
from fr_bench.errors import DataError
from fr_bench.evaluation.scores import MISSED, Scores
from fr_bench.pictures.picture import FIT_GALLERY, GALLERY, SOURCE
from fr_bench.pictures.picture_set import PictureSet
from fr_bench.pictures.sheet import png_bytes
from fr_bench.storage.runs import Run


class Shown(NamedTuple):
    caption: str
    png: bytes


def worst_mistakes(run: Run, count: int, pictures_dir: str | None) -> list[list[Shown]]:
    """The probe, its true match and its wrong match, where the wrong one led by most. Faces are as aligned."""
    if not isinstance(scores := run.results().splits[0], Scores):
        return []
    wrong = np.flatnonzero((scores.ranks > 1) & (scores.ranks != MISSED))
    worst = wrong[np.argsort(scores.genuine[wrong] - scores.values[wrong].max(axis=1), kind="stable")[:count]]
    listed = run.folder / "pictures.csv"
    pictures = read_manifest(listed, pictures_dir, "utf-8", wanted=lambda p: p.role not in (SOURCE, FIT_GALLERY))
    names = scores.probe_names.tolist()
    if pictures_dir and run.provenance["format"] == 1:  # its names are whole paths, of which only the ends still hold
        names = [next((p.stored_name for p in pictures if name.endswith(f"/{p.stored_name}")), name) for name in names]
    named, probes = {picture.stored_name: picture for picture in pictures}, set(names)
    if not probes <= named.keys():
        raise DataError(f"Some pictures of {listed} are not under {pictures_dir}.")
    # With random draws, whichever of a person's pictures is not a probe was their gallery.
    enrolled = {p.person: p for p in reversed(pictures) if p.role == GALLERY and not p.faceless}
    enrolled |= {p.person: p for name, p in reversed(named.items()) if not (name in probes or p.template or p.faceless)}
    rows = []
    for probe in worst:
        own, other = (
            scores.probe_people[probe],
            scores.gallery_people[scores.compared[probe, scores.values[probe].argmax()]],
        )
        three = PictureSet([named[names[probe]], enrolled[own], enrolled[other]])
        has_own_digest = run.provenance["format"] > 1 and not three.pictures[0].template
        if has_own_digest and three.pixel_digests()[0] != scores.probe_digests[probe]:
            raise DataError(f"{three.pictures[0].path} is not the picture that the run saw.")
        captions = (f"probe (rank {scores.ranks[probe]})", f"true match: {own}", f"wrong match: {other}")
        rows.append([Shown(caption, png_bytes(face)) for caption, face in zip(captions, three.faces(), strict=True)])
    return rows
