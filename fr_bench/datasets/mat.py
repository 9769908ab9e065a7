"""A MATLAB file of faces and their people."""

import math
from dataclasses import dataclass

from fr_bench.datasets.base import Dataset, Listing, first_as_gallery
from fr_bench.datasets.folders import one_form
from fr_bench.errors import DataError
from fr_bench.pictures.matlab import Order, face_address, likely_order, read_matrix
from fr_bench.pictures.picture import MATRIX, Picture
from fr_bench.pictures.sources import read_bytes
from fr_bench.settings import Count
from fr_bench.support.arrays import Array


@dataclass(kw_only=True)
class MatFile(Dataset):
    """Faces as the rows of a matrix, or as a stack of pictures.

    Parameters:
        root: The file.
        height: Of a flattened face, which the file does not record. Needed unless they are square.
        order: Whether the faces were flattened by columns or by rows. By default, their mean decides.
        gallery_size: How many of each person's first faces are the gallery.
    """

    height: Count | None = None
    order: Order | None = None
    gallery_size: Count = 1

    def everything(self) -> list[Picture]:
        path = str(self.location())
        try:
            faces, people = read_matrix(read_bytes(path))
        except DataError as error:
            raise DataError(f"{path}: {error}.") from error
        shape = self._flat_shape(faces, path) if faces.ndim == 2 else self._stacked_shape(faces, path)
        return [
            Picture(path, one_form(person), stored_as=MATRIX + face_address(row, *shape))
            for row, person in enumerate(people)
        ]

    def as_target(self) -> Listing:
        return Listing(first_as_gallery(self.everything(), self.gallery_size))

    def _flat_shape(self, faces: Array, path: str) -> tuple[int, int, Order]:
        height = self.height or math.isqrt(faces.shape[1])
        width, left_over = divmod(faces.shape[1], height)
        if left_over or (self.height is None and width != height):
            needed = f"a multiple of {height}" if self.height else "a square"
            raise DataError(
                f"The faces in {path} have {faces.shape[1]} pixels, which is not {needed}. "
                "Give their height with target.height= or source.height=."
            )
        return height, width, self.order or likely_order(faces, height, width)

    def _stacked_shape(self, faces: Array, path: str) -> tuple[int, int, Order]:
        height, width = faces.shape[1:3]
        if self.order or self.height not in (None, height):
            raise DataError(f"The faces in {path} are whole pictures, {height} high. Leave out height and order.")
        return height, width, "columns"
