"""The array type, and cutting work into blocks of bounded size."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]
# One of SciPy's sparse arrays, which come without types.
Sparse = Any

BLOCK_ELEMENTS = 2**23
# An array of more numbers than this, a gigabyte in float64, is held in float32.
LARGE = 2**27


def row_blocks(rows: int, elements_per_row: int, budget: int = BLOCK_ELEMENTS) -> Iterator[slice]:
    """Slices over `rows`, each small enough that its temporaries hold about `budget` numbers."""
    step = max(1, budget // max(1, elements_per_row))
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))


def eight_bit(pixels: Array) -> Array:
    """From pixels of 0 to 1."""
    return np.rint(pixels.clip(0, 1) * 255).astype(np.uint8)


def precision_for(elements: int) -> type[np.floating[Any]]:
    return np.float32 if elements > LARGE else np.float64


def in_blocks(
    compute: Callable[[slice], Array],
    rows: int,
    elements_per_row: int,
    budget: int | None = None,
    dtype: DTypeLike | None = None,
) -> Array:
    """`compute(slice(rows))`, without ever holding its temporaries for all rows at once, or the result twice."""
    result = np.empty((0, 0), dtype)
    for block in row_blocks(rows, elements_per_row, budget or 2 * BLOCK_ELEMENTS):
        part = compute(block)
        if len(part) == rows:
            return np.asarray(part, dtype)
        if block.start == 0:
            result = np.empty((rows, *part.shape[1:]), dtype or precision_for(rows * part[0].size))
        result[block] = part
    return result
