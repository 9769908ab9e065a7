"""Measurements that look inside a run, or that come before one."""

import numpy as np

from fr_bench.arrays import Array
from fr_bench.errors import NotApplicableError
from fr_bench.evaluation.scores import columns_of
from fr_bench.faces import Faces
from fr_bench.methods.edfl import EDFL, virtual_offsets
from fr_bench.numerics.pca import fit_pca
from fr_bench.numerics.scatter import variations
from fr_bench.numerics.vectors import cosines, flatten
from fr_bench.progress import progress
from fr_bench.protocol import make_split
from fr_bench.reuse import reuse
from fr_bench.runner import Plan
from fr_bench.views import Views


def edfl_convergence(plan: Plan) -> tuple[Array, Array, Array, Array]:
    """The objectives of the first round's W steps and Q steps, and each round's objective and rank-1."""

    def compute() -> tuple[Array, Array, Array, Array]:
        method, source, gallery = _edfl_inputs(plan)
        pictures = make_split([], plan.target.pictures).probes
        truth = columns_of(np.array([picture.person for picture in pictures]), gallery.people)
        pca, reduced = fit_pca(source.samples, method.energy, method.drop)
        enrolled, probes = pca(gallery.samples), pca(_views(plan).probes(pictures, plan.target))
        first, objectives, hits = None, [], []
        for each in progress(method.printed_rounds(method.terms(reduced, source.labels, enrolled)), "EDFL"):
            first = first or each
            objectives.append(each.objective)
            hits.append(np.mean(cosines(probes @ each.directions, enrolled @ each.directions).argmax(axis=1) == truth))
        assert first is not None
        return np.array(first.w_objectives), np.array(first.q_objectives), np.array(objectives), np.array(hits)

    return reuse("convergence", plan.folder.name, compute)


def edfl_virtual_faces(plan: Plan, people: int, each: int) -> Array:
    """(people, 1 + each, height, width): gallery faces, then their virtual pictures."""
    method, source, gallery = _edfl_inputs(plan)
    pca, reduced = fit_pca(source.samples, method.energy, method.drop)
    offsets = virtual_offsets(reduced, variations(reduced, source.labels), pca(gallery.samples), method.sparsity)
    offsets = np.pad(offsets[:people, :each], [(0, 0), (1, 0), (0, 0)]) @ pca.axes.T
    return (flatten(gallery.samples)[:people, None] + offsets).reshape(*offsets.shape[:2], *gallery.samples.shape[1:])


def _edfl_inputs(plan: Plan) -> tuple[EDFL, Faces, Faces]:
    if not isinstance(method := plan.experiment.method, EDFL) or plan.source is None:
        raise NotApplicableError("This figure is about EDFL.")
    gallery = make_split([], plan.target.pictures).gallery
    return method, _views(plan).training(plan.source_pictures, plan.source), _views(plan).training(gallery, plan.target)


def _views(plan: Plan) -> Views:
    return Views(plan.experiment.preprocess, plan.experiment.features, plan.experiment.method.coupled)
