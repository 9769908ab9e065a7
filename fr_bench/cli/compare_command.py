"""`fr-bench compare`: paired differences between stored runs."""

import argparse
import sys

from fr_bench.cli.options import add_output_dir, positive


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="fr-bench compare",
        description="Compare runs on the same probes, person by person, against the first named or else the best.",
    )
    parser.add_argument(
        "runs", nargs="*", metavar="RUN", help="a run's folder, or a method's name; by default all runs"
    )
    parser.add_argument("--probe-set", default="all", metavar="NAME")
    parser.add_argument("--rank", type=positive, default=1, metavar="K", help="compare rank-K rates (default: 1)")
    parser.add_argument("--format", choices=["text", "csv", "markdown", "latex"], default="text")
    add_output_dir(parser)
    options = parser.parse_intermixed_args(arguments)

    from fr_bench.cli.printing import grid_text
    from fr_bench.cli.stored import named_runs
    from fr_bench.errors import DataError
    from fr_bench.report.differences import CAPTION, difference_grid
    from fr_bench.report.groups import on_same_probes, shared_names
    from fr_bench.tables.formats import as_csv, as_latex, as_markdown, markdown_text

    runs = named_runs(options.runs, options)
    groups = on_same_probes(runs, options.probe_set, options.rank)
    if not (compared := [group for group in groups if len(group) > 1]):
        sets = ", ".join(dict.fromkeys(row["probe_set"] for run in runs for row in run.metrics))
        raise DataError(
            f"No two of these {len(runs)} runs have the same probes in the set '{options.probe_set}'. "
            f"Run both methods on one target, with the same preset. The sets are: {sets}."
        )
    baseline = named_runs(options.runs[:1], options) if options.runs else []
    for number, group in enumerate(compared):
        title = shared_names([entry.run for entry in group])
        grid = difference_grid(group, {run.folder.resolve() for run in baseline}, options.rank)
        if options.format == "csv":
            titled = [["runs", *grid[0]], *([title, *row] for row in grid[1:])]
            print(as_csv(titled).split("\n", number > 0)[-1], end="")
        elif options.format == "latex":
            print(as_latex(grid, f"{title}. {CAPTION}"))
        else:
            print(
                f"{title}\n{grid_text(grid)}\n"
                if options.format == "text"
                else f"{markdown_text(title)}\n\n{as_markdown(grid)}"
            )
    if options.format in ("text", "markdown"):
        print(CAPTION)
    if alone := len(runs) - sum(map(len, compared)):
        print(f"note: {alone} runs share their probes with no other, and are left out.", file=sys.stderr)
    return 0
