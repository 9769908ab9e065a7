"""An exported graph, made ready to embed one face at a time."""

from contextlib import suppress

import numpy as np

from fr_bench.errors import SettingError
from fr_bench.features.onnx_file import needed_for
from fr_bench.features.onnx_graph import Model, open_session
from fr_bench.features.onnx_inputs import Layout, inputs_of, layouts_of, scaling_of, value_at_inference
from fr_bench.features.onnx_outputs import embedding_among
from fr_bench.support.arrays import Array


class FaceSession:
    """Whatever the graph does not declare is found by trying it on a picture of noise."""

    def __init__(self, model: Model, height: int, width: int, output: str | None) -> None:
        layouts = layouts_of(model)
        face = layouts[0].input
        if (layouts[0].height or height, layouts[0].width or width) != (height, width):
            raise SettingError(f"its input is {face}. Make features.width and features.height fit it, or null.")
        others = [each for each in inputs_of(model) if each != face]
        self._others = {each.name: each.filled(value_at_inference(each) or 0) for each in others}
        if layouts[0].batch > 1:
            _free_batch(model, face.name)
        self._session = open_session(model)

        noise = np.random.default_rng(0).uniform(0, 100 if face.dtype.kind in "iu" else 1, (height, width, 3))
        self.layout, outputs = self._first_that_runs([each for each in layouts if each.input == face], noise)
        self._output = embedding_among(outputs, output)
        needed = needed_for(model, [self._output])
        if unclear := [str(each) for each in others if each.name in needed and value_at_inference(each) is None]:
            raise SettingError(
                f"beside the face it needs {', '.join(unclear)}. Export it with the face as its only input."
            )
        self.scaling = scaling_of(model, self.layout, (height, width, self.layout.channels), self._others)

        # Most graphs with a fixed batch do not depend on it, and need not embed each face many times over.
        if self.layout.batch > 1:
            with suppress(Exception):
                single = self.layout._replace(batch=1)
                if _agree(self._try(single, noise)[self._output], outputs[self._output]):
                    self.layout = single

    def embed(self, pixels: Array) -> Array:
        """From scaled pixels, (height, width, channels)."""
        (values,) = self._session.run([self._output], self.layout.feed(pixels) | self._others)
        return _of_first_face(values, self.layout).ravel()

    def _first_that_runs(self, layouts: list[Layout], noise: Array) -> tuple[Layout, dict[str, Array]]:
        errors = []
        for layout in layouts:
            try:
                return layout, self._try(layout, noise)
            except Exception as error:  # ONNX Runtime's errors share no base class
                errors.append(error)
        raise errors[0]

    def _try(self, layout: Layout, noise: Array) -> dict[str, Array]:
        names = [each.name for each in self._session.get_outputs() if each.type.startswith("tensor")]
        outputs = self._session.run(names, layout.feed(noise[..., : layout.channels]) | self._others)
        numeric = {name: values for name, values in zip(names, outputs, strict=True) if values.dtype != object}
        return {name: _of_first_face(values, layout) for name, values in numeric.items()}


def _of_first_face(values: Array, layout: Layout) -> Array:
    return (values[0] if values.shape[:1] == (layout.batch,) else values).astype(np.float32)


def _agree(first: Array, second: Array) -> bool:
    return first.shape == second.shape and bool(np.linalg.norm(first - second) <= 1e-3 * np.linalg.norm(second))


def _free_batch(model: Model, face: str) -> None:
    graph = model.graph
    next(each for each in graph.input if each.name == face).type.tensor_type.shape.dim[0].dim_param = "batch"
    del graph.value_info[:]
    for output in graph.output:
        output.type.tensor_type.ClearField("shape")
