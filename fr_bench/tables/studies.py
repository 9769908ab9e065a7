"""The figures that need more than a run's scores."""

from collections.abc import Mapping
from functools import partial

import numpy as np
from matplotlib.figure import Figure

from fr_bench.errors import NotApplicableError
from fr_bench.evaluation.intervals import rate
from fr_bench.experiment.protocol import make_split
from fr_bench.experiment.runner import Plan
from fr_bench.faces import Faces
from fr_bench.methods.edfl import EDFL, virtual_offsets
from fr_bench.methods.fusion import VIEWS, virtual
from fr_bench.numerics.pca import fit_pca
from fr_bench.numerics.scatter import variations
from fr_bench.numerics.vectors import cosines, flatten
from fr_bench.pictures.sheet import contact_sheet
from fr_bench.storage.runs import Run
from fr_bench.support.arrays import Array
from fr_bench.support.files import csv_text
from fr_bench.support.fingerprint import file_fingerprint
from fr_bench.support.plots import COLUMN, draw_curves, for_print, legend_above, panels
from fr_bench.support.progress import progress
from fr_bench.support.reuse import Arrays, Store

PEOPLE_SHOWN = 8
VIRTUAL_SHOWN = 7
LOSS_POINTS = 24


def convergence_files(plans: Mapping[str, Plan], cache: Store) -> dict[str, str | bytes]:
    """The objectives have other sizes on each pair of databases, so they are drawn against their first values."""
    kinds = [("W step", "objective"), ("Q step", "objective"), ("round", "objective"), ("round", "rank-1 %")]
    curves, rows = [dict[str, tuple[Array, ...]]() for _ in kinds], []
    for title, plan in plans.items():
        # A run's key leaves out the code of the tables, and so of this file.
        key = plan.identity.key, plan.identity.code, file_fingerprint(__file__)
        *series, rates = cache.fetch("convergence", key, partial(_convergence, plan))
        for own, values in zip(curves, series, strict=False):
            own[title] = (np.arange(len(values)) + 1, 100 * (values - values[0]) / abs(values[0]))
        curves[-1][title] = (np.arange(len(rates)) + 1, *(100 * rates.T))
        for (x, y), values in zip(kinds, [*series, 100 * rates[:, 0]], strict=True):
            rows += [[title, x, step, y, f"{value:.6g}"] for step, value in enumerate(values, start=1)]

    def draw() -> Figure:
        figure, all_axes = panels(len(kinds), 2, COLUMN / 2, 1.6)
        for axes, own, (x, y) in zip(all_axes, curves, kinds, strict=True):
            y_label = "Rank-1 %" if y != "objective" else "Objective, change %"
            lines = draw_curves(axes, own, x[0].upper() + x[1:], y_label, marked=True, legend=False)
            axes.locator_params(axis="x", integer=True, nbins=5)
        legend_above(figure, dict(zip(plans, lines, strict=True)))
        return figure

    return {**for_print(draw), "curves.csv": csv_text(["pair", "x", "step", "y", "value"], rows)}


def loss_files(run: Run) -> dict[str, str | bytes]:
    """A network's training loss, as the means of some stretches of steps, each with its 95% interval."""
    if not (path := run.folder / "loss.csv").is_file():
        return {}
    losses = np.loadtxt(path, delimiter=",", skiprows=1, usecols=1, ndmin=1)
    stretches = np.array_split(losses, min(LOSS_POINTS, len(losses)))
    ends, means = np.cumsum(list(map(len, stretches))), np.array(list(map(np.mean, stretches)))
    half = np.array([1.96 * own.std() / len(own) ** 0.5 for own in stretches])

    def draw() -> Figure:
        figure, (axes,) = panels(1, 1, COLUMN, 2.0)
        draw_curves(axes, {"": (ends, means, means - half, means + half)}, "Step", "Loss of both channels, nats", True)
        return figure

    rows = [(end, f"{mean:.3f}") for end, mean in zip(ends, means, strict=True)]
    return {**for_print(draw), "curves.csv": csv_text(["last step", "mean loss"], rows)}


def fusion_faces_sheet(plan: Plan) -> bytes:
    """A row for each of some gallery faces: itself, its mirror image, and its left- and right-symmetrical faces."""
    target, frame = plan.target.faces, plan.experiment.pipeline.preprocess.frame
    faces = target.only(make_split([], target.pictures).gallery[:PEOPLE_SHOWN]).faces(frame)
    return contact_sheet(np.array([virtual(face[None], view)[0] for face in faces for view in VIEWS]), len(VIEWS))


def edfl_faces_sheet(plan: Plan) -> bytes:
    """A row for each of some gallery faces: itself, then its virtual pictures."""
    method, source, gallery = _edfl_inputs(plan)
    pca, reduced = fit_pca(source.samples, method.energy, method.drop)
    offsets = virtual_offsets(reduced, variations(reduced, source.labels), pca(gallery.samples), method.sparsity)
    offsets = np.pad(offsets[:PEOPLE_SHOWN, :VIRTUAL_SHOWN], [(0, 0), (1, 0), (0, 0)]) @ pca.axes.T
    faces = (flatten(gallery.samples)[:PEOPLE_SHOWN, None] + offsets).reshape(
        *offsets.shape[:2], *gallery.samples.shape[1:]
    )
    low, span = faces.min(axis=(1, 2, 3), keepdims=True), np.ptp(faces, axis=(1, 2, 3), keepdims=True)
    return contact_sheet(np.concatenate(255 * (faces - low) / np.maximum(span, 1e-12)).astype(np.uint8), faces.shape[1])


def _convergence(plan: Plan) -> Arrays:
    """The objectives of the first round's W steps and Q steps, and each round's objective and rank-1 rate."""
    (method, source, gallery), split = _edfl_inputs(plan), make_split([], plan.target.faces.pictures)
    people = np.array([picture.person for picture in split.probes])
    pca, reduced = fit_pca(source.samples, method.energy, method.drop)
    enrolled = pca(gallery.samples)
    probes = pca(plan.experiment.pipeline.described_probes(plan.target.faces.only(split.probes)))
    first, objectives, hits = None, [], []
    for each in progress(method.printed_rounds(method.terms(reduced, source.labels, enrolled)), "EDFL"):
        first = first or each
        objectives.append(each.objective)
        nearest = cosines(probes @ each.directions, enrolled @ each.directions).argmax(axis=1)
        hits.append(rate((gallery.people[nearest] == people) & ~split.missed, people))
    assert first is not None
    return np.array(first.w_objectives), np.array(first.q_objectives), np.array(objectives), np.array(hits)


def _edfl_inputs(plan: Plan) -> tuple[EDFL, Faces, Faces]:
    pipeline, target = plan.experiment.pipeline, plan.target.faces
    if not isinstance(pipeline.method, EDFL) or not plan.source:
        raise NotApplicableError("This figure is about EDFL.")
    gallery = target.only(make_split([], target.pictures).gallery)
    return pipeline.method, pipeline.described(plan.source, as_source=True), pipeline.described(gallery)
