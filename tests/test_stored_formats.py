"""What format 1 wrote must open in every release. Never regenerate these files; their pictures were noise."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from fr_bench.faces import Faces
from fr_bench.methods.occlusion_cnn.method import OcclusionCNN
from fr_bench.runs import Run

STORED = Path(__file__).parent / "format1"


@pytest.mark.parametrize(
    ("name", "figure", "label"), [("identification", "rank1", "rank 1"), ("verification", "accuracy", "accuracy")]
)
def test_a_stored_run_gives_its_figures_again(cli, name, figure, label):
    run = Run.open_whole(STORED / name)
    (line,) = [line for line in cli("evaluate", run.folder).out.splitlines() if line.startswith(f"{label} ")]
    assert f"{run.metrics[0][figure]:.2f}" in line
    assert cli("report", run.folder).status == 0


def test_a_stored_checkpoint_gives_its_embedding_again():
    pytest.importorskip("torch", reason="needs the cnn extra")
    ramp = np.linspace(0, 1, 2 * 16 * 16).reshape(2, 16, 16)
    method = OcclusionCNN(checkpoint=STORED / "checkpoint.npz").fit(None, Faces(ramp, np.arange(2)))
    np.testing.assert_allclose(method.transform(ramp), json.loads((STORED / "embedding.json").read_text()), atol=1e-5)


def test_a_run_from_a_later_release_is_refused_by_name(cli):
    path = Path(shutil.copytree(STORED / "identification", "run"), "provenance.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 2}))
    assert "newer fr-bench" in cli("evaluate", "run").refusal
