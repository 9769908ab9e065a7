"""A checked description of one run, built from a resolved config."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any

from fr_bench.datasets.base import Dataset
from fr_bench.errors import SettingError, unknown
from fr_bench.features.base import Features
from fr_bench.methods.base import Method
from fr_bench.preprocess import Preprocess
from fr_bench.selection import Grid, Rule, grid_points
from fr_bench.settings import Component, Location, Range, Seed, build, construct

GROUPS = ("method", "source", "target", "preprocess", "features")
# Keys of a group's config that describe the part, and are not arguments of its class.
_DESCRIPTIVE = {"method": ("name", "fidelity", "grid"), "features": ("name", "lighting_components")}


@dataclass(kw_only=True)
class Options(Component):
    """The top-level settings."""

    select: Rule = "fixed"
    draws: Annotated[int, Range(1, 1000)] | None = None
    folds: Annotated[int, Range(2, 100)] | None = None
    seed: Seed = 0
    output_dir: Location = "outputs"


@dataclass(frozen=True)
class Experiment:
    method: Method
    source: Dataset | None
    target: Dataset
    preprocess: Preprocess
    features: Features
    options: Options
    grid: Grid
    config: Mapping[str, Any]
    # What was typed, for the record only.
    arguments: tuple[str, ...] = ()

    @classmethod
    def from_config(cls, config: Mapping[str, Any], arguments: tuple[str, ...] = ()) -> "Experiment":
        """Check every key and value. It reads no data."""
        valid = [*GROUPS, *Options().get_params()]
        for key in config.keys() - valid:
            raise unknown("setting", key, valid)
        options = construct(Options, {key: value for key, value in config.items() if key not in GROUPS})
        parts = {group: _arguments(config, group) for group in GROUPS}
        method = build(parts["method"], Method, "method")  # type: ignore[type-abstract]
        features = build(parts["features"], Features, "features")
        preprocess = construct(Preprocess, parts["preprocess"], "preprocess.")
        if preprocess.photometric == "auto":
            preprocess.set_params(photometric=features.photometric or method.photometric)
        source = build(parts["source"], Dataset, "source") if parts["source"] else None
        target = build(parts["target"], Dataset, "target")
        grid = grid_points(method, config["method"].get("grid"), options.select)
        config = {**config, "preprocess": {**config["preprocess"], "photometric": preprocess.photometric}}
        experiment = cls(method, source, target, preprocess, features, options, grid, config, arguments)
        if experiment.reads_source and source is None:
            if method.takes_source:
                raise method.needs_source_error()
            raise SettingError("select=source chooses parameters on a source. Name one, as in source=demo.")
        return experiment

    @property
    def names(self) -> dict[str, str]:
        return {group: str(self.config[group]["name"]) for group in GROUPS}

    @property
    def reads_source(self) -> bool:
        """With folds, the target's other people are the source."""
        return self.options.folds is None and (self.method.takes_source or self.options.select == "source")

    def identity(self) -> tuple[object, ...]:
        """The settings that a result depends on. Datasets count through the pictures that they list."""
        options = replace(self.options, output_dir="")
        return self.names, self.method, self.preprocess, self.features, options, self.grid, self.target.copies


def _arguments(config: Mapping[str, Any], group: str) -> dict[str, Any]:
    if not isinstance(config.get(group), Mapping):
        raise SettingError(f"{group} must name a config, as in {group}=NAME.")
    return {key: value for key, value in config[group].items() if key not in _DESCRIPTIVE.get(group, ("name",))}
