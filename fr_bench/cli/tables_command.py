"""`fr-bench tables`: the papers' tables and figures, as CSV, Markdown, LaTeX and pictures."""

import argparse

from fr_bench.cli.options import add_config_dir


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="fr-bench tables",
        description="Run what is missing, reuse what is done, and write each table's folder.",
        epilog="Example: fr-bench tables 'edfl_*' select=source hydra.launcher.n_jobs=4",
    )
    parser.add_argument(
        "words", nargs="*", metavar="NAME | key=value", help="tables (* is a wildcard); settings for every run"
    )
    parser.add_argument("--list", action="store_true", help="show the tables and their jobs, and run nothing")
    parser.add_argument("--train", action="store_true", help="also train the networks that tables need")
    parser.add_argument("--add-method", action="append", default=[], metavar="METHOD", help="add a row for this method")
    parser.add_argument("--results-dir", default="results", metavar="DIR", help="where tables go (default: results)")
    add_config_dir(parser)
    options = parser.parse_intermixed_args(arguments)

    from fr_bench.cli.table_build import TableBuild

    build = TableBuild(options)
    return build.show() if options.list else build.run()
