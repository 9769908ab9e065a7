"""The plain arrays in a MATLAB file."""

import io
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from fr_bench.errors import DataError
from fr_bench.support.arrays import Array

MAX_ELEMENTS = 500_000_000
_NOT_DATA = ("object", "function", "opaque", "unknown")


def read_variables(content: bytes) -> dict[str, Array]:
    """Numbers and text. The cells of a cell array are stacked, and a struct's field is `name.field`."""
    from scipy.io import loadmat, whosmat

    try:
        shapes = {name: shape for name, shape, kind in whosmat(io.BytesIO(content)) if kind not in _NOT_DATA}
        if huge := [name for name, shape in shapes.items() if math.prod(shape) > MAX_ELEMENTS]:
            raise DataError(f"{huge[0]} is larger than the limit of {MAX_ELEMENTS:,} numbers")
        stored = loadmat(io.BytesIO(content), variable_names=list(shapes))
        return dict(pair for name in shapes if not name.startswith("__") for pair in _arrays(name, stored[name]))
    except DataError:
        raise
    except NotImplementedError as error:
        raise DataError("MATLAB's v7.3 format is not supported; save it again with -v7") from error
    except Exception as error:  # the reader raises errors of many kinds on damaged data
        raise DataError(f"not a readable MATLAB file ({error}); save it with -v7, and text with cellstr") from error


def _arrays(name: str, value: Any) -> Iterator[tuple[str, Array]]:
    value = value.toarray() if hasattr(value, "toarray") else np.asarray(value)
    if value.dtype.names:
        for field in value.dtype.names:
            yield from _arrays(f"{name}.{field}", value[field].item() if value.size == 1 else value[field])
    elif value.dtype == object:
        cells = [np.squeeze(cell) for cell in value.ravel(order="F")]
        if len({cell.shape for cell in cells}) == 1 and not any(cell.dtype.hasobject for cell in cells):
            yield name, np.stack(cells)
    elif value.dtype.kind == "U":
        yield name, np.strings.rstrip(value)  # the rows of a matrix of characters are padded
    else:
        yield name, value
