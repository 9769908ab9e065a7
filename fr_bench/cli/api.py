"""The command line's experiments, from Python."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fr_bench.cli.catalogue import FOLDERS, Catalogue, quoted
from fr_bench.cli.jobs import Request
from fr_bench.experiment import Experiment
from fr_bench.runner import Runner

if TYPE_CHECKING:
    import pandas as pd


def run(*arguments: str, config_dir: str | Path | None = None, **settings: Any) -> "pd.DataFrame":
    """Run what `fr-bench -m` would, and return the rows of every `metrics.csv` with each run's `folder`.

    Give settings as on the command line (`"method.k=20,40"`) or by keyword (`method="fld"`).
    """
    import pandas as pd

    runner = Runner()
    runs = [runner.run(each) for each in experiments(*arguments, config_dir=config_dir, **settings)]
    return pd.DataFrame([row | {"folder": str(each.folder)} for each in runs for row in each.metrics])


def experiments(*arguments: str, config_dir: str | Path | None = None, **settings: Any) -> list[Experiment]:
    """The checked experiments that `run` would run."""
    typed = [*arguments, *(f"{key}={spelled(key, value)}" for key, value in settings.items())]
    request = Request.parse(typed, Catalogue(config_dir), sweep=True)
    if request.declined:
        raise request.declined[0][1]
    return request.experiments


def spelled(key: str, value: Any) -> str:
    """A Python value as the command line writes it."""
    if isinstance(value, list | tuple):
        return "[" + ",".join(spelled(key, each) for each in value) + "]"
    if isinstance(value, Mapping):
        return "{" + ",".join(f"{name}:{spelled(name, each)}" for name, each in value.items()) + "}"
    if isinstance(value, str | Path):
        return (
            str(value) if key in FOLDERS or (str(value).isascii() and str(value).isidentifier()) else quoted(str(value))
        )
    return json.dumps(value) if value is None or isinstance(value, bool) else str(value)
