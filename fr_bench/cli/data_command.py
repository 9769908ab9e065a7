"""`fr-bench data`: which databases are here, whether they are whole, and how to get the others."""

import argparse
from pathlib import Path

from fr_bench.cli.options import add_config_dir


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="fr-bench data", description="Show which databases are here, and whether they are whole."
    )
    parser.add_argument("name", nargs="?", help="one dataset; by default every database")
    parser.add_argument("settings", nargs="*", metavar="key=value", help="its options, such as root=my/faces")
    parser.add_argument("--fetch", action="store_true", help="download it, if it is open")
    parser.add_argument("--mirror", metavar="URL", help="fetch the same file names from this address instead")
    parser.add_argument("--verify", action="store_true", help="decode every picture too")
    parser.add_argument("--preview", action="store_true", help="write a contact sheet of aligned faces")
    parser.add_argument("--output-dir", default="outputs", metavar="DIR", help="where the sheet goes")
    add_config_dir(parser)
    options = parser.parse_intermixed_args(arguments)
    if options.name is None and (options.fetch or options.preview or options.verify):
        parser.error("name a dataset, as in: fr-bench data orl --fetch")

    from fr_bench.cli import databases
    from fr_bench.cli.catalogue import Catalogue

    catalogue = Catalogue(options.config_dir)
    if options.name is None:
        print(databases.overview(catalogue))
        return 0
    dataset = databases.configured(catalogue, options.name, options.settings)
    if options.fetch:
        databases.download(dataset, options.name, options.mirror)
    census = databases.examine(dataset, options.name, options.verify)
    if options.preview:
        print(databases.preview(dataset, Path(options.output_dir) / f"preview-{options.name}.png"))
    return 0 if census.state == "whole" else 1
