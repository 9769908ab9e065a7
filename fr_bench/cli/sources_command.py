"""`fr-bench sources`: rank sources for a target, from its gallery alone."""

import argparse

from fr_bench.cli.options import add_config_dir


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="fr-bench sources",
        description="Rank sources for a target without looking at a probe.",
        epilog="Example: fr-bench sources target=folder target.root=faces source=muct,lfw,[muct,orl]",
    )
    parser.add_argument(
        "settings", nargs="*", metavar="key=value", help="the target; source=a,b (default: all present)"
    )
    parser.add_argument("--verify", action="store_true", help="also run the method on the probes, to check the order")
    add_config_dir(parser)
    options = parser.parse_intermixed_args(arguments)

    from fr_bench.cli.catalogue import Catalogue
    from fr_bench.cli.printing import text_table
    from fr_bench.cli.source_study import order_agreement, ranked_sources

    rows, skipped = ranked_sources(options.settings, Catalogue(options.config_dir), options.verify)
    print(*(f"note: {line}" for line in skipped), text_table(rows), sep="\n")
    if options.verify and len(rows) > 2:
        print(f"Spearman's correlation of suitability with rank-1: {order_agreement(rows):.2f}")
    return 0
