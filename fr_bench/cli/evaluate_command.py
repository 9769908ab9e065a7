"""`fr-bench evaluate`: more figures of a stored run, without refitting."""

from fr_bench.cli.options import command_parser, file_of, positive, tell


def main(arguments: list[str]) -> int:
    parser = command_parser("evaluate", "fr-bench evaluate edfl --curves curves.csv", on_runs=True)
    parser.add_argument("run", metavar="RUN", help="a run's folder, or the name of a method that has one run")
    parser.add_argument("--probe-set", default="all", metavar="NAME")
    parser.add_argument("--ranks", type=positive, nargs="+", default=[1, 5, 10], metavar="K")
    parser.add_argument(
        "--by", action="append", default=[], metavar="COLUMN", help="size, person, or a further column of the manifest"
    )
    csv_file = file_of("CSV", ".csv", ".txt", ".dat")
    parser.add_argument("--curves", type=csv_file, metavar="FILE", help="write the CMC, ROC and open-set curves as CSV")
    parser.add_argument("--scores", type=csv_file, metavar="FILE", help="write every score as CSV, in bob's columns")
    options = parser.parse_args(arguments)
    if options.curves and options.curves == options.scores:
        parser.error("--curves and --scores need a file each")

    from fr_bench.cli.printing import describe_breakdown, describe_rates, tell_about
    from fr_bench.datasets.spreadsheet import column_name
    from fr_bench.errors import SettingError, bullet_list, unknown
    from fr_bench.evaluation.results import SCORE_COLUMNS
    from fr_bench.storage.outputs import current_runs
    from fr_bench.support.files import write_csv

    runs, notes = current_runs(options.output_dir, [options.run])
    if runs[1:]:
        raise SettingError(f"Several runs fit '{options.run}'. Name one:{bullet_list(run.folder for run in runs)}")
    if options.probe_set not in (sets := [row["probe_set"] for row in runs[0].metrics]):
        raise unknown("probe set", options.probe_set, sets)
    tell(notes)
    results = runs[0].results()
    rank = options.ranks[0]
    breakdowns = {column: results.breakdown(column_name(column), options.probe_set, rank) for column in options.by}
    tell_about(runs)
    print(describe_rates(runs[0], results.rates(options.probe_set, options.ranks)))
    for column, groups in breakdowns.items():
        print(f"\n{describe_breakdown(column, results.figures[0].replace('rank1', f'rank{rank}'), groups)}")
    if options.curves:
        write_csv(options.curves, ["curve", "x", "y"], results.curve_rows(options.probe_set))
    if options.scores:
        write_csv(options.scores, SCORE_COLUMNS, results.score_rows())
    return 0
