"""The shipped configs and the user's own, composed by Hydra."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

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


class Catalogue:
    def __init__(self, config_dir: str | Path | None = None) -> None:
        self.config_dir = Path(config_dir).expanduser().resolve() if config_dir else None
        self._composed: dict[tuple[str, str], tuple[dict[str, Any], dict[str, str]]] = {}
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

    def assemble(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        """`plain_config` of the same settings, from parts that are composed only once. Tables need thousands."""
        named = {group: settings[group] for group in FOLDERS if group in settings}
        named = {group: "+".join(name) if isinstance(name, list) else str(name) for group, name in named.items()}
        config, choices = self._with_choice("method", named.get("method", ""))
        config = config | {group: self._with_choice(group, name)[0].get(group, {}) for group, name in named.items()}
        with explaining_hydra():
            merged = OmegaConf.create(config)
            for key in [key for key in settings if key not in named]:
                OmegaConf.update(merged, key, settings[key])
        return _resolved(merged, choices | named)

    def published_files(self) -> list[Path]:
        return sorted((CONF / "published").glob("*.csv"))

    def _with_choice(self, group: str, name: str) -> tuple[dict[str, Any], dict[str, str]]:
        if (group, name) not in self._composed:
            for each in set(name.split("+")) - {"", *self.files(FOLDERS[group])}:
                raise unknown(group, each, self.files(FOLDERS[group]))
            config: Any = OmegaConf.to_container(self.compose([f"{group}={name}"] if name else []))
            self._composed[group, name] = (config, config.pop("hydra")["runtime"]["choices"])
        return self._composed[group, name]


def _register_combination(name: str) -> None:
    parts = [f"{part}@parts.{part}" for part in dict.fromkeys(name.split("+")) if part != "none"]
    node = {"defaults": [*parts, "_self_"], "_target_": "fr_bench.datasets.combined.Combined"}
    ConfigStore.instance().store(group="dataset", name=name, node=node)
    ConfigStore.instance().store(group="source", name=name, node={})


def plain_config(config: DictConfig) -> dict[str, Any]:
    """A composed config as plain values, with each group's name."""
    own = OmegaConf.masked_copy(config, [str(key) for key in config if key != "hydra"])
    return _resolved(own, config.hydra.runtime.choices)


def _resolved(config: DictConfig, choices: Mapping[str, str]) -> dict[str, Any]:
    with explaining_hydra():
        plain: Any = OmegaConf.to_container(config, resolve=True, throw_on_missing=True)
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
