"""`fr-bench check`: the contract tests, on any configured method or dataset."""

import argparse
from collections.abc import Callable

from fr_bench.cli.options import add_config_dir


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="fr-bench check",
        description="Put a method, on the demo faces, or a dataset through the contract tests.",
        epilog="Examples: fr-bench check --config-dir my method=mine; fr-bench check target=folder target.root=faces",
    )
    parser.add_argument(
        "settings", nargs="+", metavar="key=value", help="method=, source= or target=, and any settings"
    )
    add_config_dir(parser)
    options = parser.parse_intermixed_args(arguments)
    named = [key for key in ("method", "source", "target") if any(s.startswith(f"{key}=") for s in options.settings)]
    if not named:
        parser.error("name what to check, as in method=edfl or target=orl")

    from fr_bench import contract
    from fr_bench.cli.catalogue import Catalogue
    from fr_bench.cli.jobs import Request
    from fr_bench.cli.main import explain

    experiment = Request.parse(options.settings, Catalogue(options.config_dir), sweep=False).experiments[0]
    checks: list[tuple[Callable[..., None], tuple[object, ...]]] = []
    checks += [(check, (experiment.method,)) for check in contract.METHOD_CHECKS if "method" in named]
    for role, dataset in (("source", experiment.source), ("target", experiment.target)):
        use = "pairs" if role == "target" and experiment.verifies else role
        checks += [(check, (dataset, use)) for check in contract.DATASET_CHECKS if role in named and dataset]
    failures = 0
    for check, subject in checks:
        try:
            check(*subject)
            print(f"ok      {check.__doc__}")
        except Exception as error:
            failures += 1
            print(f"FAILED  {check.__doc__}\n        {explain(error)}")
    print(f"{len(checks) - failures} passed, {failures} failed")
    return 1 if failures else 0
