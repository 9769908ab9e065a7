"""A run's most confident mistakes, as faces."""

from typing import NamedTuple

import numpy as np

from fr_bench.datasets.manifest import read_manifest
from fr_bench.evaluation.scores import Scores
from fr_bench.pictures.load import load_faces
from fr_bench.pictures.picture import FIT_GALLERY, GALLERY, SOURCE, Frame
from fr_bench.pictures.sheet import png_bytes
from fr_bench.runs import Run


class Shown(NamedTuple):
    caption: str
    png: bytes


def worst_mistakes(run: Run, count: int) -> list[list[Shown]]:
    """The probe, its true match and its wrong match, where the wrong one led by most. Faces are as aligned."""
    scores: Scores = run.scores()[0]
    wrong = np.flatnonzero(scores.ranks > 1)
    worst = wrong[np.argsort(scores.genuine[wrong] - scores.values[wrong].max(axis=1), kind="stable")[:count]]
    pictures, _ = read_manifest(run.folder / "pictures.csv", run.folder, "utf-8")
    named = {picture.name: picture for picture in pictures}
    # With random draws, whichever of a person's pictures is not a probe was their gallery.
    probes = set(scores.probe_names.tolist())
    enrolled = {p.person: p for p in reversed(pictures) if p.role == GALLERY}
    enrolled |= {
        p.person: p for p in reversed(pictures) if p.role not in (SOURCE, FIT_GALLERY) and p.name not in probes
    }
    rows = []
    for probe in worst:
        own, other = (
            scores.probe_people[probe],
            scores.gallery_people[scores.compared[probe, scores.values[probe].argmax()]],
        )
        faces = load_faces([named[scores.probe_names[probe]], enrolled[own], enrolled[other]], Frame()).faces
        captions = (f"probe (rank {scores.ranks[probe]})", f"true match: {own}", f"wrong match: {other}")
        rows.append([Shown(caption, png_bytes(face)) for caption, face in zip(captions, faces, strict=True)])
    return rows
