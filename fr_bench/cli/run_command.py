"""`fr-bench key=value ...`: one run, or a sweep."""

import argparse
import textwrap
from pathlib import Path

from fr_bench import __version__
from fr_bench.cli.main import COMMANDS
from fr_bench.cli.options import add_config_dir, tell
from fr_bench.config import CONF

EXAMPLES = """\
examples:
  fr-bench                                    EDFL on the built-in demo faces
  fr-bench method=adasda source=muct target=lfw preprocess=lr16
  fr-bench -m method=fld,edfl source=muct,lfw_generic target=lfw
  fr-bench method=recommended features=sface source=none target=folder target.root=my/faces
  fr-bench method=fld --cfg                   list this run's settings

FR_BENCH_DATA names the folder of the databases, and FR_BENCH_CACHE moves the cache."""


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="fr-bench",
        description="Run face-recognition experiments with one picture a person.",
        epilog=_epilog(),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("settings", nargs="*", metavar="key=value", help="a choice from below, or any setting")
    parser.add_argument("-m", "--multirun", action="store_true", help="run every combination of key=a,b,...")
    parser.add_argument("-c", "--cfg", action="store_true", help="print the config and stop")
    add_config_dir(parser)
    parser.add_argument("--version", action="version", version=f"fr-bench {__version__}")
    options = parser.parse_intermixed_args(arguments)

    from fr_bench.config.catalogue import Catalogue
    from fr_bench.config.request import Request

    settings = [each for each in options.settings if not (options.cfg and each == "job")]  # Hydra's `--cfg job`
    catalogue = Catalogue(options.config_dir)
    request = Request.parse(settings, catalogue, options.multirun)
    if options.cfg:
        import yaml

        print(yaml.safe_dump_all([dict(each.config) for each in request.experiments], sort_keys=False), end="")
        return 0

    from fr_bench.cli.printing import describe_run, describe_sweep, tell_about
    from fr_bench.storage.runs import Run

    tell(request.remarks(launches=request.is_sweep))
    if not request.is_sweep:
        from fr_bench.experiment.runner import Runner

        tell_about([run := Runner().run(request.experiments[0])])
        print(describe_run(run))
        return 0

    from fr_bench.launch.sweep import launch

    tell((f"{' '.join(declined)}\nerror: {error}" for declined, error in request.declined), "job declined")
    records, log = launch(request.experiments, catalogue, request.hydra_overrides)
    records += [{"arguments": declined} for declined, _ in request.declined]
    tell_about(Run.open(Path(record["folder"])) for record in records if "folder" in record)
    print(describe_sweep(records))
    if failed := sum("folder" not in record for record in records):
        tell([f"{failed} of {len(records)} jobs failed. Their logs are in {log}."], "error")
    return 1 if failed else 0


def _epilog() -> str:
    groups = {
        "method": "method",
        "source, target": "dataset",
        "preprocess": "preprocess",
        "features": "features",
    }
    choices = [
        textwrap.fill(", ".join(_names(CONF / folder)), 100, initial_indent=f"  {key:<16}", subsequent_indent=" " * 18)
        for key, folder in groups.items()
    ]
    commands = [f"  {name:<16}{summary}" for name, summary in COMMANDS.items()]
    return "\n".join(["choices:", *choices, "", "commands (each has its own --help):", *commands, "", EXAMPLES])


def _names(folder: Path) -> list[str]:
    return sorted(path.stem for path in folder.glob("[!_]*.yaml"))
