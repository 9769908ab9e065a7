"""`fr-bench report`: one HTML page from stored runs."""

import argparse
import sys
from pathlib import Path

from fr_bench.cli.options import add_output_dir, positive


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="fr-bench report", description="Write one HTML page that works offline.")
    parser.add_argument(
        "runs", nargs="*", metavar="RUN", help="a run's folder, or a method's name; by default all runs"
    )
    parser.add_argument("--mistakes", type=positive, default=0, metavar="N", help="show N worst mistakes, with faces")
    parser.add_argument("--results-dir", type=Path, default="results", metavar="DIR", help="where built tables are")
    parser.add_argument("--file", type=Path, metavar="FILE", help="the page (default: report.html among the runs)")
    add_output_dir(parser)
    options = parser.parse_intermixed_args(arguments)

    from fr_bench.cli.stored import named_runs
    from fr_bench.files import write_file
    from fr_bench.report.groups import stored_runs
    from fr_bench.report.page import report_page

    runs, faults = (named_runs(options.runs, options), []) if options.runs else stored_runs(Path(options.output_dir))
    for fault in faults:
        print(f"warning: {fault}", file=sys.stderr)
    path = options.file or Path(options.output_dir, "report.html")
    write_file(path, report_page(runs, faults, options.results_dir, options.mistakes))
    print(f"Wrote {path}" + ", which shows faces" * bool(options.mistakes))
    return 0
