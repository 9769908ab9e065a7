"""The settings that turn an aligned face into what a method is given."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

import numpy as np

from fr_bench.errors import SettingError
from fr_bench.pictures import degrade
from fr_bench.pictures.align import frame_size, resize
from fr_bench.pictures.photometric import Photometric
from fr_bench.pictures.picture import Filter, Frame
from fr_bench.pictures.picture_set import PictureSet
from fr_bench.settings import Component, Range
from fr_bench.support.arrays import Array
from fr_bench.support.fingerprint import bytes_fingerprint

Side = Annotated[int, Range(2, 512)]


@dataclass(kw_only=True)
class Preprocess(Component):
    """The size of faces, their lighting step, and the damage done to probes.

    Probes are degraded in the order of a camera: `eye_error`, `occlusion` and `blur` before shrinking, and `noise` and
    `jpeg` after it. Lengths are in pixels of the 64x64 face.

    Parameters:
        size: The side of a face.
        probe_size: The side that probes are shrunk to, or None to leave them whole.
        sizes: Without a `probe_size`, a probe whose face is smaller than `size` is scored at one of these sides.
        filter: How faces are resized.
        photometric: The lighting step. "auto" leaves it to the features, and else to the method.
        eye_error: The deviation of a normal error in each eye coordinate.
        occlusion: What covers the probes.
        blur: The deviation of a Gaussian blur.
        noise: The deviation of normal noise, in grey levels.
        jpeg: The quality of JPEG compression.
    """

    size: Side = 64
    probe_size: Side | None = None
    sizes: list[Side] = field(default_factory=list)
    filter: Filter = "area"
    photometric: Literal["auto"] | Photometric = "auto"
    eye_error: Annotated[float, Range(0, 8)] = 0.0
    occlusion: Literal["none"] | degrade.Occluder = "none"
    blur: Annotated[float, Range(0, 32)] = 0.0
    noise: Annotated[float, Range(0, 255)] = 0.0
    jpeg: Annotated[int, Range(1, 100)] | None = None

    def check(self, prefix: str = "") -> None:
        super().check(prefix)
        if self.probe_size and self.probe_size > self.size:
            raise SettingError(f"{prefix}probe_size ({self.probe_size}) cannot exceed {prefix}size ({self.size}).")

    @property
    def frame(self) -> Frame:
        return Frame(self.size, self.size, filter=self.filter)

    @property
    def degrades(self) -> bool:
        return bool(self.is_random or self.blur or self.jpeg)

    @property
    def is_random(self) -> bool:
        return bool(self.eye_error or self.occlusion != "none" or self.noise)

    def shrink(self, faces: Array) -> Array:
        if not (side := self.probe_size):
            return faces
        shrunk = [resize(face.astype(np.float32), side, side, self.filter) for face in faces]
        return np.stack(shrunk, dtype=faces.dtype).clip(0, 1)

    def sides_for(self, face_sizes: Array) -> Array:
        """The largest of `sizes` that each face fills, or else the least. It is 0 for a face that is scored whole."""
        sides = np.unique([*(side for side in self.sizes if side < self.size and not self.probe_size), self.size])
        chosen = sides[np.maximum(np.searchsorted(sides, face_sizes + 0.5, "right") - 1, 0)]
        return np.where(chosen == self.size, 0, chosen)

    def as_probes(self, pictures: PictureSet, frame: Frame, seed: int) -> Array:
        """Their faces in `frame`, from 0 to 1, degraded and shrunk."""
        faces = pictures.faces(frame) / 255
        if not self.degrades:
            return self.shrink(faces)
        # Seeded by the grey face itself, so that every method meets the same damage, whatever the other probes are.
        keys = [int(bytes_fingerprint((face / 255).tobytes()), 16) for face in pictures.faces(self.frame)]
        generators = (np.random.default_rng([seed, key]) for key in keys)
        return np.stack([self._as_probe(face, frame, each) for face, each in zip(faces, generators, strict=True)])

    def _as_probe(self, face: Array, frame: Frame, generator: np.random.Generator) -> Array:
        if self.eye_error:
            face = degrade.misaligned(face, self.eye_error, generator, frame)
        if self.occlusion != "none":
            face = degrade.occluded(face, self.occlusion, generator, frame)
        if self.blur:
            face = degrade.blurred(face, self.blur, frame)
        if frame.shape[:2] == self.frame.shape and not frame.eyes:
            return self._sensed(self.shrink(face[None])[0], generator)
        # A network's own crop gets the noise and the artefacts that it would have at `size`, and keeps its detail.
        width, height = (max(1, round(side * self.size / frame_size(frame))) for side in (frame.width, frame.height))
        small = resize(face.astype(np.float32), width, height).clip(0, 1)
        change = (self._sensed(small, generator) - small).astype(np.float32)
        return (face + resize(change, frame.width, frame.height)).clip(0, 1) if change.any() else face

    def _sensed(self, face: Array, generator: np.random.Generator) -> Array:
        if self.noise:
            face = degrade.noisy(face, self.noise, generator)
        return degrade.compressed(face, self.jpeg) if self.jpeg else face
