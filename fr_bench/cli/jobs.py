"""A command line, checked: every job is composed and built before any of them starts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from fr_bench.cli.catalogue import Catalogue
from fr_bench.cli.overrides import as_typed, expand, key_of, parsed_override, to_override
from fr_bench.errors import NotApplicableError

if TYPE_CHECKING:
    from fr_bench.experiment import Experiment


@dataclass
class Request:
    is_sweep: bool
    # Those that choose and set up a launcher.
    hydra_overrides: list[str]
    experiments: list["Experiment"] = field(default_factory=list)
    # Combinations that cannot work. In a sweep, each costs only its own cell.
    declined: list[tuple[tuple[str, ...], NotApplicableError]] = field(default_factory=list)

    @classmethod
    def parse(cls, arguments: Sequence[str], catalogue: Catalogue, sweep: bool) -> "Request":
        overrides = [to_override(argument) for argument in arguments]
        jobs = expand(overrides, catalogue, sweep)
        # An experiment file may declare a sweep of its own. The command line wins over it.
        typed = set(map(key_of, overrides))
        declared = catalogue.declared_sweep(_choices(jobs[0]))
        if declared := [to_override(each) for each in declared if key_of(each) not in typed]:
            jobs, sweep = expand(declared + overrides, catalogue, sweep=True), True

        request = cls(sweep, [each for each in jobs[0] if key_of(each).startswith(("hydra", "experiment"))])
        own_configs = [f"--config-dir={catalogue.config_dir}"] if catalogue.config_dir else []
        for job in jobs:
            config = config_of(job, catalogue)
            repeated = (*own_configs, *(as_typed(each) for each in job if not key_of(each).startswith("hydra")))

            from fr_bench.experiment import Experiment

            try:
                request.experiments.append(Experiment.from_config(config, repeated))
            except NotApplicableError as error:
                request.declined.append((repeated, error))
        if not request.experiments:
            raise request.declined[0][1]
        return request


def config_of(job: Sequence[str], catalogue: Catalogue) -> dict[str, Any]:
    return catalogue.resolve(_choices(job), [parsed_override(each) for each in job if _is_setting(each)])


def _is_setting(override: str) -> bool:
    return override.startswith("++") and not key_of(override).startswith("hydra")


def _choices(job: Sequence[str]) -> list[str]:
    return [override for override in job if not _is_setting(override)]
