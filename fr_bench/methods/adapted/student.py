"""A copy of a network that is held as plain arrays, and runs without PyTorch."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

import numpy as np

from fr_bench.features.network import Embed
from fr_bench.features.onnx_file import evaluate
from fr_bench.features.onnx_graph import Model, open_session
from fr_bench.features.onnx_inputs import Layout, layouts_of
from fr_bench.features.onnx_model import OnnxModel
from fr_bench.features.onnx_outputs import embedding_among
from fr_bench.features.onnx_session import FaceSession
from fr_bench.methods.adapted.graph import simplified, with_fixed_inputs
from fr_bench.pictures.align import resize, to_grey
from fr_bench.support.arrays import Array
from fr_bench.support.weights import optional_library


@dataclass(frozen=True)
class Student:
    """`content` is the bytes of an ONNX model, which takes `pixels @ colours + offsets` for RGB from 0 to 255."""

    content: Array
    colours: Array
    offsets: Array

    @classmethod
    def of(cls, network: OnnxModel) -> Self:
        """It gives what the network does."""
        model, frame = network.graph(), network.frame
        session = FaceSession(model, frame.height, frame.width, network.output)
        layout, identity = session.layout._replace(batch=1), np.eye(3, dtype=np.float32)
        if network.channels == "grey" or layout.channels == 1:
            colours = to_grey(identity[:, None]).repeat(layout.channels, axis=1)
        else:
            colours = identity[:, ::-1] if network.channels == "bgr" else identity
        mean = np.array(network.mean or [session.scaling.mean], np.float32)
        std = np.array(network.std or [session.scaling.std], np.float32)
        feed = layout.feed(np.random.default_rng(0).random((frame.height, frame.width, layout.channels)))
        model = with_fixed_inputs(model, layout.input.name, feed[layout.input.name].shape)
        names = [each.name for each in model.graph.output]
        output = embedding_among(dict(zip(names, evaluate(model, names, feed), strict=True)), network.output)
        return cls(content_of(simplified(model, output)), colours / std, -mean / std)

    def model(self) -> Model:
        return optional_library("onnx", "deep").load_from_string(self.content.tobytes())

    def inputs(self, face: Array, layout: Layout) -> Array:
        """From an 8-bit face in the network's frame. The copy may take fewer pixels than that."""
        pixels = resize(face, layout.width or 0, layout.height or 0)
        return layout.feed(pixels @ self.colours + self.offsets)[layout.input.name]

    def load(self) -> Embed:
        session, layout = _opened(self.content.tobytes())
        return lambda face: session.run(None, {layout.input.name: self.inputs(face, layout)})[0].ravel()


def content_of(model: Model) -> Array:
    return np.frombuffer(model.SerializeToString(), np.uint8)


@lru_cache(maxsize=2)  # a method asks for its two copies once for each block of faces
def _opened(content: bytes) -> tuple[Any, Layout]:
    return open_session(content), layouts_of(optional_library("onnx", "deep").load_from_string(content))[0]
