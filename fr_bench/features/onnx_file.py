"""Reading an ONNX file, and taking parts of its graph."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from fr_bench.features.onnx_graph import Model, open_session
from fr_bench.support.arrays import Array
from fr_bench.support.weights import optional_library

# Before this version of the format, every weight had to be listed among the inputs.
_WEIGHTS_APART = 4


def read_model(path: Path) -> Model:
    """The model with plain constants for weights, which a runtime can fold and fuse, and only true inputs."""
    model = optional_library("onnx", "deep").load(path, "protobuf")
    graph = model.graph
    if not graph.node:
        raise ValueError("it holds no ONNX graph")
    model.ir_version = max(model.ir_version, _WEIGHTS_APART)
    _keep(graph.input, _names_used(graph) - {weight.name for weight in graph.initializer})
    _unpack_weights(model)
    _keep(graph.initializer, _names_used(graph))
    return model


def needed_for(model: Model, outputs: Collection[str]) -> set[str]:
    """The names of all the values that these are computed from, and their own."""
    needed = set(outputs)
    for node in reversed(model.graph.node):
        if needed.intersection(node.output):
            needed.update(filter(None, _taken_by(node)))
    return needed


def evaluate(model: Model, names: list[str], feeds: dict[str, Array]) -> list[Array]:
    """Values from inside the graph, with no more of it run than they need."""
    helper, graph, needed = optional_library("onnx", "deep").helper, model.graph, needed_for(model, names)
    part = helper.make_graph(
        [node for node in graph.node if needed.intersection(node.output)],
        "part",
        [each for each in graph.input if each.name in feeds],
        [helper.make_empty_tensor_value_info(name) for name in names],
        [weight for weight in graph.initializer if weight.name in needed],
    )
    small = helper.make_model(part, opset_imports=model.opset_import, ir_version=model.ir_version)
    return open_session(small).run(names, feeds)


@cache
def external_data(model: Path, stamp: object) -> list[Path]:
    """The other files that hold a model's weights. `stamp` tells one state of the model from another."""

    def locations(message: Any) -> Iterator[str]:
        if hasattr(message, "external_data"):
            yield from (entry.value for entry in message.external_data if entry.key == "location")
            return
        for field, value in message.ListFields():
            for each in ([value] if hasattr(value, "ListFields") else value) if field.message_type else []:
                yield from locations(each)

    onnx = optional_library("onnx", "deep")
    with suppress(Exception):  # a file that is no model is refused when it is opened
        names = set(locations(onnx.load(model, "protobuf", load_external_data=False)))
        return sorted(filter(Path.is_file, (model.parent / name for name in names)))
    return []


def _unpack_weights(model: Model) -> None:
    """Quantised weights would otherwise be unpacked again for every face."""
    graph, unpacked = model.graph, {}
    constants = {"", *(weight.name for weight in graph.initializer)}
    for index, node in enumerate(graph.node):
        if node.op_type in ("DequantizeLinear", "Reshape") and constants.issuperset(node.input):
            unpacked[index] = node.output[0]
            constants.add(node.output[0])
    if names := list(unpacked.values()):
        as_weight = optional_library("onnx", "deep").numpy_helper.from_array
        graph.initializer.extend(map(as_weight, evaluate(model, names, {}), names))
        for index in reversed(unpacked):
            del graph.node[index]


def _keep(entries: Any, names: set[str]) -> None:
    for index in reversed(range(len(entries))):
        if entries[index].name not in names:
            del entries[index]


def _names_used(graph: Any) -> set[str]:
    return {name for node in graph.node for name in _taken_by(node)} | {each.name for each in graph.output}


def _taken_by(node: Any) -> set[str]:
    """Its inputs, and whatever its branches or its loop take."""
    return set(node.input).union(*(_names_used(attribute.g) for attribute in node.attribute))
