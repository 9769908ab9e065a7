"""Settings that were given, and can have no effect."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import MISSING, fields, replace

from fr_bench.datasets.base import Dataset, GalleryRule, Listing, Use
from fr_bench.errors import FrBenchError
from fr_bench.experiment.experiment import Experiment, components, typed_keys
from fr_bench.experiment.selection import with_point
from fr_bench.features.base import Features
from fr_bench.methods.base import Method
from fr_bench.methods.fusion import DEFAULT_WEIGHTS, Fusion
from fr_bench.support.fingerprint import Code, fingerprint, is_users, leaves


def remarks(experiments: Sequence[Experiment], keys: Collection[str] | None = None) -> list[str]:
    """One line for each of these settings, by default those that were typed."""
    found, listed = [], set[str]()
    for experiment in experiments:
        typed = [key for key in typed_keys(experiment.arguments) if keys is None or key in keys]
        reasons = dict(_idle(experiment))
        found += [f"{key} has no effect {why}." for key in typed for idle, why in reasons.items() if _within(key, idle)]
        roles: dict[str, tuple[Dataset | None, Use]] = {
            "source": (experiment.source, "source"),
            "target": (experiment.target, experiment.task.use),
        }
        for role, (dataset, use) in roles.items():
            if dataset and (key := fingerprint(dataset, use)) not in listed:
                listed.add(key)
                given = [name for name in dataset.get_params() if f"{role}.{name}" in typed]
                for name in (name for name in given if _lists_alike(dataset, use, name)):
                    found.append(f"{role}.{name} has no effect here: its default lists the same pictures.")
    return list(dict.fromkeys(found))


def _idle(experiment: Experiment) -> Iterator[tuple[str, str]]:
    """Keys, each standing for those below it too, and why they have no effect."""
    pipeline, options, fused = experiment.pipeline, experiment.options, experiment.options.fusion != "none"
    preprocess, selects = pipeline.preprocess, options.select != "fixed"

    def idle_at(point: dict[str, object]) -> set[tuple[str, str]]:
        methods = pipeline.method, replace(pipeline, method=with_point(pipeline.method, point)).working.method
        named, method = (each.base if fused and isinstance(each, Fusion) else each for each in methods)
        parts = components({"method": method})
        given = bool(preprocess.probe_size), type(pipeline.seen_features) is Features
        idle = {key: part.idle(*given) for key, part in parts if isinstance(part, Method)}
        unused = {
            (f"method.{name}", "with these features") for name in named.get_params(False) if not hasattr(method, name)
        }
        return {(f"{key}.{name}", f"without {idle[key][name]}") for key in idle for name in idle[key]} | unused

    yield from set.intersection(*map(idle_at, experiment.grid))
    yield from ((key, f"under select={options.select}, which chooses it") for key in experiment.chosen_keys)
    if fused or not selects:
        yield "method.grid", "under fusion, where the weights are chosen" if selects else "under select=fixed"
    if selects and experiment.grid == [{}]:
        yield "select", "on a method with no grid"
    views = zip(options.fusion_weights or [], DEFAULT_WEIGHTS.get(options.fusion, []), strict=False)
    if any(weight and not usual for weight, usual in views):
        yield "fusion", f"but on the name: fusion_weights takes in views that {options.fusion} does not"
    if (own := pipeline.method.needs.own_photometric) != "none" and pipeline.photometric in ("none", "unit", own):
        yield "preprocess.photometric", f"under fusion, which gives every picture the method's own step, {own}"
    if preprocess.probe_size:
        yield "preprocess.sizes", "on probes that are all shrunk to probe_size"
    if pipeline.features.takes_originals and not (preprocess.probe_size or preprocess.degrades or preprocess.sizes):
        for name in ("size", "filter", "photometric"):
            yield f"preprocess.{name}", "on whole faces, which these features take from the pictures themselves"
    if "drop" not in experiment.config["method"]:
        yield "features.lighting_components", "on a method that drops no components"
    if experiment.source is None:
        yield "source.", "since no source is read"
        yield "shared_people", "since no source is read"
    yield "source.copies", "on a source; set target.copies"
    is_plug_in = any(isinstance(leaf, Code) and is_users(leaf) for leaf in leaves([pipeline, experiment.target]))
    if pinned := [key for key, seed in experiment.seeds.items() if seed != options.seed]:
        yield "seed", f"on {pinned[0]}, which has a value of its own"
    elif not (experiment.seeds or options.draws or preprocess.is_random or is_plug_in):
        yield "seed", "since nothing in this run is random"


def _within(key: str, idle: str) -> bool:
    return key == idle or key.startswith(idle.removesuffix(".") + ".")


def _lists_alike(dataset: Dataset, use: Use, name: str) -> bool:
    def in_order(listing: Listing) -> Listing:
        if (rule := listing.gallery_rule) is None:
            return listing
        return replace(listing, pictures=rule.in_order(listing.pictures), gallery_rule=GalleryRule(0, rule.frontal))

    default = next((each.default for each in fields(dataset) if each.name == name), MISSING)
    if name not in ("root", "align", "copies") and default is not MISSING and getattr(dataset, name) != default:
        with suppress(FrBenchError):  # either the setting is needed, or the run will say what is wrong
            return dataset.listing(use, in_order) == replace(dataset, **{name: default}).listing(use, in_order)
    return False
