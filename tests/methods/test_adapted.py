"""The adapted network, on tiny networks with random weights."""

import pickle
import sys

import numpy as np
import pytest
from helpers import demo_pixels, scores

from fr_bench.datasets.orl import Demo
from fr_bench.errors import DataError, MissingWeightsError, NotApplicableError
from fr_bench.faces import Faces, LazyFaces
from fr_bench.features.dlib_resnet import DlibResNet
from fr_bench.features.onnx_graph import open_session
from fr_bench.features.onnx_model import OnnxModel
from fr_bench.methods.adapted import AdaptedNetwork, estimator
from fr_bench.methods.adapted.covers import covered
from fr_bench.methods.adapted.damage import shrunk
from fr_bench.methods.adapted.graph import halved
from fr_bench.methods.adapted.sharpness import sharpness
from fr_bench.methods.adapted.student import Student
from fr_bench.numerics.vectors import cosines, unit
from fr_bench.pictures.align import cut_face
from fr_bench.pictures.degrade import occluded
from fr_bench.pictures.picture import Frame
from fr_bench.pictures.picture_set import PictureSet
from fr_bench.storage.cache import Cache
from fr_bench.support.reuse import reusing

onnx = pytest.importorskip("onnx", reason="needs the deep extra")
torch = pytest.importorskip("torch", reason="needs the cnn extra")

from fr_bench.methods.adapted.torch_graph import TorchGraph  # noqa: E402

SIDE = 64
FRAME = Frame(SIDE, SIDE, colour=True)
PLAIN = f"float[n,3,{SIDE},{SIDE}] face"
SHAPES = {
    **{"first": (8, 3, 3, 3), "each": (8, 1, 3, 3), "same": (8, 8, 3, 3), "point": (8, 8, 1, 1)},
    **{"grey": (8, 1, 3, 3), "slopes": (8, 1, 1), "offset": (8,), "dense": (8 * 8 * 8, 32), "turned": (32, 8)},
}
NUMBERS = {"row": [-1, 512], "map": [2, 3], "pads": [0, 0, 1, 0, 0, 0, 0, 2]}
CHAIN = """
    a = Conv<pads=[1,1,1,1]>(x, first)
    b = BatchNormalization(a, gain, offset, offset, gain)
    c = PRelu(b, slopes)
    d = Conv<pads=[1,1,1,1], strides=[2,2], group=8>(c, each)
    e = Conv(d, point)
    f = Relu(e)
    g = Conv<pads=[1,1,1,1], strides=[2,2]>(f, same)
    h = AveragePool<kernel_shape=[2,2], strides=[2,2]>(g)
    i = Reshape(h, row)
    y = MatMul(i, dense)
"""


def export(body=CHAIN, inputs=PLAIN, before="x = Identity(face)", outputs="float[?,?] y", **settings):
    model = onnx.parser.parse_model(
        f'<ir_version: 8, opset_import: ["": 17]> net ({inputs}) => ({outputs}) {{ {before} {body} }}'
    )
    generator = np.random.default_rng(0)
    weights = {name: generator.normal(0, 0.3, shape).astype(np.float32) for name, shape in SHAPES.items()}
    weights["first"] = 8 * (weights["first"] - weights["first"].mean(axis=(2, 3), keepdims=True))  # it sees only detail
    weights |= {"gain": np.linspace(0.5, 2, 8, dtype=np.float32), "six": np.array(0.6, np.float32)}
    for name, values in (weights | NUMBERS).items():
        model.graph.initializer.append(onnx.numpy_helper.from_array(np.asarray(values), name))
    onnx.save(model, "net.onnx")
    return OnnxModel(model="net.onnx", **settings)


def pictures(people, shot=0):
    tinted = (cut_face(pixels, None, None, FRAME) * [1, 0.8, 0.7] for pixels in demo_pixels()[people, shot])
    return np.array(list(tinted), np.uint8)


def faces(people):
    return Faces(pictures(people) / 255, np.array(people))


def fitted(steps=4, source=None, **settings):
    return AdaptedNetwork(network=export(), steps=steps, **settings).fit(source, faces(range(6)))


@pytest.mark.parametrize(
    "layers",
    [
        "b = BatchNormalization<epsilon=0.5>(a, gain, offset, offset, gain)  c = Conv(b, point, offset)  z = Add(a, c)",
        "b = PRelu(a, slopes)  z = BatchNormalization(b, gain, offset, offset, gain)",
        'b = Conv<auto_pad="SAME_UPPER", strides=[2,2]>(a, same)  z = LeakyRelu<alpha=0.2>(b)',
        "b = Conv<pads=[0,1,2,1], dilations=[2,1], group=8>(a, each)  z = Clip(b, , six)",
        "b = MaxPool<kernel_shape=[3,3], strides=[2,2], ceil_mode=1>(a)  z = HardSigmoid(b)",
        "z = MaxPool<kernel_shape=[2,2], pads=[0,0,1,1]>(a)",
        "b = AveragePool<kernel_shape=[3,3], pads=[1,1,1,1]>(a)  c = Pad(b, pads)  z = HardSwish(c)",
        "b = GlobalAveragePool(a)  c = Sigmoid(b)  d = Mul(a, c)  z = Concat<axis=1>(a, d)",
        "b = ReduceMean<axes=[2,3]>(a)  c = Squeeze(b, map)  d = Gemm<transB=1>(c, turned)  z = LpNormalization(d)",
        "b = Flatten(a)  c = ReduceL2<axes=[1]>(b)  d = Shape(b)  e = Expand(c, d)  z = Div(b, e)",
    ],
)
def test_pytorch_gives_for_many_faces_what_onnx_runtime_gives_for_each(layers):
    network = export(f"a = Conv(x, first)  {layers}  y = Flatten(z)")
    student, some = Student.of(network), pictures(range(3))
    found = TorchGraph(student.model(), "cpu")(np.float32(some / 127.5 - 1).transpose(0, 3, 1, 2)).detach()
    np.testing.assert_allclose(found, [network.load(whole=True)(face) for face in some], atol=1e-4)


def test_the_gradient_is_that_of_finite_differences():
    graph = TorchGraph(Student.of(export()).model(), "cpu")
    inputs = np.random.default_rng(0).normal(size=(2, 3, SIDE, SIDE)).astype(np.float32)
    graph(inputs).square().sum().backward()
    filters = next(iter(graph.filters.values()))
    losses = []
    with torch.no_grad():
        for step in (1e-3, -2e-3):
            filters += step * filters.grad / filters.grad.norm()
            losses.append(graph(inputs).double().square().sum())
    assert (losses[0] - losses[1]) / 2e-3 == pytest.approx(filters.grad.norm().item(), rel=0.01)


@pytest.mark.parametrize(
    "form",
    [
        {"channels": "bgr", "mean": [90, 100, 120], "std": [50, 60, 70]},
        {"channels": "grey"},
        {"inputs": f"float[1,1,{SIDE},{SIDE}] face", "body": CHAIN.replace("first", "grey")},
        {"inputs": f"float[4,{SIDE},{SIDE},3] face", "before": "x = Transpose<perm=[0,3,1,2]>(face)"},
        {"inputs": f"{PLAIN}, bool training", "before": "x = Dropout(face, six, training)"},
        {"body": CHAIN + "logits = Softmax(y)", "outputs": "float[?,?] logits, float[?,?] y"},
    ],
)
def test_an_untaught_copy_is_the_network_however_that_was_exported(form):
    network, (face,) = export(**form), pictures([0])
    np.testing.assert_allclose(unit(Student.of(network).load()(face)), unit(network.load(True)(face)), atol=0.01)
    AdaptedNetwork(network=network, steps=1).fit(None, faces(range(2)))


def test_a_halved_graph_gives_the_same_on_a_slope_of_brightness():
    body = "a = Conv<pads=[1,1,1,1]>(x, first)  b = Conv<pads=[1,1,1,1], strides=[2,2]>(a, same)  y = Flatten(b)"
    model = Student.of(export(body)).model()
    rows, columns = np.indices((SIDE, SIDE), np.float32)
    slope = np.stack([rows, columns, rows - 2 * columns])[None]
    whole, half = (
        open_session(graph).run(None, {"face": slope[..., ::step, ::step]})[0].reshape(8, SIDE // 2, -1)[:, 2:-2, 2:-2]
        for graph, step in ((model, 1), (halved(model), 2))
    )
    np.testing.assert_allclose(half, whole, atol=1e-2)


def test_a_graph_that_pools_first_is_not_halved():
    body = "a = Conv<pads=[1,1,1,1]>(x, first)  b = MaxPool<kernel_shape=[2,2], strides=[2,2]>(a)  y = Flatten(b)"
    assert halved(Student.of(export(body)).model()) is None


def test_sharpness_tells_small_faces_from_whole_and_covered_ones():
    generator = np.random.default_rng(0)
    for face in pictures(range(10)):
        assert sharpness(shrunk(face, FRAME, 8), FRAME) < 0.05 < sharpness(shrunk(face, FRAME, 20), FRAME) < 0.7
        assert min(sharpness(each, FRAME) for each in (face, face // 4, covered(face, FRAME, generator))) > 0.7
    assert sharpness(np.zeros(FRAME.shape, np.uint8), FRAME) == 0


def test_both_copies_learn_and_serve_people_who_are_enrolled_later():
    network, strangers, generator = export(), pictures(range(30, 40)), np.random.default_rng(0)
    method = AdaptedNetwork(network=network, steps=150).fit(faces(range(10, 30)), faces(range(10)))
    small = [shrunk(face, FRAME, 7) for face in strangers]
    behind_glasses = [np.uint8(occluded(face / 255, "glasses", generator) * 255) for face in strangers]

    def likeness(embed, views):
        found, wanted = (unit(np.array(list(map(*each)))) for each in ((embed, views), (network.load(True), strangers)))
        return np.diag(cosines(found - method.centre_, wanted - method.centre_)).mean()

    for copy, views in ((method.small_, small), (method.covered_, behind_glasses)):
        assert likeness(copy.load(), views) > likeness(network.load(True), views) + 0.02
    method.enrol(faces(range(30, 40)))
    for views in (strangers, small):
        assert np.mean(method.predict(np.array(views) / 255) == range(30, 40)) >= 0.8


def test_a_seed_gives_one_result_and_each_probe_is_scored_alone():
    probes = np.array([shrunk(face, FRAME, size) for face in pictures([0], 1) for size in (8, 28, 64)]) / 255
    method = fitted()
    scores = method.decision_function(probes)
    np.testing.assert_array_equal(scores, fitted().decision_function(probes))
    np.testing.assert_allclose(scores[1:2], method.decision_function(probes[1:2]), atol=1e-6)
    assert not np.allclose(scores, fitted(seed=1).decision_function(probes))


def test_what_was_learned_is_kept_and_needs_no_pytorch(tmp_path, monkeypatch):
    probes = pictures(range(6), 1) / 255
    with reusing(Cache(tmp_path / "cache")):
        method = fitted()
        scores = method.decision_function(probes)
        monkeypatch.setitem(sys.modules, "torch", None)
        for again in (fitted(), pickle.loads(pickle.dumps(method))):
            np.testing.assert_array_equal(again.decision_function(probes), scores)
        with pytest.raises(MissingWeightsError, match="cnn"):
            fitted(source=faces(range(6, 8)))


def test_only_a_part_of_a_large_source_is_read(monkeypatch):
    monkeypatch.setattr(estimator, "TRAINING_FACES", 8)
    people, read = np.arange(10**5), []

    def make(chosen):
        read.extend(people[chosen])
        return Faces(pictures(people[chosen] % 40) / 255, people[chosen])

    fitted(source=LazyFaces(people, make, SIDE * SIDE * 3))
    assert len(read) == 8


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("a = Conv(x, first)  b = Erf(a)  y = Flatten(b)", "uses Erf"),
        ("y = Flatten(x)", "no Conv"),
        ('a = Conv<auto_pad="SAME_LOWER">(x, first)  y = Flatten(a)', "PyTorch cannot run"),
        ('a = Conv(x, first)  b = Pad<mode="edge">(a, pads)  y = Flatten(b)', "other embeddings"),
    ],
)
def test_a_graph_that_cannot_be_trained_is_refused(body, reason):
    with pytest.raises(NotApplicableError, match=f"net.onnx cannot be adapted: .*{reason}"):
        AdaptedNetwork(network=export(body)).fit(None, faces(range(2)))


def test_other_networks_and_other_crops_are_refused():
    with pytest.raises(NotApplicableError, match="ONNX file"):
        AdaptedNetwork(network=DlibResNet()).fit(None, faces(range(2)))
    with pytest.raises(DataError, match=r"shape \(64, 64, 3\), not \(64, 64\)"):
        AdaptedNetwork(network=export()).fit(None, Faces(pictures(range(2))[..., 0] / 255, np.arange(2)))


def through_a_run(*settings, body=CHAIN):
    export(body)
    own = "method=recommended", "source=none", "features=onnx", "features.model=./net.onnx", "method.steps=4"
    return scores(*own, *settings)


def test_recommended_adapts_a_network_once_for_every_size_and_damage(monkeypatch):
    monkeypatch.setenv("FR_BENCH_CACHE", "cache")
    whole = through_a_run()
    (entry,) = Cache().folder.glob("adapted-*.npz")
    for setting in ("preprocess=lr8", "preprocess.occlusion=glasses"):
        assert not np.allclose(through_a_run(setting), whole)
    np.testing.assert_array_equal(through_a_run("select=crossfit"), whole)
    assert list(Cache().folder.glob("adapted-*.npz")) == [entry]
    pictures = PictureSet(Demo().listing("target").pictures)
    crops = (pictures.faces(FRAME) / np.float32(255)).reshape(20, 10, *FRAME.shape)
    alone = AdaptedNetwork(network=export(), steps=4).fit(None, Faces(crops[:, 0], np.arange(20)))
    np.testing.assert_allclose(whole, alone.decision_function(np.concatenate(crops[:, 1:])), atol=1e-5)


def test_a_run_says_when_a_network_cannot_be_adapted_and_can_use_it_as_it_is():
    odd = CHAIN.replace("Relu(e)", "Softplus(e)")
    with pytest.raises(NotApplicableError, match=r"Softplus.*method\.steps=0"):
        through_a_run(body=odd)
    assert through_a_run("method.steps=0", body=odd).shape == (180, 20)
