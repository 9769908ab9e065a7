"""What an exported graph wants to be given: the face in which form, and what beside it."""

import re
from typing import Any, NamedTuple

import numpy as np

from fr_bench.features.onnx_file import evaluate
from fr_bench.features.onnx_graph import Model
from fr_bench.support.arrays import Array
from fr_bench.support.weights import optional_library

# The axes of a batch of faces, the likeliest first: number, channel, height and width.
_LAYOUTS = ("nchw", "nhwc", "chw", "hwc", "nhw", "hw")
# What a switch is at inference, by its name. The first match counts.
_AT_INFERENCE = {"keep|is_?test|inference": 1, "train|learning_?phase|drop": 0}
# Steps that may prepare the pixels for the first layer.
_PREPARING = {
    *(
        "Add",
        "Sub",
        "Mul",
        "Div",
        "BatchNormalization",
        "Clip",
        "Min",
        "Max",
        "Cast",
        "CastLike",
        "Identity",
        "Dropout",
    ),
    *("Transpose", "Reshape", "Flatten", "Squeeze", "Unsqueeze", "Slice", "Split", "Gather", "Concat"),
    *("Pad", "Resize", "Upsample", "Tile", "Expand", "ReverseSequence", "QuantizeLinear", "DequantizeLinear"),
}


class Input(NamedTuple):
    name: str
    dtype: np.dtype[Any]
    shape: tuple[int | None, ...] | None  # None for a free length, or an unknown number of axes

    def filled(self, value: float) -> Array:
        return np.full([length or 1 for length in self.shape or ()], value, self.dtype)

    def __str__(self) -> str:
        return f"{self.name} ({'x'.join(str(length or '?') for length in self.shape or ()) or self.dtype})"


class Layout(NamedTuple):
    """One way to read the axes of the input that takes the face. A length that it leaves free is None."""

    input: Input
    axes: str
    batch: int
    channels: int
    height: int | None
    width: int | None

    def feed(self, pixels: Array) -> dict[str, Array]:
        """From one face, (height, width, channels). It fills the whole batch."""
        if self.input.dtype.kind in "iu":
            pixels = np.rint(pixels)
        absent = [axis for axis in "nhwc" if axis not in self.axes]
        batch = np.broadcast_to(pixels, (self.batch, *pixels.shape))
        batch = batch.transpose(["nhwc".index(axis) for axis in (*absent, *self.axes)])[(0,) * len(absent)]
        return {self.input.name: np.ascontiguousarray(batch, self.input.dtype)}


class Scaling(NamedTuple):
    """The graph is to be given `(pixels - mean) / std`."""

    mean: float
    std: float
    centres: bool = False  # whether it subtracts a mean of its own


def inputs_of(model: Model) -> list[Input]:
    def described(value: Any) -> Input:
        tensor = value.type.tensor_type
        shape = tuple(axis.dim_value if axis.dim_value > 0 else None for axis in tensor.shape.dim)
        dtype = optional_library("onnx", "deep").helper.tensor_dtype_to_np_dtype(tensor.elem_type)
        return Input(value.name, dtype, shape if tensor.HasField("shape") else None)

    return [described(value) for value in model.graph.input]


def layouts_of(model: Model) -> list[Layout]:
    """The ways in which a face may fit the model's inputs, the likeliest first."""
    inputs = inputs_of(model)
    found = []
    for axes in _LAYOUTS:
        for each in inputs:
            shape = (None,) * 4 if each.shape is None else each.shape
            if len(shape) != len(axes) or value_at_inference(each) is not None:
                continue
            lengths = dict(zip(axes, shape, strict=True))
            height, width, channels = lengths["h"], lengths["w"], lengths.get("c", 1)
            if {height, width} & {1, 2, 3} or (len(axes) < 4 and channels is None) or (axes == "hw" and not height):
                continue
            counts = [count for count in (3, 1) if channels in (count, None)]
            found += [Layout(each, axes, lengths.get("n") or 1, count, height, width) for count in counts]
    if not found:
        raise ValueError(f"none of its inputs takes a grey or colour picture: {', '.join(map(str, inputs))}")
    return found


def value_at_inference(switch: Input) -> float | None:
    """The obvious value of an input that only training varies, if it is one."""
    if any(length not in (1, None) for length in switch.shape or ()) or len(switch.shape or ()) > 2:
        return None
    named = (value for words, value in _AT_INFERENCE.items() if re.search(words, switch.name, re.IGNORECASE))
    return next(named, 0 if switch.dtype == bool else None)


def scaling_of(model: Model, layout: Layout, shape: tuple[int, int, int], others: dict[str, Array]) -> Scaling:
    """What the graph does to two flat pictures before its first layer shows which pixels it expects."""
    if layout.input.dtype.kind in "iu":
        return Scaling(128 if layout.input.dtype == np.int8 else 0, 1)
    prepared = _prepared_face(model, layout.input.name)
    at_zero, at_one = (
        float(np.median(evaluate(model, [prepared], layout.feed(np.full(shape, level)) | others)[0]))
        for level in (0, 1)
    )
    gain = at_one - at_zero
    centre = -at_zero / gain if gain else 0
    if abs(gain) < 0.1 or centre > 10:
        return Scaling(0, 1, centres=centre > 10)
    if centre > 0.25 or (gain > 200 and centre == 0):
        return Scaling(0, 255, centres=centre > 0.25)
    return Scaling(127.5, 127.5)


def _prepared_face(model: Model, face: str) -> str:
    """The name of the face as the first layer gets it."""
    forms = [face]
    for node in model.graph.node:
        taken = [name for name in node.input if name in forms]
        if taken and node.op_type in _PREPARING:
            forms += node.output
        elif taken and node.op_type != "Shape":
            return taken[0]
    return forms[-1]
