"""An ONNX graph for one face, run in PyTorch on many, so that its filters can learn."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from fr_bench.errors import NotApplicableError
from fr_bench.features.onnx_graph import Model
from fr_bench.methods.adapted.graph import attributes_of, weights_of
from fr_bench.support.arrays import Array


class TorchGraph:
    """`filters` are the weights that learn: those of the convolutions that mix all their channels."""

    def __init__(self, model: Model, device: str) -> None:
        graph, self.device = model.graph, torch.device(device)
        if unknown := sorted({node.op_type for node in graph.node} - _OPERATORS.keys()):
            raise NotApplicableError(f"its graph uses {', '.join(unknown)}, which cannot be trained here")
        self._input, self._output = graph.input[0].name, graph.output[0].name
        self._nodes = [(node, attributes_of(node)) for node in graph.node]
        self._constants = {name: torch.tensor(values, device=device) for name, values in weights_of(model).items()}
        mixing = [node for node, given in self._nodes if node.op_type == "Conv" and given.get("group", 1) == 1]
        self.filters = {node.input[1]: self._constants[node.input[1]].requires_grad_() for node in mixing}
        if not self.filters:
            raise NotApplicableError("its graph has no Conv to train")

    def __call__(self, inputs: Array, precision: torch.dtype = torch.float32) -> Tensor:
        """One row for each face. Only the convolutions take the lower `precision`."""
        values: dict[str, Any] = self._constants | {"": None, self._input: torch.as_tensor(inputs, device=self.device)}
        operators = _OPERATORS | {"Conv": partial(_convolve, precision=precision)}
        for node, attributes in self._nodes:
            values[node.output[0]] = operators[node.op_type](*(values[name] for name in node.input), **attributes)
        return values[self._output].reshape(len(inputs), -1).float()


def fastest_precision(device: str) -> torch.dtype:
    """Without the instructions for it, bfloat16 is many times slower."""
    abilities = torch.cpu.get_capabilities() if hasattr(torch.cpu, "get_capabilities") else {}  # older ones do not tell
    return torch.bfloat16 if device == "cpu" and abilities.get("avx512_bf16") else torch.float32


class _FixedPRelu(torch.autograd.Function):
    """PyTorch's own spends ten times as long going back, on a gradient for the slopes."""

    @staticmethod
    def forward(context: Any, x: Tensor, slopes: Tensor) -> Tensor:
        context.save_for_backward(x, slopes)
        return functional.prelu(x, slopes.flatten())

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        x, slopes = context.saved_tensors
        return torch.ops.aten.threshold_backward(gradient, x, 0).lerp_(gradient, slopes), None


def _convolve(
    x: Tensor, filters: Tensor, bias: Tensor | None = None, precision: torch.dtype = torch.float32, **given: Any
) -> Tensor:
    strides, group = given.get("strides", [1, 1]), given.get("group", 1)
    x, padding = _padded(x, [*filters.shape[2:]], given)
    # In bfloat16, the gradient of such a layer takes sixty times as long.
    exact = torch.float32 if group > 1 and max(strides) > 1 and x.requires_grad else precision
    x, bias = x.to(exact).contiguous(memory_format=torch.channels_last), None if bias is None else bias.to(exact)
    sums = functional.conv2d(x, filters.to(exact), bias, strides, padding, given.get("dilations", 1), group)
    return sums.to(precision)


def _padded(x: Tensor, kernel: list[int], given: dict[str, Any], fill: float = 0) -> tuple[Tensor, list[int]]:
    """PyTorch's layers pad opposite sides alike, so any other padding is done beforehand."""
    top, left, bottom, right = given.get("pads", [0] * 4)
    if given.get("auto_pad") == b"SAME_UPPER":
        strides = np.array(given.get("strides", [1, 1]))
        total = np.maximum(0, kernel - strides + -np.array(x.shape[2:]) % strides)
        top, left, bottom, right = np.concatenate([total // 2, total - total // 2]).tolist()
    if (top, left) == (bottom, right):
        return x, [top, left]
    return functional.pad(x, [left, right, top, bottom], value=fill), [0, 0]


def _max_pool(x: Tensor, kernel_shape: list[int], **given: Any) -> Tensor:
    x, padding = _padded(x, kernel_shape, given, -torch.inf)
    return functional.max_pool2d(x, kernel_shape, given.get("strides", 1), padding, 1, bool(given.get("ceil_mode")))


def _average_pool(x: Tensor, kernel_shape: list[int], **given: Any) -> Tensor:
    x, padding = _padded(x, kernel_shape, given)
    switches = (bool(given.get(name)) for name in ("ceil_mode", "count_include_pad"))
    return functional.avg_pool2d(x, kernel_shape, given.get("strides", 1), padding, *switches)


def _normalise_batch(
    x: Tensor, gain: Tensor, offset: Tensor, mean: Tensor, variance: Tensor, epsilon: float = 1e-5, **_: Any
) -> Tensor:
    gain, shape = gain / (variance + epsilon).sqrt(), [-1] + [1] * (x.ndim - 2)
    return torch.addcmul((offset - mean * gain).view(shape), x, gain.view(shape))


def _dense(x: Tensor, weights: Tensor, bias: Tensor | float = 0, **given: Any) -> Tensor:
    product = x.float() @ (weights.T if given.get("transB") else weights)
    return given.get("alpha", 1) * product + given.get("beta", 1) * bias


def _pad(x: Tensor, pads: Any, value: Any = None, **_: Any) -> Tensor:
    return functional.pad(x, np.reshape(_listed(pads), (2, -1)).T[::-1].ravel().tolist(), value=float(value or 0))


def _listed(numbers: Tensor | list[int]) -> list[int]:
    """Axes and the like are attributes in old graphs, and inputs in new ones."""
    return numbers.tolist() if isinstance(numbers, Tensor) else numbers


# Each takes a node's inputs in order, and its attributes by name.
_OPERATORS: dict[str, Callable[..., Tensor]] = {
    "Conv": _convolve,
    "Gemm": _dense,
    "MatMul": _dense,
    "BatchNormalization": _normalise_batch,
    "MaxPool": _max_pool,
    "AveragePool": _average_pool,
    "GlobalAveragePool": lambda x: x.mean((2, 3), keepdim=True),
    "ReduceMean": lambda x, axes, keepdims=1, **_: x.mean(_listed(axes), bool(keepdims)),
    "ReduceL2": lambda x, axes, keepdims=1, **_: torch.linalg.vector_norm(x, 2, _listed(axes), bool(keepdims)),
    "LpNormalization": lambda x, axis=-1, p=2: functional.normalize(x, p, axis),
    "Relu": torch.relu,
    "PRelu": lambda x, slopes: _FixedPRelu.apply(x, slopes.to(x.dtype)),  # type: ignore[no-untyped-call]
    "LeakyRelu": lambda x, alpha=0.01: functional.leaky_relu(x, alpha),
    "Clip": lambda x, min=None, max=None: x.clamp(min, max),
    "Sigmoid": torch.sigmoid,
    "HardSigmoid": lambda x, alpha=0.2, beta=0.5: (alpha * x + beta).clamp(0, 1),
    "HardSwish": functional.hardswish,
    "Add": torch.add,
    "Sub": torch.sub,
    "Mul": torch.mul,
    "Div": torch.div,
    "Identity": lambda x: x,
    "Dropout": lambda x, *_, **__: x,
    "Cast": lambda x, **_: x.float(),
    "Pad": _pad,
    "Concat": lambda *parts, axis: torch.cat(parts, axis),
    "Transpose": lambda x, perm: x.permute(perm),
    "Flatten": lambda x, axis=1: x.flatten(1),
    "Reshape": lambda x, shape, **_: x.reshape(len(x), *shape.tolist()[1:]),
    "Expand": lambda x, shape: x * x.new_ones(shape.tolist()),
    "Squeeze": lambda x, axes=None: x.squeeze(list(range(1, x.ndim)) if axes is None else _listed(axes)),
}
