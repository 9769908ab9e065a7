"""A command line, checked: every job is composed and built before any of them starts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from omegaconf import DictConfig

from fr_bench.cli.catalogue import Catalogue, plain_config
from fr_bench.cli.overrides import as_typed, expand, to_override
from fr_bench.errors import FrBenchError, NotApplicableError

if TYPE_CHECKING:
    from fr_bench.experiment import Experiment


@dataclass(frozen=True)
class Request:
    catalogue: Catalogue
    overrides: list[str]
    is_sweep: bool
    experiments: list["Experiment"]
    # Combinations that cannot work. In a sweep, each costs only its own cell.
    declined: list[FrBenchError]

    @classmethod
    def parse(cls, arguments: Sequence[str], catalogue: Catalogue, sweep: bool) -> "Request":
        overrides = [to_override(argument) for argument in arguments]
        jobs = expand(overrides, catalogue, sweep)
        first = catalogue.compose(jobs[0])
        # An experiment file may declare a sweep of its own. The command line wins over it.
        typed = {_key(override) for override in overrides}
        declared = [f"{key}={value}" for key, value in (first.hydra.sweeper.get("params") or {}).items()]
        if declared := [to_override(each) for each in declared if _key(each) not in typed]:
            overrides, sweep = declared + overrides, True
            jobs = expand(overrides, catalogue, sweep)
            first = catalogue.compose(jobs[0])

        experiments: list[Experiment] = []
        declined: list[FrBenchError] = []
        for job in jobs:
            config = first if job is jobs[0] else catalogue.compose(job)
            try:
                experiments.append(experiment_of(config, config.hydra.runtime.choices, job, catalogue))
            except NotApplicableError as error:
                declined.append(error)
        if not experiments:
            raise declined[0]
        return cls(catalogue, overrides, sweep, experiments, declined)


def experiment_of(config: DictConfig, choices: Any, overrides: Sequence[str], catalogue: Catalogue) -> "Experiment":
    plain = plain_config(config, choices)

    from fr_bench.experiment import Experiment

    return Experiment.from_config(plain, arguments_of(overrides, catalogue))


def arguments_of(overrides: Sequence[str], catalogue: Catalogue) -> tuple[str, ...]:
    """The arguments that repeat one job."""
    own_configs = [f"--config-dir={catalogue.config_dir}"] if catalogue.config_dir else []
    return (*own_configs, *(as_typed(each) for each in overrides if not _key(each).startswith("hydra")))


def _key(override: str) -> str:
    return override.lstrip("+~").partition("=")[0]
