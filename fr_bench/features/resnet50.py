"""ImageNet ResNet-50 (He, Zhang, Ren and Sun, 2016), from timm's weights on the hub.

The hub has no ONNX form of them, so the graph is assembled here. That spares users PyTorch.
"""

from dataclasses import dataclass
from pathlib import Path

from fr_bench.errors import MissingWeightsError
from fr_bench.features.onnx_graph import INPUT, Graph, Model
from fr_bench.features.onnx_model import OnnxModel
from fr_bench.support.arrays import Array
from fr_bench.support.weights import hub_weights, optional_library

BLOCKS = (3, 4, 6, 3)
SIDE = 224


@dataclass(kw_only=True)
class ResNet50(OnnxModel):
    """The pooled 2048 values.

    Parameters:
        model: A hub id or a safetensors file, in torchvision's layout.
    """

    adaptable = False  # it knows nothing of faces to pass on

    def files(self) -> list[Path]:
        optional_library("onnxruntime", "deep")
        path = Path(self.model).expanduser()
        return [path if path.is_file() else hub_weights(str(self.model), "model.safetensors")]

    def _own_size(self) -> tuple[int, int]:
        return SIDE, SIDE

    def graph(self) -> Model:
        reader, (path,) = optional_library("safetensors.numpy", "deep"), self.files()
        try:
            return _resnet(reader.load_file(path), self.frame.height, self.frame.width)
        except MissingWeightsError:
            raise
        except Exception as error:  # a damaged file, or another network's
            raise MissingWeightsError(f"{path} does not hold a ResNet-50 in torchvision's layout: {error!r}") from error


def _resnet(weights: dict[str, Array], height: int, width: int) -> Model:
    graph = Graph()

    def convolution(x: str, name: str, norm: str, stride: int = 1) -> str:
        filters = weights[f"{name}.weight"]
        x = graph.node("Conv", x, filters, strides=[stride] * 2, pads=[filters.shape[-1] // 2] * 4)
        statistics = (weights[f"{norm}.{part}"] for part in ("weight", "bias", "running_mean", "running_var"))
        return graph.node("BatchNormalization", x, *statistics)

    x = graph.node("Relu", convolution(INPUT, "conv1", "bn1", stride=2))
    x = graph.node("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    for stage, blocks in enumerate(BLOCKS, start=1):
        for block in range(blocks):
            name, stride = f"layer{stage}.{block}", 2 if stage > 1 and block == 0 else 1
            y = graph.node("Relu", convolution(x, f"{name}.conv1", f"{name}.bn1"))
            y = graph.node("Relu", convolution(y, f"{name}.conv2", f"{name}.bn2", stride))
            y = convolution(y, f"{name}.conv3", f"{name}.bn3")
            if block == 0:
                x = convolution(x, f"{name}.downsample.0", f"{name}.downsample.1", stride)
            x = graph.node("Relu", graph.node("Add", x, y))
    return graph.model(graph.node("GlobalAveragePool", x), height, width)
