"""Any network in an ONNX file, through ONNX Runtime."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np

from fr_bench.errors import MissingWeightsError, SettingError, require_all
from fr_bench.features.network import Embed, Network
from fr_bench.features.onnx_file import external_data, read_model
from fr_bench.features.onnx_graph import Model
from fr_bench.features.onnx_inputs import layouts_of
from fr_bench.features.onnx_session import FaceSession
from fr_bench.pictures.align import to_grey
from fr_bench.pictures.picture import Frame
from fr_bench.pictures.preprocess import Side
from fr_bench.settings import Location, Positive
from fr_bench.support.arrays import Array
from fr_bench.support.fingerprint import fingerprint
from fr_bench.support.watch import stamp
from fr_bench.support.weights import hub_weights, local_weights, optional_library

USUAL_SIDE = 112

# A run asks for its network once for each block of faces.
_last_loaded: dict[str, Embed] = {}


@dataclass(kw_only=True)
class OnnxModel(Network):
    """A network that gets `(pixels - mean) / std`, with pixels from 0 to 255.

    Parameters:
        model: A path, a file in FR_BENCH_MODELS, or a hub id: `owner/name` or `owner/name/file.onnx`.
        width: Of its input; by default the model's own, or 112 if it has none.
        height: Likewise.
        eyes: Their x, y, x, y in its input. Without them, the standard crop is resized.
        channels: Their order. A model with one channel gets grey.
        mean: One number, or one for each channel. By default, what the graph's first steps expect, or else 127.5.
        std: Likewise.
        output: The name of the embedding; by default the output that clearly is one.
    """

    adaptable = True

    model: Location
    width: Side | None = None
    height: Side | None = None
    eyes: list[float] | None = None
    channels: Literal["rgb", "bgr", "grey"] = "rgb"
    mean: list[float] | None = None
    std: list[Positive] | None = None
    output: str | None = None

    def check(self, prefix: str = "") -> None:
        super().check(prefix)
        if self.eyes is not None and (len(self.eyes) != 4 or self.eyes[0] >= self.eyes[2]):
            raise SettingError(f"{prefix}eyes must be [x, y, x, y], with the smaller x first.")
        lengths = {len(values) for values in (self.mean, self.std) if values is not None}
        if not lengths <= {1, 1 if self.channels == "grey" else 3}:
            raise SettingError(f"{prefix}mean and {prefix}std each need one number, or one for each channel.")

    @property
    def frame(self) -> Frame:
        width, height = (self.width, self.height) if self.width and self.height else self._own_size()
        eyes = self.eyes and tuple(self.eyes)
        return Frame(self.width or width, self.height or height, eyes, colour=True)  # type: ignore[arg-type]

    def _own_size(self) -> tuple[int, int]:
        with self._explained():
            path = self._model_file().absolute()
            return _input_size(path, stamp(str(path)))

    def files(self) -> list[Path]:
        require_all(lambda: optional_library("onnxruntime", "deep"), self._model_file)
        path = self._model_file()
        return [path, *external_data(path, stamp(str(path)))]

    def _model_file(self) -> Path:
        path = Path(self.model).expanduser()
        if path.is_file():
            return path
        is_hub_id = not path.is_absolute() and not str(self.model).startswith(".")
        if is_hub_id and len(path.parts) >= 2 + (path.suffix == ".onnx"):
            return hub_weights("/".join(path.parts[:2]), "/".join(path.parts[2:]) or "model.onnx")
        return local_weights(str(path), None, "Name a file with features.model=, or copy it")

    def graph(self) -> Model:
        """A fresh copy of the model, with plain constants for weights."""
        return read_model(self._model_file())

    def load(self, whole: bool) -> Embed:
        key = fingerprint(self, [(path.absolute(), stamp(str(path))) for path in self.files()])
        if key not in _last_loaded:
            _last_loaded.clear()
            _last_loaded[key] = self._open()
        return _last_loaded[key]

    def _open(self) -> Embed:
        frame, name, channels = self.frame, self.model, self.channels
        with self._explained():
            session = FaceSession(self.graph(), frame.height, frame.width, self.output)
            mean, std = self._scaling(session)
        count = session.layout.channels

        def embed(face: Array) -> Array:
            if channels == "grey" or count == 1:
                face = to_grey(face)[..., None].repeat(count, axis=2)
            embedding = session.embed(((face[..., ::-1] if channels == "bgr" else face) - mean) / std)
            if not np.isfinite(embedding).all():
                raise SettingError(f"{name} gave values that are not finite. Check features.mean and features.std.")
            return embedding

        return embed

    def _scaling(self, session: FaceSession) -> tuple[Array, Array]:
        own = session.scaling
        mean, std = np.array(self.mean or [own.mean], np.float32), np.array(self.std or [own.std], np.float32)
        if max(len(mean), len(std)) > session.layout.channels:
            raise SettingError("it takes one channel, so features.mean and features.std each need one number.")
        if (own.centres and mean.min() > 10) or (own.std == 1 and std.min() > 10):
            raise SettingError(
                "it scales the pixels itself, and these settings would scale them twice. "
                "Set features.mean=null features.std=null."
            )
        return mean, std

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except MissingWeightsError:
            raise
        except Exception as error:  # the errors of ONNX and its runtime share no base class
            advice = "" if isinstance(error, SettingError) else "\nCheck the file, and features.width and height."
            raise SettingError(f"{self.model} cannot embed a face: {error}{advice}") from error


@cache
def _input_size(model: Path, stamp: object) -> tuple[int, int]:
    """Width and height. `stamp` tells one state of the model from another."""
    layout = layouts_of(read_model(model))[0]
    return layout.width or USUAL_SIDE, layout.height or USUAL_SIDE
