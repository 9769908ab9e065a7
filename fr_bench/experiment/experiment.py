"""A checked description of one run, built from a resolved config."""

import copy
import inspect
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from fr_bench.datasets.base import Dataset
from fr_bench.errors import SettingError, unknown
from fr_bench.experiment.options import Options
from fr_bench.experiment.selection import Grid, grid_points
from fr_bench.features.base import Features
from fr_bench.methods.base import Method
from fr_bench.methods.fusion import Fusion, weight_grid
from fr_bench.methods.transformer import Transformer
from fr_bench.pictures.preprocess import Preprocess
from fr_bench.settings import GROUPS, Component, build, construct, instantiate

if TYPE_CHECKING:
    from fr_bench.experiment.task import Task
    from fr_bench.recogniser.pipeline import Pipeline

# Keys of a group's config that describe the part, and are not arguments of its class.
DESCRIPTIVE = {"method": ("name", "fidelity", "grid"), "features": ("name", "lighting_components")}


@dataclass(frozen=True)
class Experiment:
    pipeline: "Pipeline"
    named_source: Dataset | None
    target: Dataset
    task: type["Task"]
    options: Options
    grid: Grid
    config: Mapping[str, Any]
    # The command line that repeats it.
    arguments: tuple[str, ...]
    # Each part that has a seed, by the key of that setting, and its value.
    seeds: dict[str, Any]

    @classmethod
    def from_config(
        cls, config: Mapping[str, Any], arguments: tuple[str, ...] = (), objects: Mapping[str, Any] | None = None
    ) -> "Experiment":
        """Check every key and value. It reads no data. `objects` stand in for the groups that describe them."""
        config, valid = copy.deepcopy(dict(config)), [*GROUPS, *Options().get_params()]
        for key in config.keys() - valid:
            raise unknown("setting", key, valid)
        options = construct(Options, {key: value for key, value in config.items() if key not in GROUPS})
        parts = {group: _arguments(config, group) for group in GROUPS} | dict(objects or {})
        if isinstance(parts["preprocess"], dict):
            parts["preprocess"] = construct(Preprocess, parts["preprocess"], "preprocess.")
        built: dict[str, Any] = {
            "method": _method(instantiate(parts["method"], "method")),
            "features": build(parts["features"], Features, "features"),
            "source": None if parts["source"] == {} else build(parts["source"], Dataset, "source"),
            "target": build(parts["target"], Dataset, "target"),
        }

        # Imported late, so that a mistyped key is refused quickly.
        from fr_bench.experiment.identification import Identification
        from fr_bench.experiment.verification import Verification
        from fr_bench.recogniser.pipeline import Pipeline

        seeds = {}
        for key, part, name in _seeds(built):
            seeds[key] = _pass_seed(part, name, key, options.seed, typed_keys(arguments))
            if name in (node := config.get(key.rpartition(".")[0], {})):
                node[name] = seeds[key]

        method, grid = built["method"], config["method"].get("grid")
        if options.fusion != "none":
            method = Fusion(base=method, scheme=options.fusion, weights=options.fusion_weights)
            method.check("fusion_")
            grid = weight_grid(options.fusion)
        elif options.fusion_weights:
            raise SettingError("fusion_weights needs a fusion scheme, as in fusion=proposed.")
        preprocess = build(parts["preprocess"], Preprocess, "preprocess")
        pipeline = Pipeline(method=method, features=built["features"], preprocess=preprocess, seed=options.seed)
        config["preprocess"]["photometric"] = pipeline.photometric
        preprocess.set_params(photometric=pipeline.photometric)

        source, target = built["source"], built["target"]
        verifies = options.task == "verification" or (options.task is None and target.uses == ("pairs",))
        task = Verification if verifies else Identification
        if task.reads_source(method, options, source is not None) and source is None:
            if method.needs.source:
                raise method.needs_source_error()
            raise SettingError("select=source chooses parameters on a source. Name one, as in source=demo.")
        points, working = grid_points(method, grid, options.select), pipeline.working.method
        if type(working) is not type(method) and not any(
            hasattr(working, key.partition(".")[0]) for point in points for key in point
        ):
            points = [{}]  # these features put another method in its place
        return cls(pipeline, source, target, task, options, points, config, arguments, seeds)

    @property
    def source(self) -> Dataset | None:
        """The source, if it is read."""
        is_read = self.task.reads_source(self.pipeline.method, self.options, self.named_source is not None)
        return self.named_source if is_read else None

    @property
    def names(self) -> dict[str, str]:
        names = {group: str(self.config[group]["name"]) for group in GROUPS}
        if self.options.fusion != "none":
            names["method"] += f"+{self.options.fusion}"
        return names

    @property
    def chosen_keys(self) -> set[str]:
        """The settings that the selection rule replaces."""
        keys = set.intersection(*map(set, self.grid))
        return {f"method.{key}" if self.options.fusion == "none" else f"fusion_{key}" for key in keys}


def typed_keys(arguments: tuple[str, ...]) -> list[str]:
    return [each.lstrip("+").partition("=")[0] for each in arguments if "=" in each and not each.startswith(("-", "~"))]


def components(parts: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Component]]:
    """Every component among the parts, at any depth, by the key of its settings."""
    for key, part in parts.items():
        if isinstance(part, Component):
            yield prefix + key, part
        if isinstance(part, Component | dict):
            inner = part.get_params(deep=False) if isinstance(part, Component) else part
            yield from components(inner, f"{prefix}{key}.")


def _seeds(parts: Mapping[str, Any]) -> list[tuple[str, Component, str]]:
    names = ("seed", "random_state")
    return [
        (f"{key}.{name}", part, name) for key, part in components(parts) for name in names if name in part.get_params()
    ]


def _pass_seed(part: Component, name: str, key: str, seed: int, typed: list[str]) -> Any:
    """A seed that is left at its default takes the run's."""
    own, default = getattr(part, name), inspect.signature(type(part)).parameters.get(name)
    is_open = own is None or (default and own == default.default and (seed or "seed" in typed))
    if is_open and key not in typed:
        setattr(part, name, seed)
    return getattr(part, name)


def _method(method: Any) -> Method:
    if isinstance(method, type) or not (isinstance(method, Method) or hasattr(method, "transform")):
        raise SettingError("method must be a Method, as in EDFL(k=5), or a scikit-learn transformer.")
    return method if isinstance(method, Method) else Transformer(estimator=method)


def _arguments(config: Mapping[str, Any], group: str) -> dict[str, Any]:
    if not isinstance(config.get(group), Mapping):
        raise SettingError(f"{group} must name a config, as in {group}=NAME.")
    return {key: value for key, value in config[group].items() if key not in DESCRIPTIVE.get(group, ("name",))}
