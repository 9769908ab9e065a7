import cv2
import numpy as np
from helpers import demo_pixels

import fr_bench
from fr_bench.pictures.align import cut_face


def sface():
    return fr_bench.experiments(features="sface")[0].pipeline.features


def test_sface_gives_opencvs_embedding_from_the_same_crop(models, no_hub, capfd):
    import onnx

    network = sface()
    # OpenCV refuses the quantised copy, which lists inputs that nothing takes.
    model = onnx.load(network.files()[0])
    del model.graph.input[1:]
    onnx.save(model, "theirs.onnx")
    theirs = cv2.FaceRecognizerSF.create("theirs.onnx", "")
    capfd.readouterr()
    embed = network.load(whole=True)
    assert not capfd.readouterr().err
    for pixels in demo_pixels()[:3, 0]:
        face = (cut_face(pixels, None, None, network.frame) * [1, 0.8, 0.6]).astype(np.uint8)
        np.testing.assert_allclose(embed(face), theirs.feature(face[..., ::-1].copy())[0], atol=1e-3)


def test_sfaces_graph_is_a_plain_chain_with_constant_weights(models, no_hub):
    graph = sface().graph().graph
    assert [each.name for each in graph.input] == ["data"]
    weights = {weight.name for weight in graph.initializer}
    assert [node.input[1] in weights for node in graph.node if node.op_type in ("Conv", "Gemm")] == [True] * 28


def test_sface_that_cannot_be_had_is_named(no_hub, cli):
    assert "as face_recognition_sface_2021dec.onnx" in cli("method=cosine", "features=sface").refusal
