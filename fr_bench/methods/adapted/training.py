"""Teaching copies of a network to give, for a damaged face, what the network gives for the whole one."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize

from fr_bench.errors import NotApplicableError
from fr_bench.features.onnx_inputs import layouts_of
from fr_bench.features.onnx_model import OnnxModel
from fr_bench.methods.adapted.blends import blends
from fr_bench.methods.adapted.graph import halved, with_weights
from fr_bench.methods.adapted.lessons import Lesson
from fr_bench.methods.adapted.student import Student, content_of
from fr_bench.methods.adapted.torch_graph import TorchGraph, fastest_precision
from fr_bench.numerics.scatter import class_means
from fr_bench.numerics.vectors import unit
from fr_bench.pictures.align import frame_size
from fr_bench.support.arrays import Array, row_blocks
from fr_bench.support.progress import progress

BATCH, WARM_UP = 16, 20
BLENDS_A_STEP = 2
# The cross-entropy over people: its weight in the loss, and the scale of its cosines.
PEOPLE_WEIGHT, PEOPLE_SCALE = 0.1, 16
# The centre of a few people is drawn towards zero, as if so many more lay there.
CENTRE_PRIOR = 20
# How far a faithful copy's unit embedding may lie from the network's. Rounding to grey levels takes some of it.
TOLERANCE = 0.03
GALLERY, SOURCE, BLEND = range(3)


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


class Teacher:
    """It holds the 8-bit faces to learn from, of which the first `enrolled` are the gallery's, and their targets."""

    def __init__(self, network: OnnxModel, faces: Array, labels: Array, enrolled: int, steps: int, seed: int) -> None:
        self._frame, self._steps, self._device = network.frame, steps, best_device()
        self._generator, self._precision = np.random.default_rng(seed), fastest_precision(self._device)
        self.untaught = _trainable_copy(network, faces[[0, -1]])

        blended, people = blends(faces, BLENDS_A_STEP * steps, self._generator), labels.max() + 1
        self._faces = np.concatenate([faces, blended])
        self._labels = np.concatenate([labels, people + np.arange(len(blended))])
        self._kinds = np.repeat([GALLERY, SOURCE, BLEND], [enrolled, len(faces) - enrolled, len(blended)])

        embeddings = self._embed(self._faces)
        embeddings[: len(faces)] = unit(embeddings[: len(faces)] + self._embed(faces[:, :, ::-1]))
        self.centre = class_means(embeddings[: len(faces)], labels).sum(axis=0) / (people + CENTRE_PRIOR)
        embeddings = unit(embeddings - self.centre)
        self._means = unit(class_means(embeddings, self._labels))
        self._targets = unit(embeddings + self._means[self._labels])

    def teach(self, lesson: Lesson) -> Student:
        model, size = self.untaught.model(), frame_size(self._frame)
        while (size := size / 2) >= lesson.least_size and (smaller := halved(model)):
            model = smaller
        graph, layout = TorchGraph(model, self._device), layouts_of(model)[0]
        steps = max(1, round(lesson.step_share * self._steps))
        rates = [{"params": [each], "lr": lesson.rate * each.std().item()} for each in graph.filters.values()]
        optimiser = torch.optim.Adam(rates, betas=(0.9, 0.99), fused=True)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / WARM_UP, 1 - step / steps)
        )
        centre, means, targets = (self._tensor(each).float() for each in (self.centre, self._means, self._targets))

        with torch.enable_grad(), torch.backends.cudnn.flags(enabled=True, deterministic=True):
            for chosen in progress(self._batches(lesson, steps), f"Learning {lesson.name}"):
                views = (lesson.damage(face, self._frame, self._generator) for face in self._faces[chosen])
                inputs = np.concatenate([self.untaught.inputs(view, layout) for view in views])
                embeddings = normalize(normalize(graph(inputs, self._precision)) - centre)
                confusion = cross_entropy(PEOPLE_SCALE * embeddings @ means.T, self._tensor(self._labels[chosen]))
                loss = PEOPLE_WEIGHT * confusion - (embeddings * targets[chosen]).sum(dim=1).mean()
                if not loss.isfinite():
                    raise NotApplicableError("its training diverged")
                optimiser.zero_grad()
                loss.backward()  # type: ignore[no-untyped-call]
                optimiser.step()
                schedule.step()
        learned = {name: filters.detach().cpu().numpy() for name, filters in graph.filters.items()}
        return replace(self.untaught, content=content_of(with_weights(model, learned)))

    def _batches(self, lesson: Lesson, steps: int) -> Array:
        shares = np.array([lesson.gallery_share, 1 - lesson.gallery_share - lesson.blend_share, lesson.blend_share])
        odds = shares[self._kinds] / np.bincount(self._kinds)[self._kinds]
        return self._generator.choice(len(odds), (steps, BATCH), p=odds / odds.sum())

    def _embed(self, faces: Array) -> Array:
        embed = _embedder(self.untaught, self._device, self._precision)
        blocks = list(row_blocks(len(faces), 1, BATCH // 2))
        return np.concatenate([embed(faces[block]) for block in progress(blocks, "Embedding")])

    def _tensor(self, values: Array) -> Tensor:
        return torch.as_tensor(values, device=self._device)


def _embedder(student: Student, device: str, precision: torch.dtype) -> Callable[[Iterable[Array]], Array]:
    model = student.model()
    graph, layout = TorchGraph(model, device), layouts_of(model)[0]

    def embed(faces: Iterable[Array]) -> Array:
        with torch.no_grad():
            inputs = np.concatenate([student.inputs(np.ascontiguousarray(face), layout) for face in faces])
            return unit(graph(inputs, precision).cpu().numpy())

    return embed


def _trainable_copy(network: OnnxModel, faces: Array) -> Student:
    """One that, in PyTorch, gives what the network gives for these faces."""
    wanted = unit(np.stack([network.load(whole=True)(face) for face in faces]))
    try:
        student = Student.of(network)
        gap = np.linalg.norm(_embedder(student, "cpu", torch.float32)(faces) - wanted, axis=1).max()
    except NotApplicableError:
        raise
    except Exception as error:  # an operator may be used in any way that PyTorch's twin of it refuses
        raise NotApplicableError(f"PyTorch cannot run its graph ({error})") from error
    if not gap < TOLERANCE:
        raise NotApplicableError("in PyTorch, its graph gives other embeddings")
    return student
