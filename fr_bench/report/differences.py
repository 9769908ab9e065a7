"""A group of runs against its baseline, as a grid."""

from collections.abc import Collection, Sequence
from pathlib import Path

from fr_bench.evaluation.comparison import LEVEL, against, difference, holm, standings
from fr_bench.report.groups import Entry, best_first
from fr_bench.tables.formats import Figure, Grid
from fr_bench.tables.layout import number

CAPTION = "Percent. Intervals (95%) resample people. p is from a paired permutation test by person, Holm-corrected."


def difference_grid(entries: Sequence[Entry], named: Collection[Path], rank: int) -> Grid:
    """The baseline is the one run that was `named`, or else the best that is not leaky."""
    entries = best_first(entries)
    tallies = [entry.tally for entry in entries]
    chosen = [index for index, entry in enumerate(entries) if entry.run.folder.resolve() in named]
    baseline = chosen[0] if chosen else 0
    differences = [difference(each, tallies[baseline]) for each in tallies]
    if len(chosen) == 1:
        corrected = holm([each.p for index, each in enumerate(differences) if index != baseline])
        corrected.insert(baseline, 1.0)
    else:
        corrected = against(tallies, baseline)
    honest = standings([entry.tally for entry in entries if not entry.leaky] or tallies)
    figure = "accuracy" if entries[0].run.verifies else f"rank{rank}"
    grid: list[list[str | Figure]] = [
        ["run", "select", figure, "low", "high", "difference", "from", "to", "p", "verdict"]
    ]
    for index, (entry, gap, p) in enumerate(zip(entries, differences, corrected, strict=True)):
        value, low, high = (number(100 * each) for each in entry.tally.rate())
        row: list[str | Figure] = [entry.label, entry.run.metrics[0]["select"] + " LEAKY" * entry.leaky]
        row += [Figure(value, "" if entry.leaky else honest[index]), Figure(low), Figure(high)]
        if index == baseline:
            row += ["", "", "", "", "baseline"]
        else:
            verdict = "not told apart" if p >= LEVEL else "better" if gap.value > 0 else "worse"
            row += [*(Figure(number(100 * each)) for each in gap[:3]), Figure(f"{p:.2g}"), verdict]
        grid.append(row)
    return grid
