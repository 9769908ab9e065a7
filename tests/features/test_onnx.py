"""One small network, exported in many ways, must give what NumPy gives."""

from pathlib import Path

import numpy as np
import pytest
from helpers import write

from fr_bench.errors import MissingWeightsError, SettingError
from fr_bench.features.onnx_model import OnnxModel
from fr_bench.pictures.align import to_grey

onnx = pytest.importorskip("onnx", reason="needs the deep extra")

HEIGHT, WIDTH = 10, 8
FACE = np.random.default_rng(0).integers(256, size=(HEIGHT, WIDTH, 3), dtype=np.uint8)
WEIGHTS = np.random.default_rng(1).normal(size=(FACE.size, 16)).astype(np.float32)
PLAIN = f"float[n,3,{HEIGHT},{WIDTH}] face"
CENTRED = (FACE - 127.5) / 127.5


def export(inputs=PLAIN, before="x = Identity(face)", after="", outputs="float[?,?] y", weights=WEIGHTS, **constants):
    """`before` makes x from the inputs, and the network's one layer makes y from x."""
    model = onnx.parser.parse_model(f"""
        <ir_version: 8, opset_import: ["": 17]>
        net ({inputs}) => ({outputs}) {{
            {before}
            rows = Reshape(x, shape)
            y = MatMul(rows, weights)
            {after}
        }}""")
    arrays = {"shape": np.array([-1, len(weights)]), "weights": weights} | constants
    for name, values in arrays.items():
        values = np.asarray(values)
        values = values.astype(np.float32) if values.dtype.kind == "f" else values
        model.graph.initializer.append(onnx.numpy_helper.from_array(values, name))
    onnx.save(model, "net.onnx")


def embedding(**settings):
    return OnnxModel(model="net.onnx", **settings).load(whole=True)(FACE)


def assert_embeds(pixels, **settings):
    expected = np.atleast_3d(pixels).transpose(2, 0, 1).ravel() @ WEIGHTS[: pixels.size]
    np.testing.assert_allclose(embedding(**settings), expected, atol=2e-3 * abs(expected).max())


@pytest.mark.parametrize(
    ("kind", "pixels"), [("float16", CENTRED), ("double", CENTRED), ("uint8", FACE), ("int8", FACE - 128.0)]
)
def test_any_type_of_input(kind, pixels):
    export(PLAIN.replace("float", kind), "x = Cast<to=1>(face)")
    assert_embeds(pixels)


@pytest.mark.parametrize(
    ("shape", "order"),
    [
        ("8,3,10,8", "0,1,2,3"),
        ("1,10,8,3", "0,3,1,2"),
        ("4,10,8,3", "0,3,1,2"),
        ("3,10,8", "0,1,2"),
        ("10,8,3", "2,0,1"),
    ],
)
def test_any_axes_and_the_size_is_the_models_own(shape, order):
    export(f"float[{shape}] face", f"x = Transpose<perm=[{order}]>(face)")
    assert OnnxModel(model="net.onnx").frame.shape == FACE.shape
    assert_embeds(CENTRED)


@pytest.mark.parametrize("shape", ["n,1,10,8", "n,10,8,1", "n,10,8", "n,c,10,8"])
def test_a_model_with_one_channel_gets_grey(shape):
    export(
        f"float[{shape}] face",
        "x = Conv(face, one)" if "c" in shape else "x = Identity(face)",
        weights=WEIGHTS[:80],
        one=[[[[1.0]]]],
    )
    assert_embeds((to_grey(FACE) - 127.5) / 127.5)


def test_axes_that_are_all_free_are_found_by_trying():
    before = "first = Transpose<perm=[0,3,1,2]>(face)  x = Conv(first, same)"
    export("float[a,b,c,d] face", before, same=np.eye(3)[..., None, None])
    assert OnnxModel(model="net.onnx").frame.shape == (112, 112, 3)
    assert_embeds(CENTRED, width=WIDTH, height=HEIGHT)


def test_a_batch_that_the_graph_depends_on_is_filled():
    export(PLAIN.replace("n,", "4,"), "x = Reshape(face, four)", four=[4, FACE.size])
    assert_embeds(CENTRED)


def test_a_batch_that_it_does_not_depend_on_is_not():
    from fr_bench.features.onnx_session import FaceSession

    export(PLAIN.replace("n,", "4,"), outputs="float[4,16] y")
    assert FaceSession(onnx.load("net.onnx"), HEIGHT, WIDTH, None).layout.batch == 1


def test_a_size_that_the_model_cannot_take_is_refused():
    export()
    with pytest.raises(SettingError, match=r"\?x3x10x8.*features.width"):
        embedding(width=112)


@pytest.mark.parametrize(
    ("other", "before"),
    [
        ("bool phase", "x = Where(phase, zero, face)"),
        ("float[1] keep_prob", "x = Mul(face, keep_prob)"),
        ("float dropout_rate", "x = Add(face, dropout_rate)"),
        ("int64[1] is_training", "flag = Cast<to=1>(is_training)  x = Add(face, flag)"),
        ("float[240,16] weights", "x = Identity(face)"),
        ("float[n,3,5,5] unused", "x = Identity(face)"),
        (
            "bool phase",
            "x = If<then_branch = a () => (float[?,?,?,?] p) {p = Neg(face)},"
            "else_branch = b () => (float[?,?,?,?] q) {q = Identity(face)}>(phase)",
        ),
    ],
)
def test_further_inputs_get_their_obvious_values(other, before, capfd):
    export(f"{other}, {PLAIN}", before, zero=0.0)
    assert_embeds(CENTRED)
    assert not capfd.readouterr().err


def test_an_input_with_no_obvious_value_is_refused_if_the_embedding_needs_it():
    export(f"{PLAIN}, float[1] margin", after="loss = Mul(y, margin)", outputs="float[?,?] loss, float[?,?] y")
    assert_embeds(CENTRED, output="y")
    with pytest.raises(SettingError, match="needs margin"):
        embedding(output="loss")


@pytest.mark.parametrize(
    ("name", "after"),
    [
        ("first", "first = ReduceL2<axes=[1]>(y)"),
        ("logits", "logits = MatMul(y, head)"),
        ("maps", "maps = Reshape(x, planes)"),
    ],
)
def test_the_embedding_is_picked_from_several_outputs(name, after):
    outputs = f"float[?,?] {name}, float[?,?] y, float[?,?] normed"
    export(after=f"{after}  normed = LpNormalization(y)", outputs=outputs, head=WEIGHTS.T, planes=[3, -1])
    assert_embeds(CENTRED)


def test_outputs_that_could_each_be_the_embedding_are_named():
    export(after="z = MatMul(y, head)", outputs="float[?,?] z, float[?,?] y", head=WEIGHTS.T)
    with pytest.raises(SettingError, match=r"z \(length 240\), y \(length 16\)"):
        embedding()
    with pytest.raises(SettingError, match="Choose from: y, z"):
        embedding(output="fc1")
    assert_embeds(CENTRED, output="y")


@pytest.mark.parametrize(
    ("before", "a", "b", "pixels"),
    [
        ("c = Sub(face, a)  x = Mul(c, b)", 127.5, 1 / 128, (FACE - 127.5) / 128),
        ("c = Div(face, a)  x = Add(c, b)", 127.5, -1.0, CENTRED),
        ("x = Div(face, a)", 255.0, 0.0, FACE / 255),
        ("x = Sub(face, a)", [[[90.0]], [[105.0]], [[130.0]]], 0.0, FACE - [90.0, 105, 130]),
        ("c = Sub(face, a)  x = Div(c, b)", 0.45, 0.225, (FACE / 255 - 0.45) / 0.225),
        ("x = BatchNormalization(face, b, b, a, a)", [100.0] * 3, [1.0] * 3, (FACE - 100.0) / 10 + 1),
        ("x = BatchNormalization(face, b, a, a, b)", [0.0] * 3, [0.25] * 3, CENTRED / 2),
    ],
)
def test_pixels_are_scaled_once(before, a, b, pixels):
    export(before=before, a=a, b=b)
    assert_embeds(pixels)


def test_settings_that_would_scale_twice_are_refused():
    export(before="x = Div(face, a)", a=128.0)
    assert_embeds((FACE - 127.5) / 128, mean=[127.5])
    with pytest.raises(SettingError, match=r"twice.*features.mean"):
        embedding(mean=[127.5], std=[127.5])


def test_a_model_is_loaded_once_until_it_changes():
    export()
    first = OnnxModel(model="net.onnx").load(whole=True)
    assert OnnxModel(model="net.onnx").load(whole=False) is first
    export(before="x = Neg(face)")
    assert_embeds(-CENTRED)


def test_a_hub_id_is_not_answered_by_a_file_that_only_shares_its_name(no_hub, monkeypatch):
    monkeypatch.setenv("FR_BENCH_MODELS", "models")
    write("models/model.onnx", "")
    for model in ("owner/name", "owner/name/model.onnx"):
        with pytest.raises(MissingWeightsError, match=r"as owner/name/model\.onnx"):
            OnnxModel(model=model).files()
    write("models/owner/name/model.onnx", "")
    assert OnnxModel(model="owner/name").files() == [Path("models/owner/name/model.onnx").absolute()]
