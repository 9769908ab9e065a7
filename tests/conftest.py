import csv
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from fr_bench.cli.main import main

settings.register_profile("quick", max_examples=25, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

DATA = Path(os.environ["FR_BENCH_DATA"]).resolve() if os.environ.get("FR_BENCH_DATA") else None


@pytest.fixture(scope="session", autouse=True)
def private_environment(tmp_path_factory):
    """Tests see neither the user's cache nor, unless they ask for `data`, the user's databases."""
    cache = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FR_BENCH_CACHE", str(cache))
        patch.delenv("FR_BENCH_DATA", raising=False)
        yield
    shutil.rmtree(cache)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def data(monkeypatch):
    if DATA is None:
        pytest.skip("needs real faces: set FR_BENCH_DATA")
    monkeypatch.setenv("FR_BENCH_DATA", str(DATA))
    return DATA


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def refusal(self):
        assert self.status != 0
        assert "Traceback" not in self.err
        return self.err


@pytest.fixture
def cli(capfd):
    def call(*arguments):
        capfd.readouterr()
        status = main([str(argument) for argument in arguments])
        return Outcome(status, *capfd.readouterr())

    return call


@pytest.fixture
def stored():
    """The rows of every metrics.csv under a folder."""

    def rows(folder="outputs"):
        paths = sorted(Path(folder).glob("[!.]*/metrics.csv"))
        return [row for path in paths for row in csv.DictReader(path.read_text().splitlines())]

    return rows
