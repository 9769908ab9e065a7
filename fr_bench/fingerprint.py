"""Short digests of values, files and code. They key the cache and name the run folders."""

import hashlib
import os
import sys
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

import numpy as np
import xxhash

PACKAGE = Path(__file__).parent
# These parts only present results, so a change in them cannot alter a score.
PRESENTATION = ("cli", "tables", "report")
NUMERICAL_LIBRARIES = (
    *("numpy", "scipy", "scikit-learn", "opencv-python-headless", "pillow", "simplejpeg"),
    *("torch", "onnxruntime", "dlib", "dlib-bin"),
)


def fingerprint(*values: Any) -> str:
    """A digest of nested plain values, arrays and dataclasses. The order of a mapping does not count."""
    digest = xxhash.xxh3_128()
    _feed(digest, values)
    return digest.hexdigest()


def bytes_fingerprint(content: Any) -> str:
    return xxhash.xxh3_128_hexdigest(content)


def file_fingerprint(path: str | os.PathLike[str]) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, xxhash.xxh3_128).hexdigest()


@cache
def library_versions() -> dict[str, str]:
    versions = {}
    for name in NUMERICAL_LIBRARIES:
        try:
            versions[name] = version(name)
        except PackageNotFoundError:
            continue
    return versions


@cache
def code_fingerprint() -> str:
    """Changes with any source file or library that can change a score."""
    files = sorted(path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.py"))
    sources = [bytes_fingerprint((PACKAGE / f).read_bytes()) for f in files if f.parts[0] not in PRESENTATION]
    return fingerprint(sources, library_versions())


@cache
def _foreign_code(kind: type) -> list[str]:
    """Digests of the code behind a user's class: its modules' versions, or every source file beside them."""
    digests = []
    for name in dict.fromkeys(base.__module__ for base in kind.__mro__):
        top = sys.modules.get(name.partition(".")[0])
        file = getattr(top, "__file__", None)
        if top is None or file is None or top.__name__ in {"fr_bench", *sys.stdlib_module_names}:
            continue
        folder = Path(file).parent
        if "site-packages" in folder.parts and hasattr(top, "__version__"):
            digests.append(str(top.__version__))
        else:
            sources = folder.rglob("*.py") if hasattr(top, "__path__") else folder.glob("*.py")
            digests += [file_fingerprint(path) for path in sorted(sources)]
    return digests


def _feed(digest: xxhash.xxh3_128, value: Any) -> None:
    if isinstance(value, np.ndarray):
        digest.update(f"<{value.dtype}{value.shape}>".encode())
        digest.update(np.ascontiguousarray(value).reshape(-1).view(np.uint8).data)
    elif isinstance(value, Mapping):
        _feed(digest, sorted(value.items()))
    elif isinstance(value, list | tuple):
        digest.update(f"[{len(value)}".encode())
        for item in value:
            _feed(digest, item)
    elif is_dataclass(value) or hasattr(value, "get_params"):
        kind: type = type(value)
        settings = (
            {field.name: getattr(value, field.name) for field in fields(value)}
            if is_dataclass(value)
            else value.get_params(deep=False)
        )
        _feed(digest, (kind.__module__, kind.__qualname__, _foreign_code(kind), settings))
    else:
        digest.update(f"{value!a},".encode())
