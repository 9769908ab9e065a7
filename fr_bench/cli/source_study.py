"""The work behind `fr-bench sources`."""

from collections.abc import Sequence
from typing import Any

from fr_bench.cli.catalogue import Catalogue
from fr_bench.cli.jobs import Request
from fr_bench.errors import DataError, FrBenchError, MissingDatabaseError
from fr_bench.features.base import Features
from fr_bench.guards import without_people
from fr_bench.preprocess import Preprocess
from fr_bench.progress import progress
from fr_bench.protocol import make_split
from fr_bench.reuse import reusing
from fr_bench.runner import Runner
from fr_bench.source_ranking import suitability
from fr_bench.views import Views

USUAL_SOURCES = "demo,orl,muct,lfw,lfw_generic,cas,feret,scface,yale,yaleb,dfw"


def ranked_sources(
    settings: Sequence[str], catalogue: Catalogue, verify: bool
) -> tuple[list[dict[str, Any]], list[str]]:
    """One row a usable source, the most suitable first, and why the others were passed over."""
    named = any(setting.startswith("source=") for setting in settings)
    request = Request.parse([*settings, *[f"source={USUAL_SOURCES}"] * (not named)], catalogue, sweep=True)
    runner, views = Runner(), Views(Preprocess(photometric="none"), Features(), coupled=False)
    rows, skipped = [], []
    for experiment in progress(request.experiments, "Sources"):
        target, name = runner.picture_set(experiment.target, "target"), experiment.names["source"]
        try:
            if experiment.source is None:
                continue
            source = runner.picture_set(experiment.source, "source")
            pictures = without_people(source.pictures, target.pictures)
            if not pictures or (len(pictures) < len(source.pictures) and experiment.options.shared_people == "refuse"):
                raise DataError("it shares people with the target")
            with reusing(runner.cache):
                gallery = views.training(make_split([], target.pictures).gallery, target)
                value = suitability(views.training(pictures, source), gallery, experiment.options.seed)
            row = {"source": name, "pictures": len(pictures), "suitability": value}
            rows.append(row | ({"rank1": runner.run(experiment).metrics[-1]["rank1"]} if verify else {}))
        except FrBenchError as error:
            if named or not isinstance(error, MissingDatabaseError):
                skipped.append(f"{name} was passed over: {error}")
    if not rows:
        raise DataError("\n".join([*skipped, "No source can be used. See which are here with `fr-bench data`."]))
    return sorted(rows, key=lambda row: -row["suitability"]), skipped


def order_agreement(rows: Sequence[dict[str, Any]]) -> float:
    from scipy.stats import spearmanr

    return float(spearmanr([row["suitability"] for row in rows], [row["rank1"] for row in rows]).statistic)
