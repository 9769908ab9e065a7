"""The array type, and cutting work into blocks of bounded size."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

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


def precision_for(elements: int) -> type[np.floating[Any]]:
    return np.float32 if elements > LARGE else np.float64


def in_blocks(compute: Callable[[slice], Array], rows: int, elements_per_row: int) -> Array:
    """`compute(slice(rows))`, without ever holding its temporaries for all rows at once."""
    first, *others = row_blocks(rows, elements_per_row, 2 * BLOCK_ELEMENTS)
    start = compute(first)
    if not others:
        return start
    result = np.empty((rows, *start.shape[1:]), precision_for(rows * start[0].size))
    result[first] = start
    for block in others:
        result[block] = compute(block)
    return result
