"""`fr-bench evaluate`: more figures of a stored run, without refitting."""

import argparse
from pathlib import Path

from fr_bench.cli.options import add_output_dir, positive


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="fr-bench evaluate", description="Rank-k, ROC and open-set figures of a run.")
    parser.add_argument("run", metavar="RUN", help="a run's folder, or the name of a method that has one run")
    parser.add_argument("--probe-set", default="all", metavar="NAME")
    parser.add_argument("--ranks", type=positive, nargs="+", default=[1, 5, 10], metavar="K")
    parser.add_argument("--curves", type=Path, metavar="FILE", help="write the CMC, ROC and open-set curves as CSV")
    parser.add_argument("--scores", type=Path, metavar="FILE", help="write every score as CSV, in bob's columns")
    add_output_dir(parser)
    options = parser.parse_args(arguments)

    from fr_bench.cli.printing import interval_text, text_table
    from fr_bench.cli.stored import named_runs
    from fr_bench.errors import SettingError, bullet_list, unknown
    from fr_bench.evaluation.details import SCORE_COLUMNS, curve_rows, rates, score_rows
    from fr_bench.files import write_csv

    run, *others = named_runs([options.run], options)
    if others:
        raise SettingError(
            f"Several runs fit '{options.run}'. Name one:{bullet_list(r.folder for r in (run, *others))}"
        )
    if options.probe_set not in (sets := [row["probe_set"] for row in run.metrics]):
        raise unknown("probe set", options.probe_set, sets)
    splits = run.scores()
    found = rates(splits, options.probe_set, options.ranks).items()
    print(
        *(f"note: {note}" for note in run.notes),
        f"{run.provenance['command']}  (select={run.metrics[0]['select']})",
        sep="\n",
    )
    print(
        text_table(
            [
                {"figure": n, "percent": 100 * r.value, "95% interval": interval_text(100 * r.low, 100 * r.high)}
                for n, r in found
            ]
        )
    )
    if options.curves:
        write_csv(options.curves, ["curve", "x", "y"], curve_rows(splits, options.probe_set))
    if options.scores:
        write_csv(options.scores, SCORE_COLUMNS, score_rows(splits))
    return 0
