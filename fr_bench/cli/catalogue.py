"""The shipped configs and the user's own, composed by Hydra."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from hydra import compose, initialize_config_dir
from hydra.core.config_store import ConfigStore
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.errors import HydraException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from fr_bench.cli.options import CONF
from fr_bench.errors import SettingError, unknown

# Each group of the command line, and the folder of its configs.
FOLDERS = {
    "method": "method",
    "source": "dataset",
    "target": "dataset",
    "preprocess": "preprocess",
    "features": "features",
}


class _Composition(NamedTuple):
    config: dict[str, Any]  # with its interpolations still to be resolved
    choices: dict[str, str]
    sweep: dict[str, Any]


class Catalogue:
    def __init__(self, config_dir: str | Path | None = None) -> None:
        self.config_dir = Path(config_dir).expanduser().resolve() if config_dir else None
        self._composed: dict[tuple[str, ...], _Composition] = {}
        if self.config_dir and not self.config_dir.is_dir():
            raise SettingError(f"--config-dir: there is no folder {self.config_dir}.")

    def files(self, folder: str) -> dict[str, Path]:
        """The configs of one folder by name."""
        files = {path.stem: path for path in sorted((CONF / folder).glob("*.yaml"))}
        for path in sorted((self.config_dir / folder).glob("[!.]*.y*ml")) if self.config_dir else []:
            if path.suffix != ".yaml":
                raise SettingError(f"Hydra reads only .yaml files. Rename {path} to {path.stem}.yaml.")
            if path.stem in files and path.resolve() != files[path.stem].resolve():
                raise SettingError(f"{path} has the name of a shipped config, which would hide it. Rename it.")
            files[path.stem] = path
        return {name: path for name, path in files.items() if not name.startswith("_")}

    def install(self) -> None:
        """Let one group of datasets serve in both roles, and let `_target_` name the user's own modules."""
        for role in ("source", "target"):
            for name in self.files("dataset"):
                ConfigStore.instance().store(group=role, name=name, node={})
        if self.config_dir:
            folders = [self.config_dir, *(self.config_dir / folder for folder in FOLDERS.values())]
            sys.path += [str(folder) for folder in folders if str(folder) not in sys.path]

    def compose(self, overrides: Sequence[str]) -> DictConfig:
        self.install()
        for override in overrides:
            if override.startswith("source=") and "+" in override:
                _register_combination(override.removeprefix("source="))
        search = [f"hydra.searchpath=[{quoted(f'file://{self.config_dir}')}]"] if self.config_dir else []
        with explaining_hydra(), initialize_config_dir(str(CONF), version_base="1.3"):
            return compose("config", [*search, *overrides], return_hydra_config=True)

    def resolve(self, overrides: Sequence[str], settings: Iterable[tuple[str, Any]]) -> dict[str, Any]:
        """A job's config as plain values. Composing is slow, so jobs that differ only in `settings` share it."""
        config, choices, _ = self._composition(*overrides)
        return _resolved(config, choices, settings)

    def declared_sweep(self, overrides: Sequence[str]) -> list[str]:
        """What an experiment file sweeps over."""
        return [f"{key}={value}" for key, value in self._composition(*overrides).sweep.items()]

    def assemble(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        """What `resolve` gives for the same settings, with each group composed alone. Tables need thousands."""
        named = {group: settings[group] for group in FOLDERS if group in settings}
        named = {group: "+".join(name) if isinstance(name, list) else str(name) for group, name in named.items()}
        config, choices, _ = self._with_choice("method", named.get("method", ""))
        config = config | {group: self._with_choice(group, name).config.get(group, {}) for group, name in named.items()}
        return _resolved(config, choices | named, [item for item in settings.items() if item[0] not in named])

    def published_files(self) -> list[Path]:
        return sorted((CONF / "published").glob("*.csv"))

    def _with_choice(self, group: str, name: str) -> _Composition:
        overrides = (f"{group}={name}",) if name else ()
        if overrides not in self._composed:
            for each in set(name.split("+")) - {"", *self.files(FOLDERS[group])}:
                raise unknown(group, each, self.files(FOLDERS[group]))
        return self._composition(*overrides)

    def _composition(self, *overrides: str) -> _Composition:
        if overrides not in self._composed:
            config: Any = OmegaConf.to_container(self.compose(overrides))
            own = config.pop("hydra")
            sweep = own["sweeper"].get("params") or {}
            self._composed[overrides] = _Composition(config, own["runtime"]["choices"], sweep)
        return self._composed[overrides]


def _register_combination(name: str) -> None:
    parts = [f"{part}@parts.{part}" for part in dict.fromkeys(name.split("+")) if part != "none"]
    node = {"defaults": [*parts, "_self_"], "_target_": "fr_bench.datasets.combined.Combined"}
    ConfigStore.instance().store(group="dataset", name=name, node=node)
    ConfigStore.instance().store(group="source", name=name, node={})


def _resolved(
    config: dict[str, Any], choices: Mapping[str, str], settings: Iterable[tuple[str, Any]]
) -> dict[str, Any]:
    with explaining_hydra():
        merged = OmegaConf.create(config)
        for key, value in settings:
            OmegaConf.update(merged, key, value)
        plain: Any = OmegaConf.to_container(merged, resolve=True, throw_on_missing=True)
    for group in FOLDERS:
        if isinstance(plain.setdefault(group, {}), dict):
            plain[group] = {"name": choices[group]} | plain[group]
    return plain


def quoted(text: str) -> str:
    """`text` as one value in Hydra's override grammar."""
    return QuotedString(text, Quote.single).with_quotes()


@contextmanager
def explaining_hydra() -> Iterator[None]:
    try:
        yield
    except (HydraException, OmegaConfBaseException, yaml.YAMLError, ValueError, OSError) as error:
        if isinstance(error, SettingError):
            raise
        lines = str(error).split("\nConfig search path")[0].split("\n    full_key")[0].strip()
        raise SettingError(f"The configuration cannot be read. {lines}") from error
