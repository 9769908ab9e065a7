"""Embeddings that the user has computed elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

import numpy as np

from fr_bench.arrays import Array
from fr_bench.errors import DataError, MissingWeightsError, NotApplicableError, bullet_list
from fr_bench.features.base import Cut, Features
from fr_bench.numerics.vectors import unit
from fr_bench.pictures.picture import Picture
from fr_bench.settings import Location


@dataclass(kw_only=True)
class ReadyEmbeddings(Features):
    """`file` is an .npz with `paths` (n) and `embeddings` (n, d). A path may be just the end of a picture's."""

    photometric = "none"

    file: Location

    def files(self) -> list[Path]:
        if not (path := Path(self.file).expanduser()).is_file():
            raise MissingWeightsError(f"There is no file of embeddings at {path}. Name one with features.file=.")
        return [path]

    def describe_originals(self, pictures: Sequence[Picture], cut: Cut) -> Array:
        rows, embeddings = self._table
        found = {}
        for picture in pictures:
            parts = _parts(picture.name)
            found[picture.name] = next((rows[parts[i:]] for i in range(len(parts)) if parts[i:] in rows), None)
        if absent := [name for name, row in found.items() if row is None]:
            raise DataError(f"{self.file} has no embedding for {len(absent)} pictures:{bullet_list(absent)}")
        if len(set(found.values())) < len(found):
            raise DataError(f"Some paths in {self.file} fit several pictures. Give them with their folders.")
        return unit(embeddings[np.array([found[picture.name] for picture in pictures])])

    def describe(self, faces: Array) -> Array:
        raise NotApplicableError("Ready embeddings are of whole pictures: they cannot be shrunk, degraded or averaged.")

    @cached_property
    def _table(self) -> tuple[dict[tuple[str, ...], int], Array]:
        try:
            with self.files()[0].open("rb") as file, np.load(file, allow_pickle=False) as stored:
                paths, embeddings = stored["paths"].astype(str).tolist(), stored["embeddings"].astype(float)
        except Exception as error:  # NumPy and zipfile raise errors of many kinds on another file
            raise DataError(
                f"{self.file} must be an .npz with the plain arrays paths and embeddings: {error}"
            ) from error
        rows = {_parts(path): row for row, path in enumerate(paths)}
        if embeddings.ndim != 2 or not len(rows) == len(paths) == len(embeddings) or not np.isfinite(embeddings).all():
            raise DataError(f"{self.file} must have one finite row of embeddings for each path, and no path twice.")
        return rows, embeddings


def _parts(path: str) -> tuple[str, ...]:
    return tuple(part for part in PurePosixPath(path.replace("\\", "/")).parts if part != "..")
