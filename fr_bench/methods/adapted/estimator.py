"""The adapted network as an estimator: which copy sees a probe, and what is enrolled for it."""

import math
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from fr_bench.errors import DataError, NotApplicableError, require_all
from fr_bench.faces import Faces
from fr_bench.features.network import Embed, Network
from fr_bench.features.onnx_model import OnnxModel
from fr_bench.methods.adapted.damage import shrunk
from fr_bench.methods.adapted.lessons import COVERED, SMALL
from fr_bench.methods.adapted.sharpness import sharpness
from fr_bench.methods.adapted.student import Student
from fr_bench.methods.base import EmbeddingMethod
from fr_bench.numerics.vectors import unit
from fr_bench.settings import Count, Seed
from fr_bench.support.arrays import Array, eight_bit, in_blocks
from fr_bench.support.fingerprint import file_fingerprint, installed
from fr_bench.support.reuse import Arrays, lent
from fr_bench.support.threads import map_in_threads
from fr_bench.support.weights import optional_library

# The most faces of the source, and of the gallery, that are learned from.
TRAINING_FACES = 3000
# PyTorch, the copies and their gradients, for a network of the size of SFace.
TRAINING_BYTES = 1.2e9
# Any more, and a few faces would push out what the network knows of everyone else.
MOST_STEPS_A_FACE = 5
# For small probes, a face is enrolled at these sizes too, with this weight beside the network's own embedding.
ENROLLED_SIZES, SMALL_WEIGHT = (8, 10, 12, 16), 0.5


@dataclass(kw_only=True)
class AdaptedNetwork(EmbeddingMethod):
    """Two copies of a network learn from it: one to see small faces, and one to see covered ones.

    Faces are RGB from 0 to 1 in the network's frame, to which small probes are enlarged.

    Parameters:
        network: A face network in an ONNX file.
        steps: Of training, for both copies together. Fewer are taken if there are few pictures.
        seed: Of the batches and their damage.

    Attributes:
        small_: The copy for small and blurred faces.
        covered_: The copy for sharp faces, covered or not.
        centre_: The network's mean embedding.
    """

    photometric = "none"
    spares_source = colour = aligned = True
    libraries = ("onnxruntime", "torch")

    network: Network
    steps: Count = 1500
    seed: Seed = 0

    def files(self) -> list[Path]:
        require_all(lambda: optional_library("torch", "cnn"), self.network.files)
        return self.network.files()

    def extra_bytes(self, source: int, gallery: int) -> float:
        faces = min(source, TRAINING_FACES) + min(gallery, TRAINING_FACES) + self.steps
        return TRAINING_BYTES + 3 * faces * math.prod(self.network.frame.shape)

    def learn(self, source: Faces, gallery: Faces) -> None:
        if not isinstance(network := self.network, OnnxModel):
            raise NotApplicableError(f"Only a network in an ONNX file can be adapted, not {type(network).__name__}.")
        if (shape := gallery[:1].samples.shape[1:]) != network.frame.shape:
            raise DataError(f"This network takes faces of the shape {network.frame.shape}, not {shape}.")
        parts = [_some_of(each) for each in (gallery, source) if len(each)]
        faces, enrolled = np.concatenate([each.samples for each in parts]), len(parts[0])
        labels = np.concatenate([parts[0].labels, *(each.labels + len(parts[0].classes) for each in parts[1:])])
        setting = network, faces, labels, enrolled, min(self.steps, MOST_STEPS_A_FACE * len(faces)), self.seed

        def train() -> Arrays:
            optional_library("torch", "cnn")
            from fr_bench.methods.adapted.training import Teacher

            try:
                teacher = Teacher(*setting)
                small, covered = teacher.teach(SMALL), teacher.teach(COVERED)
            except NotApplicableError as error:
                raise NotApplicableError(
                    f"{network.model} cannot be adapted: {error}. With method.steps=0 it is used as it is."
                ) from error
            return teacher.centre, small.content, covered.content, small.colours, small.offsets

        key = setting, [file_fingerprint(path) for path in network.files()], installed(self.libraries)
        self.centre_, small, covered, *scaling = lent.get().fetch("adapted", key, train)
        self.small_, self.covered_ = Student(small, *scaling), Student(covered, *scaling)

    def transform(self, samples: Array) -> Array:
        """A template for small probes, one for sharp probes, and a zero."""
        frame, network = self.network.frame, self.network.load(whole=True)
        small, covered = self.small_.load(), self.covered_.load()

        def enrol(sample: Array) -> Array:
            face = eight_bit(sample)
            sides = face, cv2.flip(face, 1)
            whole = self._mean(network, list(sides))
            views = [shrunk(sides[index % 2], frame, size) for index, size in enumerate(ENROLLED_SIZES)]
            templates = whole + SMALL_WEIGHT * self._mean(small, views), whole + self._mean(covered, list(sides))
            return np.concatenate([*map(unit, templates), [0]]) / 2**0.5

        return np.array(map_in_threads(enrol, list(samples), "Enrolling"), np.float32)

    def transform_probes(self, samples: Array) -> Array:
        """Two passes: of one copy, or for a face of middling sharpness of each. The last number makes up the length."""
        frame, small, covered = self.network.frame, self.small_.load(), self.covered_.load()

        def embed(sample: Array) -> Array:
            face = eight_bit(sample)
            sides, share = [face, cv2.flip(face, 1)], sharpness(face, frame)
            small_passes = 2 if share == 0 else 0 if share == 1 else 1
            by_small, by_covered = self._mean(small, sides[:small_passes]), self._mean(covered, sides[small_passes:])
            return np.concatenate([(1 - share) * by_small, share * by_covered, [(2 * share * (1 - share)) ** 0.5]])

        return np.array(map_in_threads(embed, list(samples), "Embedding"), np.float32)

    def _mean(self, embed: Embed, views: list[Array]) -> Array:
        """Their centred embedding at unit length, or zeros for no views."""
        return unit(sum((unit(embed(view)) - self.centre_ for view in views), np.zeros_like(self.centre_)))


def _some_of(faces: Faces) -> Faces:
    """Evenly spaced, and in 8 bits."""
    count = min(len(faces), TRAINING_FACES)
    chosen = np.arange(count) * len(faces) // count
    pixels = in_blocks(lambda block: eight_bit(faces[chosen[block]].samples), count, 1, 128, np.uint8)
    return Faces(pixels, faces.people[chosen])
