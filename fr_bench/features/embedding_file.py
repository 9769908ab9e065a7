"""Reading paths and their embeddings as other tools save them. Nothing is ever unpickled."""

import csv
import io
import json
import re
from collections.abc import Callable
from pathlib import Path
from statistics import mode
from typing import Any
from zipfile import is_zipfile

import numpy as np

from fr_bench.datasets.spreadsheet import read_text
from fr_bench.errors import DataError
from fr_bench.pictures.matlab_file import read_variables
from fr_bench.support.arrays import Array
from fr_bench.support.named_arrays import listed, usual_or_only

_PATHS = ("path", "image_path", "img_path", "file_path", "filepath", "file", "filename", "file_name", "image", "name")
_VECTORS = ("embedding", "emb", "embed", "feature", "feat", "fea", "encoding", "descriptor", "vector", "x", "data")
_HOW_TO_SAVE = 'Save plain arrays: numpy.savez("mine.npz", paths=[str(path) for path in paths], embeddings=rows).'


def read_embeddings(path: Path) -> tuple[list[str], Array]:
    """The paths, and one row for each."""
    try:
        return _paths_and_rows(_READERS.get(path.suffix.lower(), _npz)(path))
    except Exception as error:  # each reader raises errors of many kinds on another file
        raise DataError(f"{path} cannot be read as embeddings: {str(error).rstrip('.')}. {_HOW_TO_SAVE}") from error


def _paths_and_rows(arrays: dict[str, Array]) -> tuple[list[str], Array]:
    arrays = {name: array.squeeze() for name, array in arrays.items()}
    numbers = {name: array for name, array in arrays.items() if array.dtype.kind in "fiub"}
    if keyed := {name: array for name, array in numbers.items() if _is_path(name) and array.ndim < 2 and array.size}:
        return list(keyed), _stacked(list(keyed.values()))

    texts = {name: _text(array) for name, array in arrays.items() if array.dtype.kind in "US" and array.ndim == 1}
    like_paths = [name for name, entries in texts.items() if all(map(_is_path, entries))]
    distinct = [name for name, entries in texts.items() if len(set(entries)) == len(entries)]
    paths_name = usual_or_only(like_paths or distinct, _PATHS)
    paths = texts[paths_name] if paths_name else []
    fitting = (name for name, array in numbers.items() if array.ndim == 2 and len(paths) in array.shape)
    if not (paths and (rows_name := usual_or_only(fitting, _VECTORS))):
        raise ValueError(f"it needs one list of paths and one matrix with a row for each, and has {listed(arrays)}")
    rows = numbers[rows_name].astype(float)
    return paths, rows if len(rows) == len(paths) else rows.T


def _is_path(text: str) -> bool:
    """Whether it has a folder, or the ending of a picture."""
    return bool(re.search(r"[/\\]|\.(jpe?g|png|bmp|tiff?|gif|webp|avif|jp2|p[gpn]m)$", text, re.IGNORECASE))


def _text(array: Array) -> list[str]:
    return (np.strings.decode(array, "utf-8", "surrogateescape") if array.dtype.kind == "S" else array).tolist()


def _stacked(vectors: list[Array]) -> Array:
    """A lone value, such as null, stands for no embedding."""
    length = max(vector.size for vector in vectors)
    if {vector.size for vector in vectors} - {0, 1, length}:
        raise ValueError("its embeddings differ in length")
    return np.array([vector if vector.size == length else np.full(length, np.nan) for vector in vectors], float)


def _npz(path: Path) -> dict[str, Array]:
    if not is_zipfile(path):
        raise ValueError("it is not an .npz, .mat, .csv or .json file, and pickles are never opened")
    with np.load(path, allow_pickle=False) as stored:
        arrays = {}
        for name in stored:
            try:
                arrays[name] = np.asarray(stored[name])
            except ValueError:
                arrays[f"{name}, which is pickled and so never opened"] = np.empty(0, object)
    return arrays


def _json(path: Path) -> dict[str, Array]:
    """An object of lists, or a list of records."""
    stored = json.loads(path.read_bytes())
    columns = {name: [record[name] for record in stored] for name in stored[0]} if isinstance(stored, list) else stored
    return {name: _column(values) for name, values in columns.items()}


def _column(values: Any) -> Array:
    if isinstance(values, list) and any(isinstance(value, list) for value in values):
        return _stacked([np.array(value, float).ravel() for value in values])
    return np.asarray(values or np.nan)


def _table(path: Path) -> dict[str, Array]:
    """One picture a line. Its embedding is a list in one cell, or has a column for each number."""
    import pandas as pd

    text = read_text(path)
    first_line = text.lstrip().partition("\n")[0]
    separator = csv.Sniffer().sniff(first_line, ",;\t ").delimiter
    has_header = not any(map(_is_path, next(csv.reader([first_line.strip()], delimiter=separator))))
    table = pd.read_csv(io.StringIO(text), sep=separator, header=0 if has_header else None)

    numbers, arrays = table.select_dtypes("number"), {}
    for name in table.columns.difference(numbers.columns):
        cells = table[name].fillna("").astype(str).tolist()
        if any(cell.startswith("[") for cell in cells):
            arrays[str(name)] = _stacked([np.array(re.findall(r"[^][\s,]+", cell), float) for cell in cells])
        else:
            arrays[str(name)] = np.array(cells)
    # A row number, a person's number or a detector's score is no part of the embedding.
    if has_header:
        stems = [re.sub(r"\d+", "#", name) for name in numbers.columns]
        commonest = mode(stems or [""])
        numbers = numbers.loc[:, [stem == commonest for stem in stems]]
    elif (has_fractions := (numbers % 1 > 0).any()).any():
        numbers = numbers.loc[:, has_fractions]
    return arrays | {"numbers": numbers.to_numpy(float)}


_READERS: dict[str, Callable[[Path], dict[str, Array]]] = {
    ".mat": lambda path: read_variables(path.read_bytes()),
    ".json": _json,
    **dict.fromkeys((".csv", ".tsv", ".txt"), _table),
}
