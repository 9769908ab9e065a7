"""The settings that turn an aligned face into what a method is given."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from fr_bench.arrays import Array
from fr_bench.errors import SettingError
from fr_bench.pictures.align import resize
from fr_bench.pictures.photometric import Photometric
from fr_bench.pictures.picture import Filter, Frame
from fr_bench.settings import Component, Range

Side = Annotated[int, Range(2, 512)]


@dataclass(kw_only=True)
class Preprocess(Component):
    """Faces are `size` pixels a side, and probes are shrunk to `probe_size` with `filter`."""

    size: Side = 64
    probe_size: Side | None = None
    filter: Filter = "area"
    photometric: Literal["auto"] | Photometric = "auto"

    def check(self, prefix: str = "") -> None:
        super().check(prefix)
        if self.probe_size and self.probe_size > self.size:
            raise SettingError(f"{prefix}probe_size ({self.probe_size}) cannot exceed {prefix}size ({self.size}).")

    @property
    def frame(self) -> Frame:
        return Frame(self.size, self.size, filter=self.filter)

    def shrink(self, faces: Array) -> Array:
        if not (side := self.probe_size):
            return faces
        return np.stack([resize(face, side, side, self.filter) for face in faces.astype(np.float32)], dtype=float).clip(
            0, 1
        )
