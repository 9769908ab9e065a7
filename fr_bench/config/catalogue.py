"""The shipped configs and the user's own, and the one place where they are composed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

import yaml
from hydra import compose, initialize_config_dir
from hydra.core.config_store import ConfigStore
from hydra.core.global_hydra import GlobalHydra
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.core.utils import JobRuntime
from hydra.errors import HydraException
from hydra.version import VersionBase
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from fr_bench.config import CONF, FOLDERS
from fr_bench.errors import SettingError
from fr_bench.support.watch import import_from


class Catalogue:
    """It reads each config once, so make a new one after changing any."""

    def __init__(self, config_dir: str | Path | None = None) -> None:
        self.config_dir = Path(config_dir).expanduser().resolve() if config_dir else None
        # What a command needs to find these configs again.
        self.arguments = (f"--config-dir={config_dir}",) if config_dir else ()
        self.files = cache(self._files)
        self._composed: dict[tuple[str, ...], dict[str, Any]] = {}
        if self.config_dir:
            if not self.config_dir.is_dir():
                raise SettingError(f"--config-dir: there is no folder {self.config_dir}.")
            for folder in (*FOLDERS.values(), "experiment"):
                for path in (self.config_dir / folder).glob("**/[!.]*.yaml"):
                    _require_utf8(path)
            import_from([str(self.config_dir / folder) for folder in ("", *dict.fromkeys(FOLDERS.values()))])

    def compose(self, overrides: Sequence[str]) -> DictConfig:
        search = [f"hydra.searchpath=[{quoted(f'file://{self.config_dir}')}]"] if self.config_dir else []
        with explaining_hydra(), _own_hydra() as store:
            # One group of datasets serves in both roles, and a list of sources is a dataset of its own.
            for role, name in product(("source", "target"), self.files("dataset")):
                store.store(group=role, name=name, node={})
            for name in (
                each.removeprefix("source=") for each in overrides if each.startswith("source=") and "+" in each
            ):
                parts = [f"{part}@parts.{part}" for part in dict.fromkeys(name.split("+")) if part != "none"]
                node = {"defaults": [*parts, "_self_"], "_target_": "fr_bench.datasets.combined.Combined"}
                store.store(group="dataset", name=name, node=node)
                store.store(group="source", name=name, node={})
            return compose("config", [*search, *overrides], return_hydra_config=True)

    def resolve(
        self, choices: Sequence[str], settings: Iterable[tuple[str, Any]] = (), nodes: Mapping[str, Any] | None = None
    ) -> dict[str, Any]:
        """A job's config as plain values. `nodes` replace whole groups."""
        config = self.composition(choices) | dict(nodes or {})
        with explaining_hydra():
            merged = OmegaConf.create({key: value for key, value in config.items() if key != "hydra"})
            for key, value in settings:
                OmegaConf.update(merged, key, value)
            return OmegaConf.to_container(merged, resolve=True, throw_on_missing=True)  # type: ignore[return-value]

    def composition(self, choices: Sequence[str]) -> dict[str, Any]:
        """With each group's `name`, and its interpolations still to be resolved."""
        named = [choice.partition("=")[::2] for choice in choices]
        is_shipped = all(group in FOLDERS and (CONF / FOLDERS[group] / f"{n}.yaml").exists() for group, n in named)
        if (key := tuple(choices)) not in self._composed and self._composed and len(named) > 1 and is_shipped:
            # Hydra is slow, and tables need hundreds of these. A shipped config keeps to its own group, but for a
            # method's default preset, so such choices can be composed one at a time.
            own = {group: self.composition([f"{group}={name}"]) for group, name in named}
            self._composed[key] = own.get("method", self.composition([])) | {group: own[group][group] for group in own}
        if key not in self._composed:
            config: Any = OmegaConf.to_container(self.compose(choices))
            for group in FOLDERS:
                if isinstance(config.setdefault(group, {}), dict):
                    config[group] = {"name": config["hydra"]["runtime"]["choices"][group]} | config[group]
            self._composed[key] = config
        return self._composed[key]

    def launcher(self, overrides: Sequence[str], log: Path) -> dict[str, Any]:
        """The settings of the launcher that these overrides choose."""
        config = self.compose([f"hydra.sweep.dir={quoted(str(log))}", *overrides])
        with explaining_hydra():
            return OmegaConf.to_container(config.hydra.launcher, resolve=True)  # type: ignore[return-value]

    def _files(self, folder: str) -> dict[str, Path]:
        """The configs of one folder by name."""
        files = {path.stem: path for path in sorted((CONF / folder).glob("*.yaml"))}
        for path in sorted((self.config_dir / folder).glob("[!.]*.y*ml")) if self.config_dir else []:
            if path.suffix != ".yaml":
                raise SettingError(f"Hydra reads only .yaml files. Rename {path} to {path.stem}.yaml.")
            if path.stem in files and path.resolve() != files[path.stem].resolve():
                raise SettingError(f"{path} has the name of a shipped config, which would hide it. Rename it.")
            files[path.stem] = path
        return {name: path for name, path in files.items() if not name.startswith("_")}


def quoted(text: str) -> str:
    """`text` as one value in Hydra's override grammar."""
    return QuotedString(text, Quote.single).with_quotes()


def _require_utf8(path: Path) -> None:
    """Hydra reads nothing else, and overlooks a first line `# @package` behind a byte-order mark."""
    try:
        text = path.read_text(encoding="utf-8")
    except UnicodeError as error:
        raise SettingError(f"{path} is not UTF-8 text. Save it again with the encoding UTF-8.") from error
    if text.startswith("\ufeff") and "@package" in text:
        raise SettingError(f"{path} starts with a byte-order mark. Save it as plain UTF-8, without BOM.")


@contextmanager
def _own_hydra() -> Iterator[ConfigStore]:
    """Hydra keeps its state in globals. Those of a program that calls us are set aside, and then put back."""
    store, base, job = ConfigStore.instance(), VersionBase.instance(), JobRuntime().get("name")
    before = store.repo, GlobalHydra.instance().hydra, base.version_base
    store.repo = {name: node for name, node in store.repo.items() if name == "hydra" or name.startswith("_")}
    GlobalHydra.instance().clear()
    try:
        with initialize_config_dir(str(CONF), job, version_base="1.3"):
            yield store
    finally:
        store.repo, GlobalHydra.instance().hydra, base.version_base = before


@contextmanager
def explaining_hydra() -> Iterator[None]:
    try:
        yield
    except (HydraException, OmegaConfBaseException, yaml.YAMLError, ValueError, OSError) as error:
        if isinstance(error, SettingError):
            raise
        lines = str(error).split("\nConfig search path")[0].split("\n    full_key")[0].strip()
        raise SettingError(f"The configuration cannot be read. {lines}") from error
