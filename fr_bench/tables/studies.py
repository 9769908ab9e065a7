"""The figures that need more than a run's scores. Each fills one cell a block, and draws all blocks."""

from collections.abc import Mapping

import numpy as np

from fr_bench.files import csv_text
from fr_bench.pictures.sheet import contact_sheet
from fr_bench.plots import draw_curves, panels, plain, rendered
from fr_bench.runner import Plan
from fr_bench.studies import edfl_convergence, edfl_virtual_faces

PEOPLE_SHOWN = 8
VIRTUAL_SHOWN = 7


def convergence_files(plans: Mapping[str, Plan]) -> dict[str, str | bytes]:
    figure, all_axes = panels(4 * len(plans), columns=4, width=3.4, height=2.8)
    axes, rows = iter(all_axes), []
    for title, plan in plans.items():
        w_steps, q_steps, objectives, hits = edfl_convergence(plan)
        for x_label, y_label, values in (
            ("W step of round 1", "objective", w_steps),
            ("Q step of round 1", "objective", q_steps),
            ("round", "objective", objectives),
            ("round", "rank-1 %", 100 * hits),
        ):
            draw_curves(panel := next(axes), {"": (np.arange(len(values)) + 1, values)}, x_label, y_label, marker=".")
            panel.ticklabel_format(useOffset=False)
            panel.locator_params(axis="x", integer=True)
            panel.set_title(plain(title), fontsize="medium")
            rows += [[title, x_label, step, y_label, f"{value:.6g}"] for step, value in enumerate(values, start=1)]
    return {"figure.png": rendered(figure), "curves.csv": csv_text(["pair", "x", "step", "y", "value"], rows)}


def virtual_faces_sheet(plan: Plan) -> bytes:
    faces = edfl_virtual_faces(plan, PEOPLE_SHOWN, VIRTUAL_SHOWN)
    low, span = faces.min(axis=(1, 2, 3), keepdims=True), np.ptp(faces, axis=(1, 2, 3), keepdims=True)
    return contact_sheet(np.concatenate(255 * (faces - low) / np.maximum(span, 1e-12)).astype(np.uint8), faces.shape[1])
