"""Assembling and running ONNX graphs."""

from typing import Any

import numpy as np

from fr_bench.support.arrays import Array
from fr_bench.support.weights import optional_library

# An `onnx.ModelProto`. That library is optional.
Model = Any

INPUT = "face"
_ONLY_FATAL = 4


class Graph:
    """Each `node` call returns the name of its output, for later nodes to take."""

    def __init__(self) -> None:
        self._onnx = optional_library("onnx", "deep")
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def node(self, kind: str, *inputs: str | Array, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"value{len(self._nodes)}"
        self._nodes.append(self._onnx.helper.make_node(kind, names, [output], **attributes))
        return output

    def serialised(self, output: str, height: int, width: int) -> bytes:
        return self.model(output, height, width).SerializeToString()

    def model(self, output: str, height: int, width: int) -> Model:
        helper, floats = self._onnx.helper, self._onnx.TensorProto.FLOAT
        inputs = [helper.make_tensor_value_info(INPUT, floats, [1, 3, height, width])]
        outputs = [helper.make_tensor_value_info(output, floats, None)]
        graph = helper.make_graph(self._nodes, "network", inputs, outputs, self._constants)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)

    def _constant(self, values: Array) -> str:
        name = f"constant{len(self._constants)}"
        values = values.astype(np.float32 if values.dtype.kind == "f" else np.int64)
        self._constants.append(self._onnx.numpy_helper.from_array(values, name))
        return name


def open_session(graph: Model | bytes) -> Any:
    runtime = optional_library("onnxruntime", "deep")
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1  # the faces are spread over the cores instead
    options.log_severity_level = _ONLY_FATAL  # its errors are raised too, and its warnings are for a model's author
    content = graph if isinstance(graph, bytes) else graph.SerializeToString()
    return runtime.InferenceSession(content, options, providers=["CPUExecutionProvider"])
