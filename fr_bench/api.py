"""The command line's experiments, from Python."""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fr_bench.config import FOLDERS
from fr_bench.config.catalogue import Catalogue
from fr_bench.config.overrides import spelled
from fr_bench.config.request import Request
from fr_bench.experiment.experiment import Experiment
from fr_bench.experiment.runner import Runner

if TYPE_CHECKING:
    import pandas as pd


def run(*arguments: str, config_dir: str | Path | None = None, **settings: Any) -> "pd.DataFrame":
    """Run what `fr-bench -m` would, and return the rows of each `metrics.csv`, with `summary`, `notes` and `folder`.

    Give settings as on the command line (`"method.k=20,40"`) or by keyword (`method="fld"`). `method`, `features`,
    `preprocess`, `source` and `target` also take objects (`method=EDFL(k=5)`), which are left as they are.
    """
    import pandas as pd

    request, runner = _request(arguments, config_dir, settings), Runner()
    for remark in request.remarks(launches=False):
        warnings.warn(remark, stacklevel=2)
    runs = [runner.run(each) for each in request.experiments]
    return pd.DataFrame(
        [
            row | {"summary": "\n".join(r.summary), "notes": "\n".join(r.notes), "folder": str(r.folder)}
            for r in runs
            for row in r.metrics
        ]
    )


def experiments(*arguments: str, config_dir: str | Path | None = None, **settings: Any) -> list[Experiment]:
    """The checked experiments that `run` would run."""
    return _request(arguments, config_dir, settings).experiments


def _request(arguments: tuple[str, ...], config_dir: str | Path | None, settings: dict[str, Any]) -> Request:
    def is_named(value: Any) -> bool:
        return (
            value is None or isinstance(value, str) or (isinstance(value, list | tuple) and all(map(is_named, value)))
        )

    objects = {key: value for key, value in settings.items() if key in FOLDERS and not is_named(value)}
    typed = [*arguments, *(f"{key}={spelled(key, value)}" for key, value in settings.items() if key not in objects)]
    request = Request.parse(typed, Catalogue(config_dir), sweep=True, objects=objects)
    if request.declined:
        raise request.declined[0][1]
    return request
