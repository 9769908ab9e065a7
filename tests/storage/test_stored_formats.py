"""What format 1 wrote must open in every release. Never regenerate these files; their pictures were noise."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import CROPPED, write_people

from fr_bench.faces import Faces
from fr_bench.methods.occlusion_cnn.method import OcclusionCNN
from fr_bench.storage.runs import FORMAT, Run

STORED = Path(__file__).parents[1] / "format1"


@pytest.mark.parametrize(
    ("name", "figure", "label"), [("identification", "rank1", "rank 1"), ("verification", "accuracy", "accuracy")]
)
def test_a_stored_run_gives_its_figures_again(cli, name, figure, label):
    run = Run.open_whole(STORED / name)
    (line,) = [line for line in cli("evaluate", run.folder).out.splitlines() if line.startswith(f"{label} ")]
    assert f"{run.metrics[0][figure]:.2f}" in line
    assert cli("report", run.folder).status == 0


def test_a_stored_run_breaks_down_by_person_and_says_that_it_has_no_sizes(cli):
    assert "by person" in cli("evaluate", STORED / "identification", "--by", "person").out
    assert "Run it again" in cli("evaluate", STORED / "identification", "--by", "size").refusal


def test_a_stored_checkpoint_gives_its_embedding_again():
    pytest.importorskip("torch", reason="needs the cnn extra")
    ramp = np.linspace(0, 1, 2 * 16 * 16).reshape(2, 16, 16)
    method = OcclusionCNN(checkpoint=STORED / "checkpoint.npz").fit(None, Faces(ramp, np.arange(2)))
    np.testing.assert_allclose(method.transform(ramp), json.loads((STORED / "embedding.json").read_text()), atol=1e-5)


def test_a_run_from_a_later_release_is_refused_by_name(cli):
    path = Path(shutil.copytree(STORED / "identification", "run"), "provenance.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": FORMAT + 1}))
    assert "newer fr-bench" in cli("evaluate", "run").refusal


@pytest.mark.parametrize("name", ["identification", "verification"])
def test_stored_runs_are_paired_by_the_digest_of_their_whole_target(cli, name):
    path = Path(shutil.copytree(STORED / name, "copy"), "provenance.json")
    assert cli("compare", STORED / name, "copy").status == 0
    path.write_text(json.dumps(json.loads(path.read_text()) | {"data": {"source": None, "target": "another"}}))
    assert "same probes" in cli("compare", STORED / name, "copy").refusal


def test_a_stored_run_can_be_told_where_its_pictures_have_gone(cli, stored):
    write_people("moved", names=["p0", "p1", "p2", "p3"], shots=range(3))
    rows = (STORED / "identification" / "pictures.csv").read_text()
    Path("pictures.csv").write_text(re.sub(r"/faces/(\d)_", r"/faces/p\1/", rows))
    assert "pictures_dir" in cli("target=manifest", "target.root=pictures.csv").refusal
    assert cli("target=manifest", "target.root=pictures.csv", "target.pictures_dir=moved").status == 0
    assert stored()[0]["n_probes"] == "8"


def test_a_stored_checkpoint_still_knows_the_people_of_a_folder(cli):
    write_people("faces")
    with np.load(STORED / "checkpoint.npz") as stored:
        header = json.loads(stored["header"].item()) | {"people": [f"{Path('faces').resolve()}\nAnn"]}
        np.savez("old.npz", **{**stored, "header": np.array(json.dumps(header))})
    loaded = "method=occlusion_cnn", "method.checkpoint=old.npz"
    assert "1 people are in both" in cli(*loaded, *CROPPED[1:], "target.root=faces").refusal
