"""What all pretrained networks share: their own crop, enlarged probes, and cached embeddings."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from fr_bench.features.base import Features
from fr_bench.numerics.vectors import unit
from fr_bench.pictures.align import cut_face, resize
from fr_bench.pictures.picture import STANDARD_SIZE, Frame
from fr_bench.pictures.picture_set import PictureSet
from fr_bench.support.arrays import Array, eight_bit, in_blocks
from fr_bench.support.fingerprint import file_fingerprint
from fr_bench.support.reuse import lent
from fr_bench.support.threads import map_in_threads

# From one 8-bit RGB face in the network's frame to its vector. Threads call it side by side.
Embed = Callable[[Array], Array]

# Degrading a block takes eight bytes for each of its own.
_BLOCK_BYTES = 2**25


@dataclass(kw_only=True)
class Network(Features, ABC):
    """Whole faces are cut from the original pictures to the network's own crop.

    A shrunk face is enlarged from the standard crop, as any other method would see it, but in colour.
    """

    photometric = "none"
    takes_originals = colour = True
    libraries: ClassVar[tuple[str, ...]] = ("onnxruntime",)
    # Whether a copy of it can be taught more about faces.
    adaptable: ClassVar[bool] = False

    @property
    @abstractmethod
    def frame(self) -> Frame: ...

    @abstractmethod
    def load(self, whole: bool) -> Embed:
        """`whole` says whether the faces come from the original pictures."""

    def describe_originals(self, pictures: PictureSet) -> Array:
        def embed(block: slice) -> Array:
            return self._embed(pictures[block].faces(self.frame), whole=True, prepare=lambda face: face)

        return in_blocks(embed, len(pictures), math.prod(self.frame.shape), _BLOCK_BYTES)

    def describe(self, faces: Array) -> Array:
        return self._embed(eight_bit(faces), whole=False, prepare=self._enlarge)

    def _enlarge(self, face: Array) -> Array:
        if self.frame.eyes is None:
            return cut_face(face, None, None, self.frame)
        side = max(STANDARD_SIZE, len(face))
        return cut_face(resize(face, side, side), None, (0, 0, side, side), self.frame)

    def _embed(self, faces: Array, whole: bool, prepare: Callable[[Array], Array]) -> Array:
        def compute() -> tuple[Array]:
            embed = self.load(whole)
            return (np.stack(map_in_threads(lambda face: embed(prepare(face)), list(faces), "Embedding")),)

        weights = [file_fingerprint(path) for path in self.files()]
        return unit(lent.get().fetch("embeddings", (self, weights, whole, faces), compute)[0].astype(float))


@dataclass(kw_only=True)
class NetworkCrops(Network):
    """What a network would be shown, from 0 to 1, for a method that runs it.

    Parameters:
        network: That network.
    """

    network: Network

    @property
    def frame(self) -> Frame:
        return self.network.frame

    def load(self, whole: bool) -> Embed:
        return lambda face: face / np.float32(255)

    def _embed(self, faces: Array, whole: bool, prepare: Callable[[Array], Array]) -> Array:
        return self.load(whole)(np.stack([prepare(face) for face in faces]))
