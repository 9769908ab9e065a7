"""The array type, and cutting work into blocks of bounded size."""

from collections.abc import Iterator
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]

BLOCK_ELEMENTS = 2**23


def row_blocks(rows: int, elements_per_row: int, budget: int = BLOCK_ELEMENTS) -> Iterator[slice]:
    """Slices over `rows`, each small enough that its temporaries hold about `budget` numbers."""
    step = max(1, budget // max(1, elements_per_row))
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))
