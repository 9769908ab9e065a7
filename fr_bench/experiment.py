"""A checked description of one run, built from a resolved config."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from fr_bench.datasets.base import Dataset
from fr_bench.errors import NotApplicableError, SettingError, unknown
from fr_bench.features.base import Features
from fr_bench.methods.base import EmbeddingMethod, Method
from fr_bench.methods.fusion import Fusion, Scheme, weight_grid
from fr_bench.methods.transformer import Transformer
from fr_bench.preprocess import Preprocess
from fr_bench.selection import Grid, Rule, grid_points
from fr_bench.settings import Component, Location, NonNegative, Range, Seed, build, construct, instantiate

GROUPS = ("method", "source", "target", "preprocess", "features")
# Keys of a group's config that describe the part, and are not arguments of its class.
_DESCRIPTIVE = {"method": ("name", "fidelity", "grid"), "features": ("name", "lighting_components")}


@dataclass(kw_only=True)
class Options(Component):
    """The top-level settings."""

    task: Literal["identification", "verification"] | None = None
    select: Rule = "fixed"
    fusion: Literal["none"] | Scheme = "none"
    fusion_weights: list[NonNegative] | None = None
    draws: Annotated[int, Range(1, 1000)] | None = None
    folds: Annotated[int, Range(2, 100)] | None = None
    shared_people: Literal["refuse", "drop"] = "refuse"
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
        method = _method(parts["method"], options)
        features = build(parts["features"], Features, "features")
        preprocess = construct(Preprocess, parts["preprocess"], "preprocess.")
        if method.take_over(features, shrunk=preprocess.probe_size is not None):
            features = Features()
        if preprocess.photometric == "auto":
            preprocess.set_params(photometric=features.photometric or method.photometric)
        source = build(parts["source"], Dataset, "source") if parts["source"] else None
        target = build(parts["target"], Dataset, "target")
        grid = grid_points(
            method,
            config["method"].get("grid") if options.fusion == "none" else weight_grid(options.fusion),
            options.select,
        )
        config = {**config, "preprocess": {**config["preprocess"], "photometric": preprocess.photometric}}
        experiment = cls(method, source, target, preprocess, features, options, grid, config, arguments)
        if experiment.reads_source and source is None:
            if method.takes_source:
                raise method.needs_source_error()
            raise SettingError("select=source chooses parameters on a source. Name one, as in source=demo.")
        if experiment.verifies and not isinstance(method, EmbeddingMethod):
            raise NotApplicableError(f"Verification needs an embedding, and {experiment.names['method']} gives none.")
        if experiment.verifies and (options.select != "fixed" or options.draws or options.folds):
            raise SettingError("Verification takes its folds from its pair list. Leave select, draws and folds unset.")
        return experiment

    @property
    def names(self) -> dict[str, str]:
        names = {group: str(self.config[group]["name"]) for group in GROUPS}
        return (
            names if self.options.fusion == "none" else names | {"method": f"{names['method']}+{self.options.fusion}"}
        )

    @property
    def verifies(self) -> bool:
        return self.options.task == "verification" or (self.options.task is None and self.target.uses == ("pairs",))

    @property
    def reads_source(self) -> bool:
        """With folds, the target's other people are the source."""
        if self.verifies and self.source is not None and self.method.coupled:
            return True
        return self.options.folds is None and (self.method.takes_source or self.options.select == "source")

    def identity(self) -> tuple[object, ...]:
        """The settings that a result depends on. Datasets count through the pictures that they list."""
        options = replace(self.options, output_dir="")
        return self.names, self.method, self.preprocess, self.features, options, self.grid, self.target.copies


def _method(arguments: Mapping[str, Any], options: Options) -> Method:
    method = instantiate(arguments, "method")
    if not isinstance(method, Method):
        if not hasattr(method, "transform"):
            raise SettingError("method._target_ must name a subclass of Method, or a scikit-learn transformer.")
        method = Transformer(estimator=method)
    if options.fusion != "none":
        method = Fusion(base=method, scheme=options.fusion, weights=options.fusion_weights)
        method.check("fusion_")
    elif options.fusion_weights:
        raise SettingError("fusion_weights needs a fusion scheme, as in fusion=proposed.")
    return method


def _arguments(config: Mapping[str, Any], group: str) -> dict[str, Any]:
    if not isinstance(config.get(group), Mapping):
        raise SettingError(f"{group} must name a config, as in {group}=NAME.")
    return {key: value for key, value in config[group].items() if key not in _DESCRIPTIVE.get(group, ("name",))}
