"""The report's plots for one group of runs, as SVG."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from fr_bench.arrays import Array
from fr_bench.evaluation.identification import outcomes
from fr_bench.evaluation.roc import identification_trials
from fr_bench.evaluation.verification import pair_trials
from fr_bench.fingerprint import fingerprint
from fr_bench.plots import Curves, draw_curves, panels, plain, rendered
from fr_bench.protocol import POOLED
from fr_bench.report.groups import Entry

# More lines than this cannot be read.
MOST_CURVES = 8
HIGHEST_RANK = 20


def charts(entries: Sequence[Entry]) -> Iterator[tuple[str, bytes]]:
    """Titles and pictures. `entries` come best first."""
    verifies, shown = entries[0].run.verifies, entries[:MOST_CURVES]
    rate, best = "Accuracy %" if verifies else "Rank-1 %", f" of the best {len(shown)}" * (len(shown) < len(entries))
    rocs, cmcs = {}, {}
    for entry in shown:
        splits = entry.run.scores()
        curve = (pair_trials(splits[0]) if verifies else identification_trials(splits, POOLED)).curve
        levels = np.logspace(-3, 0, 150)
        rocs[entry.label] = (levels, 100 * np.interp(levels, curve.false_accepts, curve.true_accepts))
        if not verifies:
            ranks = min(HIGHEST_RANK, len(splits[0].gallery_people))
            cmcs[entry.label] = (np.arange(ranks) + 1, 100 * outcomes(splits, POOLED).cmc(ranks))
    if cmcs:
        yield f"CMC{best}", _chart(cmcs, "Rank", "Identified %", "whole")
    yield f"ROC{best}", _chart(rocs, "False accept rate", "True accept %", "log")
    for key, curves in sweeps(entries).items():
        values = np.concatenate([x for x, *_ in curves.values()])
        yield (
            f"Sweep of {key}",
            _chart(curves, key, rate, "log" if 0 < 100 * values.min() <= values.max() else "linear", marker="o"),
        )
    yield "Accuracy against time", _against_time(entries, rate)


def sweeps(entries: Sequence[Entry]) -> dict[str, dict[str, tuple[Array, ...]]]:
    """For each numeric setting, the series of runs that differ in it alone."""
    series: dict[tuple[str, str], list[tuple[float, Entry]]] = {}
    typed = {setting.partition("=")[0] for entry in entries for setting in entry.run.metrics[0]["settings"].split()}
    for entry in entries:
        settings = dict(_flat({**entry.run.config, "output_dir": ""}))
        for key in sorted(typed):
            if type(settings.get(key)) in (int, float):
                series.setdefault((key, fingerprint(settings | {key: None})), []).append((settings[key], entry))
    found: dict[str, dict[str, tuple[Array, ...]]] = {}
    for (key, _), points in series.items():
        if len({value for value, _ in points}) > 1 and len(found.setdefault(key, {})) < MOST_CURVES:
            label = " ".join(word for word in points[0][1].label.split() if not word.startswith(f"{key}="))
            x, *rates = np.array(sorted((value, *entry.tally.rate()) for value, entry in points)).T
            found[key][label] = (x, *(100 * each for each in rates))
    return found


def _flat(config: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in config.items():
        yield from _flat(value, f"{prefix}{key}.") if isinstance(value, Mapping) else [(prefix + key, value)]


def _chart(curves: Curves, x_label: str, y_label: str, scale: str, **style: Any) -> bytes:
    figure, (axes,) = panels(1, width=5.4)
    draw_curves(axes, curves, x_label, y_label, **style)
    if scale == "whole":
        axes.locator_params(axis="x", integer=True)
    else:
        axes.set_xscale(scale)
    if len(curves) == 1:
        axes.set_title(plain(next(iter(curves))), fontsize="medium")
    return rendered(figure, "svg")


def _against_time(entries: Sequence[Entry], y_label: str) -> bytes:
    figure, (axes,) = panels(1, width=5.4)
    named: set[str] = set()
    for entry in entries:
        metrics, (value, low, high) = entry.run.metrics[0], 100 * np.array(entry.tally.rate())
        seconds = max(metrics["fit_seconds"] + metrics["score_seconds"], 1e-3)
        axes.errorbar(
            seconds, value, [[value - low], [high - value]], fmt="o", color="C0", elinewidth=0.5, markersize=4
        )
        if metrics["method"] not in named and len(named) < 2 * MOST_CURVES:
            named.add(metrics["method"])
            axes.annotate(plain(metrics["method"]), (seconds, value), (4, 2), textcoords="offset points", size=8)
    axes.set(xlabel="Seconds to fit and score", ylabel=y_label)
    if axes.dataLim.xmax > 20 * axes.dataLim.xmin:
        axes.set_xscale("log")
    axes.margins(x=0.2)
    axes.grid(alpha=0.3)
    return rendered(figure, "svg")
