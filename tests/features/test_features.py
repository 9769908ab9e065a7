import os
from pathlib import Path

import numpy as np
import pytest
from helpers import CROPPED, demo_pixels, save, scores, write_people
from hypothesis import given
from hypothesis import strategies as st
from skimage.feature import hog, local_binary_pattern

import fr_bench
from fr_bench.datasets.orl import Demo
from fr_bench.features.base import Features
from fr_bench.features.descriptors import HOG, LBP, TPLBP
from fr_bench.features.dlib_resnet import MARGIN, DlibResNet
from fr_bench.pictures.align import cut_face
from fr_bench.pictures.picture import Frame

FACES = demo_pixels()[:35, 0, 30:94, 14:78] / 255


def root_histograms(codes, cell, bins):
    cells = codes.reshape(64 // cell, cell, 64 // cell, cell).swapaxes(1, 2).reshape(-1, cell * cell)
    return np.sqrt([np.bincount(own, minlength=bins) / cell**2 for own in cells.astype(int)]).ravel()


def test_hog_matches_scikit_image():
    np.testing.assert_allclose(HOG().describe(FACES), [hog(f, 9, (8, 8), (2, 2), "L2-Hys") for f in FACES], atol=1e-4)


def test_lbp_matches_scikit_image():
    # Where neighbours tie exactly, scikit-image's interpolation decides by rounding. So make ties impossible.
    levels = np.random.default_rng(0).permutation(64 * 64).reshape(64, 64)
    codes = local_binary_pattern(np.pad(levels, 1, "reflect"), 8, 1, "nri_uniform")[1:-1, 1:-1]
    inner = (slice(1, 7), slice(1, 7))
    found, expected = LBP().describe(levels[None] / 4096)[0], root_histograms(codes, 8, 59)
    np.testing.assert_allclose(found.reshape(8, 8, 59)[inner], expected.reshape(8, 8, 59)[inner])
    codes = local_binary_pattern(np.pad(np.rint(FACES[0] * 255).astype(np.uint8), 1, "edge"), 8, 1, "nri_uniform")
    assert cosine(LBP().describe(FACES[:1])[0], root_histograms(codes[1:-1, 1:-1], 8, 59)) > 0.99


def cosine(first, second):
    return first @ second / np.linalg.norm(first) / np.linalg.norm(second)


def test_tplbp_matches_the_loop_and_is_zero_on_a_flat_picture():
    padded, codes = np.pad(FACES[0], 3, "edge"), np.zeros((64, 64))
    ring = [(0, -2), (-1, -1), (-2, 0), (-1, 1), (0, 2), (1, 1), (2, 0), (1, -1)]
    for y, x in np.ndindex(64, 64):
        centre = padded[y + 2 : y + 5, x + 2 : x + 5]
        d = [np.sum((padded[y + 2 + r : y + 5 + r, x + 2 + c : x + 5 + c] - centre) ** 2) for r, c in ring]
        codes[y, x] = sum(2**i for i in range(8) if d[i] - d[(i + 5) % 8] > 0.01 * np.ptp(FACES[0]) ** 2 + 1e-9)
    np.testing.assert_allclose(TPLBP().describe(FACES[:1])[0], root_histograms(codes, 16, 256))
    assert TPLBP().describe(np.full((1, 64, 64), 0.3)).reshape(16, 256)[:, 0].tolist() == [1] * 16


@given(st.sampled_from([(HOG(), 1764), (LBP(), 3776), (TPLBP(), 4096)]), st.integers(0, 34), st.integers(1, 60))
def test_descriptors_have_their_length_and_ignore_brightness(described, index, levels):
    descriptor, length = described
    plain, brighter = descriptor.describe(FACES[index] + np.array([0, levels / 255])[:, None, None])
    assert plain.shape == descriptor.describe(FACES[:1, :16, :16])[0].shape == (length,)
    np.testing.assert_allclose(brighter, plain, atol=1e-4)


@pytest.mark.parametrize("method", ["edfl", "adasda", "crc"])
def test_any_kind_of_method_sits_on_a_descriptor(method):
    assert fr_bench.run(method=method, features="hog").rank1[0] > 40


def test_a_patch_method_declines_feature_vectors(cli):
    assert "features=pixels" in cli("method=knnmdl", "features=lbp").refusal


@pytest.fixture
def flattener():
    """An ONNX model whose embedding is its 64x64 input."""
    pytest.importorskip("onnxruntime", reason="needs the deep extra")
    from fr_bench.features.onnx_graph import INPUT, Graph

    graph = Graph()
    Path("flat.onnx").write_bytes(graph.serialised(graph.node("Flatten", INPUT), 64, 64))
    return ["features=onnx", "features.model=flat.onnx", "features.width=64", "features.height=64"]


def test_dtl_on_a_network_that_flattens_pixels_is_dtl(flattener):
    # The network sees each grey level three times, which changes no cosine.
    on_network = scores("method=dtl", *flattener, "features.mean=[0]")
    np.testing.assert_allclose(
        on_network, scores("method=dtl", "method.drop=0", "preprocess.photometric=unit"), atol=1e-4
    )


@pytest.mark.parametrize(("channels", "expected"), [("rgb", [95, 40, -5]), ("bgr", [-5, 40, 95])])
def test_a_network_gets_its_colour_order_and_scaling(flattener, channels, expected):
    settings = [f"features.channels={channels}", "features.mean=[10]", "features.std=[2]"]
    embed = fr_bench.experiments(*flattener, *settings)[0].pipeline.features.load(whole=True)
    assert embed(np.full((64, 64, 3), [200, 90, 0], np.uint8)).reshape(3, -1)[:, 0].tolist() == expected


def test_a_network_gets_its_own_crop_from_a_box_or_from_a_shrunk_face(flattener):
    network = fr_bench.experiments(*flattener, "features.eyes=[10,20,50,20]")[0].pipeline.features
    picture = np.zeros((250, 250), np.uint8)
    picture[111:119, 100:108] = 255  # LFW-a's left eye
    box = (61, 61, 189, 189)
    shrunk = cut_face(picture, None, box, Frame(16, 16))[None] / 255
    for face in (cut_face(picture, None, box, network.frame)[..., 0], network.describe(shrunk).reshape(3, 64, 64)[0]):
        assert np.argwhere(face > (face.max() + face.min()) / 2).mean(axis=0) == pytest.approx((20, 10), abs=2)


def test_embeddings_are_cached_until_the_model_changes(flattener, monkeypatch):
    first = scores("method=cosine", *flattener)
    with monkeypatch.context() as patch:
        patch.setattr("fr_bench.features.onnx_model.FaceSession", None)
        np.testing.assert_array_equal(scores("method=cosine", *flattener, "output_dir=again"), first)
    Path("flat.onnx").write_bytes(b"another model")
    with pytest.raises(ValueError, match="cannot embed"):
        scores("method=cosine", *flattener)


def test_a_model_is_found_by_path_in_the_models_folder_or_by_hub_id(flattener, cli, monkeypatch):
    assert "arcface.onnx" in cli("features=arcface").refusal
    assert "features.width" in cli("features=arcface", "features.model=flat.onnx", "features.eyes=null").refusal
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_: None)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda repository, name: f"/hub/{repository}:{name}")
    for model, path in [("me/net", "/hub/me/net:model.onnx"), ("me/net/onnx/a.onnx", "/hub/me/net:onnx/a.onnx")]:
        assert fr_bench.experiments("features=onnx", f"features.model={model}")[0].pipeline.features.files() == [
            Path(path)
        ]
    os.renames("flat.onnx", "models/arcface.onnx")
    monkeypatch.setenv("FR_BENCH_MODELS", "models")
    assert fr_bench.experiments("features=arcface")[0].pipeline.features.files() == [
        Path("models/arcface.onnx").absolute()
    ]


def test_our_graph_of_dlibs_network_gives_dlibs_own_embedding(models):
    import dlib

    network, face = DlibResNet(), np.random.default_rng(0).integers(256, size=(200, 200, 3), dtype=np.uint8)
    own = dlib.face_recognition_model_v1(str(network.files()[0]))
    expected = own.compute_face_descriptor(face[MARGIN:-MARGIN, MARGIN:-MARGIN].copy())
    np.testing.assert_allclose(network.load(whole=False)(face), expected, atol=1e-5)


def test_dlib_beats_pixels_and_suffers_from_shrinking(models):
    whole, shrunk = fr_bench.run(
        "preprocess=hr,lr8", "method.cross_resolution=true", method="cosine", features="dlib"
    ).rank1
    assert whole > 90 > shrunk


@pytest.mark.slow
def test_resnet50_matches_a_literal_forward_pass_whatever_the_batch():
    if not os.environ.get("FR_BENCH_TEST_HUB"):
        pytest.skip("downloads ResNet-50: set FR_BENCH_TEST_HUB=1")
    import torch
    from safetensors.torch import load_file
    from torch.nn import functional as f

    network = fr_bench.experiments(features="resnet50")[0].pipeline.features
    w = load_file(network.files()[0])

    def layer(x, conv, norm, stride=1):
        x = f.conv2d(x, w[f"{conv}.weight"], stride=stride, padding=w[f"{conv}.weight"].shape[-1] // 2)
        return f.batch_norm(x, *(w[f"{norm}.{part}"] for part in ("running_mean", "running_var", "weight", "bias")))

    face = cut_face(demo_pixels()[0, 0], None, None, network.frame)
    x = torch.tensor((face / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]).float().permute(2, 0, 1)[None]
    x = f.max_pool2d(layer(x, "conv1", "bn1", 2).relu(), 3, 2, 1)
    for block in sorted(name[:8] for name in w if name.endswith("conv3.weight")):
        stride = 2 if block.endswith("0") and block != "layer1.0" else 1
        y = layer(layer(x, f"{block}.conv1", f"{block}.bn1").relu(), f"{block}.conv2", f"{block}.bn2", stride).relu()
        skip = layer(x, f"{block}.downsample.0", f"{block}.downsample.1", stride) if block.endswith("0") else x
        x = (skip + layer(y, f"{block}.conv3", f"{block}.bn3")).relu()
    np.testing.assert_allclose(network.load(whole=True)(face), x.mean(dim=(2, 3))[0], atol=1e-3)
    np.testing.assert_array_equal(network.describe(FACES[:3])[2], network.describe(FACES[2:3])[0])


def test_ready_embeddings_are_matched_by_the_end_of_their_paths(cli, stored):
    paths = [f"{person}/{shot}.png" for person in ("Ann", "Bo") for shot in (1, 2)]
    for index, path in enumerate(paths):
        save(demo_pixels()[index, 0], Path("faces", path))
    arguments = [
        "method=cosine",
        "target=folder",
        "target.root=faces",
        "target.align=none",
        "features=embeddings",
        "features.file=e.npz",
    ]
    np.savez("e.npz", paths=paths[::-1], embeddings=[[1, 0], [1, 0.1], [0, 1], [0.1, 1]])
    cli(*arguments)
    assert stored()[0]["rank1"] == "100.0"
    assert "cannot be shrunk" in cli(*arguments, "preprocess=lr8").refusal
    np.savez("e.npz", paths=paths[:3], embeddings=np.eye(3))
    assert "Bo/2.png" in cli(*arguments).refusal
    np.savez("e.npz", paths=["1.png", "2.png"], embeddings=np.eye(2))
    assert "with their folders" in cli(*arguments).refusal
    np.savez("e.npz", paths=np.array([Demo()], dtype=object), embeddings=np.eye(1))
    assert "plain arrays" in cli(*arguments).refusal


def test_recommended_runs_a_network_that_it_cannot_adapt_beside_its_filters_on_shrunk_probes_only():
    whole, shrunk = (
        e.pipeline for e in fr_bench.experiments("preprocess=hr,lr16", method="recommended", features="dlib")
    )
    assert (whole.working.method.network, whole.seen_features) == (None, DlibResNet())
    assert (shrunk.working.method.network, shrunk.seen_features) == (DlibResNet(), Features())
    assert "stays as it is" in whole.working.notes[0]
    assert shrunk.needs.colour
    assert shrunk.method.network is None
    (fused,) = fr_bench.experiments(method="recommended", features="dlib", preprocess="lr16", fusion="mirror")
    assert fused.pipeline.working.method.base.network == DlibResNet()


@given(st.sampled_from([HOG(), LBP(), TPLBP()]), st.integers(0, 34), st.sampled_from([1e-5, 0.02, 0.3, 255, 65535]))
def test_no_descriptor_depends_on_the_range_of_the_pixels(descriptor, index, gain):
    plain, scaled = descriptor.describe(np.stack([FACES[index], gain * (FACES[index] - 0.5)]))
    assert cosine(plain, scaled) > 0.9999


@pytest.mark.parametrize("step", ["standard", "unit"])
def test_tplbp_scores_alike_after_a_photometric_step(step):
    found = scores("method=cosine", "features=tplbp", f"preprocess.photometric={step}")
    np.testing.assert_allclose(found, scores("method=cosine", "features=tplbp"), atol=1e-3)


def test_a_network_refuses_a_photometric_step_on_the_faces_that_it_is_given(flattener, cli):
    assert "as they are" in cli("method=cosine", *flattener, "preprocess=lr16", "preprocess.photometric=unit").refusal


def test_weights_beside_an_onnx_model_are_part_of_it(flattener):
    import onnx

    from fr_bench.features.onnx_graph import INPUT, Graph

    def with_weights(seed):
        graph, weights = Graph(), np.random.default_rng(seed).normal(size=(3 * 64 * 64, 4))
        model = onnx.load_from_string(
            graph.serialised(graph.node("MatMul", graph.node("Flatten", INPUT), weights), 64, 64)
        )
        Path("apart.bin").unlink(missing_ok=True)
        onnx.save(model, "flat.onnx", save_as_external_data=True, location="apart.bin")
        return Path("flat.onnx").read_bytes(), scores("method=cosine", *flattener)

    (model, first), (same_model, second) = with_weights(0), with_weights(1)
    assert model == same_model
    assert not np.allclose(first, second)


def test_ready_embeddings_follow_the_paths_and_no_row_serves_two_pictures(cli):
    paths = [f"{root}/{name}/{shot}.png" for root in "ab" for name in ("Ann", "Bo") for shot in range(4)]
    np.savez("e.npz", paths=paths, embeddings=np.random.default_rng(0).normal(size=(16, 5)))
    ready = [*CROPPED, "features=embeddings", "features.file=e.npz"]
    assert not np.allclose(*(scores(*ready, write_people(root, ("Ann", "Bo"))) for root in "ab"))
    write_people("set/gallery", ("Ann", "Bo"), shots=[0])
    write_people("set/probe", ("Ann", "Bo"), first=20, shots=[0])
    np.savez("e.npz", paths=["Ann/0.png", "Bo/0.png"], embeddings=np.eye(2))
    assert "fit several pictures" in cli(*ready, "target.root=set").refusal
