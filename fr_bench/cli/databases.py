"""The work behind `fr-bench data`."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from fr_bench.cache import Cache
from fr_bench.cli.catalogue import Catalogue
from fr_bench.cli.jobs import config_of
from fr_bench.cli.overrides import expand, to_override
from fr_bench.cli.printing import text_table
from fr_bench.datasets.base import Dataset
from fr_bench.datasets.census import Census, take_census
from fr_bench.datasets.fetch import fetch
from fr_bench.errors import DataError, NotApplicableError, bullet_list
from fr_bench.files import write_file
from fr_bench.pictures.contents import Contents
from fr_bench.pictures.load import load_faces, map_pictures
from fr_bench.pictures.picture import Frame
from fr_bench.pictures.sheet import contact_sheet
from fr_bench.reuse import reusing
from fr_bench.settings import build

PREVIEW_FACES = 160
PREVIEW_COLUMNS = 16


def configured(catalogue: Catalogue, name: str, settings: Sequence[str] = ()) -> Dataset:
    arguments = [f"target={name}", *(f"target.{s.removeprefix('target.').removeprefix('source.')}" for s in settings)]
    (job,) = expand([to_override(each) for each in arguments], catalogue, sweep=False)
    described = config_of(job, catalogue)["target"]
    return build({key: value for key, value in described.items() if key != "name"}, Dataset, "target")


def overview(catalogue: Catalogue) -> str:
    """One row for each kind of database, under its shortest name."""
    datasets: dict[type, tuple[str, Dataset]] = {}
    for name in sorted(catalogue.files("dataset").keys() - {"none"}):
        if (dataset := configured(catalogue, name)).database:
            datasets.setdefault(type(dataset), (name, dataset))
    rows = []
    for name, dataset in datasets.values():
        census = take_census(dataset)
        details = _counts(census) or f"see `fr-bench data {name}`"
        if census.state == "missing":
            details = f"fr-bench data {name} --fetch" if dataset.downloads() else dataset.how_to_get
        rows.append({"database": name, "state": census.state, "counts, or how to get it": details})
    return text_table(rows)


def download(dataset: Dataset, name: str, mirror: str | None) -> None:
    if not dataset.downloads():
        raise NotApplicableError(f"{name} cannot be downloaded automatically. {dataset.how_to_get}")
    if take_census(dataset).state != "whole":
        if dataset.root is None and not dataset.data_folder():
            raise DataError(f"Say where {name} should go: set FR_BENCH_DATA, or add root=FOLDER.")
        fetch(dataset.downloads(), dataset.location(), mirror)


def examine(dataset: Dataset, name: str, verify: bool) -> Census:
    with reusing(Cache()):
        census = take_census(dataset)
    if not census.counts:
        raise DataError(census.problems[0])
    print(f"{name} in {dataset.location()}: {census.state}\n  {_counts(census)}{bullet_list(census.problems)}")
    if verify:
        map_pictures(lambda *_: None, census.pictures, "Decoding", Contents(census.pictures))
        print("Every picture decodes.")
    return census


def preview(dataset: Dataset, path: Path) -> str:
    with reusing(Cache()):
        listing = dataset.listing("target" if "target" in dataset.uses else dataset.uses[0])
    spaced = np.linspace(0, len(listing.pictures) - 1, min(PREVIEW_FACES, len(listing.pictures))).round().astype(int)
    write_file(path, contact_sheet(load_faces([listing.pictures[i] for i in spaced], Frame()).faces, PREVIEW_COLUMNS))
    return "\n".join([*(f"note: {note}" for note in listing.notes), f"Wrote {len(spaced)} aligned faces to {path}"])


def _counts(census: Census) -> str:
    return ", ".join(
        f"{found:,} {name}" if expected is None else f"{found:,} of {expected:,} {name}"
        for name, (found, expected) in census.counts.items()
    )
