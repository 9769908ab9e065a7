"""Progress bars, shown on a terminal once a step has proved slow."""

from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress(steps: Iterable[Any] | None, description: str, **options: Any) -> "tqdm[Any]":
    return tqdm(steps, desc=description, delay=0.3, leave=False, disable=None, **options)
