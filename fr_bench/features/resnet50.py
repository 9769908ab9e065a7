"""ImageNet ResNet-50 (He, Zhang, Ren and Sun, 2016), from timm's weights on the hub.

The hub has no ONNX form of them, so the graph is assembled here. That spares users PyTorch.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from fr_bench.arrays import Array
from fr_bench.errors import MissingWeightsError
from fr_bench.features.onnx_model import OnnxModel
from fr_bench.weights import hub_weights, optional_library

BLOCKS = (3, 4, 6, 3)


@dataclass(kw_only=True)
class ResNet50(OnnxModel):
    """The pooled 2048 values. `model` is a hub id or a safetensors file, in torchvision's layout."""

    def files(self) -> list[Path]:
        optional_library("onnxruntime", "deep")
        path = Path(self.model).expanduser()
        return [path if path.is_file() else hub_weights(str(self.model), "model.safetensors")]

    def graph(self) -> bytes:
        reader, (path,) = optional_library("safetensors.numpy", "deep"), self.files()
        try:
            return _Graph(reader.load_file(path)).resnet(self.height, self.width)
        except MissingWeightsError:
            raise
        except Exception as error:  # a damaged file, or another network's
            raise MissingWeightsError(f"{path} does not hold a ResNet-50 in torchvision's layout: {error!r}") from error


class _Graph:
    def __init__(self, weights: dict[str, Array]) -> None:
        self.onnx, self.weights = optional_library("onnx", "deep"), weights
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def resnet(self, height: int, width: int) -> bytes:
        x = self.node("Relu", self.convolution("face", "conv1", "bn1", stride=2))
        x = self.node("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
        for stage, blocks in enumerate(BLOCKS, start=1):
            for block in range(blocks):
                x = self.bottleneck(x, f"layer{stage}.{block}", stride=2 if stage > 1 and block == 0 else 1)
        helper, floats = self.onnx.helper, self.onnx.TensorProto.FLOAT
        inputs = [helper.make_tensor_value_info("face", floats, [1, 3, height, width])]
        outputs = [helper.make_tensor_value_info(self.node("GlobalAveragePool", x), floats, None)]
        graph = helper.make_graph(self.nodes, "resnet50", inputs, outputs, self.constants)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8).SerializeToString()

    def bottleneck(self, x: str, name: str, stride: int) -> str:
        y = self.node("Relu", self.convolution(x, f"{name}.conv1", f"{name}.bn1"))
        y = self.node("Relu", self.convolution(y, f"{name}.conv2", f"{name}.bn2", stride))
        y = self.convolution(y, f"{name}.conv3", f"{name}.bn3")
        if f"{name}.downsample.0.weight" in self.weights:
            x = self.convolution(x, f"{name}.downsample.0", f"{name}.downsample.1", stride)
        return self.node("Relu", self.node("Add", x, y))

    def convolution(self, x: str, name: str, norm: str, stride: int = 1) -> str:
        padding = self.weights[f"{name}.weight"].shape[-1] // 2
        x = self.node("Conv", x, self.constant(f"{name}.weight"), strides=[stride] * 2, pads=[padding] * 4)
        parts = (self.constant(f"{norm}.{part}") for part in ("weight", "bias", "running_mean", "running_var"))
        return self.node("BatchNormalization", x, *parts)

    def constant(self, name: str) -> str:
        self.constants.append(self.onnx.numpy_helper.from_array(self.weights[name].astype(np.float32), name))
        return name

    def node(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = f"value{len(self.nodes)}"
        self.nodes.append(self.onnx.helper.make_node(kind, inputs, [output], **attributes))
        return output
