"""Which output of an exported graph is the embedding."""

import re
from collections.abc import Callable

import numpy as np

from fr_bench.errors import SettingError, unknown
from fr_bench.numerics.vectors import unit
from fr_bench.support.arrays import Array

_EMBEDDING = re.compile("emb", re.IGNORECASE)
_FEATURES = re.compile("emb|feat|descr|repr|pooler", re.IGNORECASE)
_OTHER = re.compile(
    "logit|prob|softmax|class|score|quality|landmark|pose|box|gender|attr|sigma|log_?var|(?<![a-z])age", re.IGNORECASE
)
# A score, a pose or a box has no more numbers.
_FEW = 4
# Each sign counts only among the outputs that the earlier ones leave.
_SIGNS: tuple[Callable[[str, Array], object], ...] = (
    lambda name, values: values.size > _FEW,
    lambda name, values: _EMBEDDING.search(name) or not _OTHER.search(name),
    lambda name, values: values.squeeze().ndim == 1,
    lambda name, values: _FEATURES.search(name),
    lambda name, values: _EMBEDDING.search(name),
)


def embedding_among(outputs: dict[str, Array], chosen: str | None) -> str:
    """Its name, from what the graph gave for one face."""
    if chosen is not None and chosen not in outputs:
        raise unknown("features.output", chosen, outputs)
    names = [name for name, values in outputs.items() if values.size > 1 and chosen in (None, name)]
    for sign in _SIGNS:
        names = [name for name in names if sign(name, outputs[name])] or names
    if not names or not all(_parallel(outputs[names[0]], outputs[name]) for name in names[1:]):
        listed = ", ".join(f"{name} (length {values.size})" for name, values in outputs.items())
        raise SettingError(f"no output is clearly an embedding. Name it with features.output=, from: {listed}.")
    return names[0]


def _parallel(first: Array, second: Array) -> bool:
    """As an embedding is to its normalised copy."""
    return first.size == second.size and np.allclose(unit(first.ravel()), unit(second.ravel()), atol=1e-3)
