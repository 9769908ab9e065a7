"""Embeddings that the user has computed elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

import numpy as np

from fr_bench.datasets.folders import one_form
from fr_bench.errors import DataError, MissingWeightsError, NotApplicableError, bullet_list
from fr_bench.features.base import Features
from fr_bench.features.embedding_file import read_embeddings
from fr_bench.numerics.vectors import unit
from fr_bench.pictures.picture import Picture
from fr_bench.pictures.picture_set import PictureSet
from fr_bench.settings import Location
from fr_bench.support.arrays import Array

_ABSENT = -1


@dataclass(kw_only=True)
class ReadyEmbeddings(Features):
    """Vectors from a file, matched to the pictures by path.

    Parameters:
        file: An .npz, .mat, .csv or .json with a path and a vector for each picture. The path's end is enough.
    """

    photometric = "none"
    takes_originals = True

    file: Location

    def files(self) -> list[Path]:
        if not (path := Path(self.file).expanduser()).is_file():
            raise MissingWeightsError(f"There is no file of embeddings at {path}. Name one with features.file=.")
        return [path]

    def by_name(self, pictures: Sequence[Picture]) -> list[int]:
        """Each picture's row. A run asks for all its pictures at once, so that no row can serve two of them."""
        table = self._table
        found = {picture.name: table.row_of(picture) for picture in pictures if not picture.faceless}
        if absent := [name for name, row in found.items() if row == _ABSENT]:
            raise DataError(
                f"{self.file} has no embedding for {len(absent)} pictures. Its paths are such as {table.paths[0]}."
                + bullet_list(absent)
            )
        if len(set(found.values())) < len(found):
            raise DataError(f"Some paths in {self.file} fit several pictures. Give them with their folders.")
        if empty := [name for name, row in found.items() if not table.is_usable[row]]:
            raise DataError(
                f"{self.file} has only zeros, or values that are not finite, for {len(empty)} pictures, as tools write "
                "when they find no face. Compute them again, or count such probes as misses, with 'no face' in a "
                f"manifest's align column.{bullet_list(empty)}"
            )
        return [found.get(picture.name, _ABSENT) for picture in pictures]

    def describe_originals(self, pictures: PictureSet) -> Array:
        rows = np.array(self.by_name(pictures.pictures), int)
        return unit(np.where(rows[:, None] == _ABSENT, 0, self._table.embeddings[rows]))

    def describe(self, faces: Array) -> Array:
        raise NotApplicableError("Ready embeddings are of whole pictures: they cannot be shrunk, degraded or averaged.")

    @cached_property
    def _table(self) -> "_Table":
        table = _Table(*read_embeddings(self.files()[0]))
        if twice := [path for row, path in enumerate(table.paths) if table.rows[_parts(path)] != row]:
            raise DataError(f"{self.file} has several embeddings for one path. Keep one of each:{bullet_list(twice)}")
        return table


class _Table:
    def __init__(self, paths: list[str], embeddings: Array) -> None:
        self.paths, self.embeddings = paths, embeddings
        self.is_usable = np.asarray(np.isfinite(embeddings).all(axis=1) & embeddings.any(axis=1))
        self.rows = {_parts(path): row for row, path in enumerate(paths)}
        self._by_ending: dict[tuple[str, ...], list[int]] = {}
        for parts, row in self.rows.items():
            for ending in _endings(parts):
                self._by_ending.setdefault(ending, []).append(row)

    def row_of(self, picture: Picture) -> int:
        """The longest path that ends the picture's, or else the only one that agrees from its set's folder on."""
        parts = _parts(picture.name)
        for ending in _endings(parts):
            if ending in self.rows:
                return self.rows[ending]
        depth = 1 + len(_parts(picture.inner_path))
        moved = self._by_ending.get(parts[-depth:], [])
        return moved[0] if len(moved) == 1 else _ABSENT


def _endings(parts: tuple[str, ...]) -> list[tuple[str, ...]]:
    return [parts[start:] for start in range(len(parts))]


def _parts(path: str) -> tuple[str, ...]:
    return tuple(part for part in PurePosixPath(one_form(path).replace("\\", "/")).parts if part != "..")
