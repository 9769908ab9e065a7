"""Editing an ONNX graph, so that it is quicker to train."""

import copy
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from fr_bench.features.onnx_file import needed_for
from fr_bench.features.onnx_graph import Model
from fr_bench.features.onnx_inputs import inputs_of, layouts_of, value_at_inference
from fr_bench.support.arrays import Array
from fr_bench.support.weights import optional_library

_EACH_PIXEL_ALONE = {
    *("Add", "Sub", "Mul", "Div", "BatchNormalization", "Cast", "Transpose"),
    *("Relu", "PRelu", "LeakyRelu", "Clip", "Sigmoid", "HardSigmoid", "HardSwish"),
}


def with_fixed_inputs(model: Model, face: str, shape: Sequence[int]) -> Model:
    """Its one input is a face of that shape. Switches for training become constants."""
    onnx, model = optional_library("onnx", "deep"), copy.deepcopy(model)
    inputs = {each.name: each for each in inputs_of(model)}
    kind = onnx.helper.np_dtype_to_tensor_dtype(inputs.pop(face).dtype)
    for name, switch in inputs.items():
        model.graph.initializer.append(
            onnx.numpy_helper.from_array(switch.filled(value_at_inference(switch) or 0), name)
        )
    del model.graph.input[:]
    model.graph.input.append(onnx.helper.make_tensor_value_info(face, kind, shape))
    return model


def simplified(model: Model, output: str) -> Model:
    """No more than that output needs, with constants and batch normalisation folded into the weights."""
    onnx, runtime = (optional_library(name, "deep") for name in ("onnx", "onnxruntime"))
    helper, needed = onnx.helper, needed_for(model, [output])
    nodes = [node for node in model.graph.node if needed.intersection(node.output)]
    outputs = [helper.make_empty_tensor_value_info(output)]
    graph = helper.make_graph(nodes, "network", model.graph.input, outputs, model.graph.initializer)
    part = helper.make_model(graph, opset_imports=model.opset_import, ir_version=model.ir_version)
    with TemporaryDirectory() as folder:
        options = runtime.SessionOptions()
        options.graph_optimization_level = runtime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = str(Path(folder, "simplified.onnx"))
        options.log_severity_level = 4  # its errors are raised too
        runtime.InferenceSession(part.SerializeToString(), options, providers=["CPUExecutionProvider"])
        return onnx.load(options.optimized_model_filepath)


def halved(model: Model) -> Model | None:
    """For an input of half the side, if the first layers allow it. It gives about the same for a blurred face.

    The first stride is taken out, and the filters up to it are shrunk to match.
    """
    model = copy.deepcopy(model)
    layout, weights, shrunk = layouts_of(model)[0], weights_of(model), {}
    full_sized = {layout.input.name}
    for node in model.graph.node:
        if not full_sized.intersection(node.input):
            continue
        given = attributes_of(node)
        strides = given.get("strides", [1, 1])
        if node.op_type == "Conv":
            filters = weights[node.input[1]]
            rows, columns = filters.shape[2:]
            is_centred = [2 * each + 1 for each in given.get("pads", [0] * 4)] == [rows, columns] * 2
            if not is_centred or strides not in ([1, 1], [2, 2]):
                return None
            shrunk[node.input[1]] = _halving(rows) @ filters @ _halving(columns).T
        elif node.op_type not in _EACH_PIXEL_ALONE:
            return None
        if strides == [1, 1]:
            full_sized.update(node.output)
        else:
            next(each for each in node.attribute if each.name == "strides").ints[:] = [1, 1]
    for axis, length in zip(layout.axes, model.graph.input[0].type.tensor_type.shape.dim, strict=True):
        if axis in "hw":
            length.dim_value = (length.dim_value + 1) // 2
    del model.graph.value_info[:]
    return with_weights(model, shrunk)


def weights_of(model: Model) -> dict[str, Array]:
    as_array = optional_library("onnx", "deep").numpy_helper.to_array
    return {weight.name: as_array(weight) for weight in model.graph.initializer}


def with_weights(model: Model, weights: Mapping[str, Array]) -> Model:
    as_weight, model = optional_library("onnx", "deep").numpy_helper.from_array, copy.deepcopy(model)
    for weight in model.graph.initializer:
        if weight.name in weights:
            weight.CopyFrom(as_weight(weights[weight.name], weight.name))
    return model


def attributes_of(node: Any) -> dict[str, Any]:
    value_of = optional_library("onnx", "deep").helper.get_attribute_value
    return {attribute.name: value_of(attribute) for attribute in node.attribute}


def _halving(side: int) -> Array:
    """Moves each tap of a filter half-way to the centre, and shares it between the nearest two."""
    offsets = np.arange(side, dtype=np.float32) - side // 2
    return np.maximum(0, 1 - np.abs(offsets[:, None] - offsets / 2))
