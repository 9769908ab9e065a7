import csv
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

import fr_bench
from fr_bench.cli.catalogue import Catalogue
from fr_bench.experiment import Experiment
from fr_bench.tables.declaration import arguments_for, read_tables
from fr_bench.tables.formats import Figure, as_csv, as_latex, as_markdown
from fr_bench.tables.published import Published

TABLES = read_tables(Catalogue().files("table").values())
MINE = """
mine:
  title: Mine at 50%
  figure: lines
  rows: [{label: PCA, method: pca}, {label: FLD, method: fld}, {label: ArcFace, method: cosine, features: arcface}]
  columns:
    - &small {label: small, preprocess: lr8}
    - &large {label: large, preprocess: lr16}
    - {label: ave, parts: [*small, *large], combine: mean_and_deviation}
    - {label: gain, parts: [*large, *small], combine: difference}
    - {label: cas, target: cas}
"""


@pytest.fixture
def mine(cli):
    Path("my/table").mkdir(parents=True)
    Path("my/table/mine.yaml").write_text(MINE)
    return lambda *arguments: cli("tables", "mine", "--config-dir=my", *arguments)


def cells(name):
    return pd.read_csv(f"results/{name}/cells.csv").set_index(["row", "column"])


def snapshot(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in Path(folder).rglob("*.*") if path.is_file()}


def test_every_published_figure_has_a_cell():
    published = Published(Catalogue().published_files())
    wanted = (cell.published for table in TABLES.values() for cell in table.cells() if cell.published)
    found = {tuple(str(each.get(key)) for key in ("paper", "table", "source", "method", "column")) for each in wanted}
    assert len([key for key in published.rows if key[0] in ("edfl", "adadcm")]) == 734
    assert published.rows.keys() <= found


def test_every_declared_run_is_valid_and_is_what_its_command_gives():
    catalogue = Catalogue()
    for table in TABLES.values():
        parts = {arguments_for(part.settings): part for cell in table.cells() for part in cell.parts}
        built = [Experiment.from_config(catalogue.assemble(part.settings)) for part in parts.values()]
        assert built[-1].config == fr_bench.experiments(*list(parts)[-1])[0].config


def test_a_table_runs_what_is_missing_says_why_cells_are_empty_and_rebuilds_to_the_byte(mine, stored):
    listed = mine("--list").out
    assert "fr-bench --config-dir" in listed
    assert "4 to run" in listed
    assert not Path("outputs").exists()
    assert mine().status == 0
    small, large = (
        float(row["rank1"])
        for row in sorted(stored(), key=lambda row: row["preprocess"], reverse=True)
        if row["method"] == "fld"
    )
    found = cells("mine").loc["FLD"]
    assert found.ours[:4].tolist() == pytest.approx([small, large, (small + large) / 2, large - small], abs=0.006)
    assert found.deviation["ave"] == pytest.approx(abs(large - small) / 2, abs=0.006)
    assert found.reason["cas"] == "database missing: cas"
    assert cells("mine").reason["ArcFace", "small"].startswith("weights missing")
    assert sorted(cells("mine").standing.xs("large", level="column").dropna()) == ["best", "tied"]
    assert Path("results/mine/figure.png").exists()
    before = snapshot("results"), snapshot("outputs")
    assert "unchanged" in mine().out
    assert (snapshot("results"), snapshot("outputs")) == before


def test_a_filled_table_is_never_replaced_by_an_emptier_one(mine, tree_data, monkeypatch):
    mine()
    before = snapshot("results")
    monkeypatch.delenv("FR_BENCH_DATA")
    assert "kept as it was" in mine().out
    assert snapshot("results") == before


def test_a_failed_cell_costs_only_itself_and_fails_the_command(mine, tree_data, monkeypatch):
    shutil.copytree(tree_data / "cas", "data/cas")
    next(Path("data").rglob("Lighting/*.tif")).write_bytes(b"")
    next(Path("data").rglob("Accessory/*.tif")).write_bytes(b"")
    monkeypatch.setenv("FR_BENCH_DATA", "data")
    assert "the file is empty" in mine().refusal
    assert cells("mine").reason["FLD", "cas"] == "failed"
    assert cells("mine").ours.count() == 8


def test_mistakes_in_tables_are_refused(mine, cli):
    assert "Did you mean 'edfl_table1'" in cli("tables", "edfl_tabel1").refusal
    assert "Did you mean 'select'" in mine("selekt=source").refusal
    Path("my/table/mine.yaml").write_text(MINE.replace("label: PCA, ", ""))
    assert "a label in each row" in mine().refusal


def test_the_licensed_tables_fill_cell_for_cell_on_the_test_trees(cli, tree_data, no_hub):
    names = [f"edfl_table{n}" for n in range(1, 7)] + [f"adadcm_table{n}" for n in range(3, 9)]
    names += [*(f"edfl_figure{n}" for n in (2, 4, 6)), "adadcm_figure3", "fusion_table[34]", "jslc_table1"]
    # Small faces keep this quick.
    outcome = cli("tables", *names, "preprocess.size=16")
    assert outcome.status == 0
    folders = list(Path("results").iterdir())
    assert len(folders) == 19
    for folder in folders:
        table = pd.read_csv(folder / "cells.csv")
        empty = table[table.ours.isna()]
        assert set(empty.row) <= {
            "RegularFace",
            "ArcFace",
            "RF-DTL",
            "AF-DTL",
            "RF-EDFL",
            "AF-EDFL",
            "VGGFace",
            "ResNet",
        }
        assert all(reason.startswith("weights missing: ") for reason in empty.reason)
    (first,) = Path("results").glob("edfl_table1*")
    header, fld = list(csv.reader((first / "published.csv").read_text().splitlines()))[:2]
    assert header[:4] == ["row", "fb published", "fb ours", "fb difference"]
    assert float(fld[3]) == pytest.approx(float(fld[2]) - 66.63, abs=0.011)
    assert "†" in next(Path("results").glob("edfl_table5*/table.csv")).read_text()
    assert not list(Path("results").glob("edfl_figure2*/*.png"))
    assert list(Path("outputs").glob("edfl_figure2*.png"))
    assert list(Path("results").glob("edfl_figure6*/figure.png"))


def test_network_tables_wait_for_training_and_then_read_its_runs(cli, tree_data):
    pytest.importorskip("torch", reason="needs the cnn extra")
    arguments = ["tables", "occlusion_table3", "source=cas", "method.steps=2", "method.pairs=2"]
    assert "make network" in cli(*arguments).out
    assert "4/28" in cli(*arguments, "--train").out
    shutil.rmtree("results")
    assert "4/28" in cli(*arguments).out
    page = next(Path("results").glob("*/table.md")).read_text()
    assert "not comparable" in page
    assert "97.30 (recalled, unchecked)" in page


def test_users_text_stays_text():
    grid = [["name", "x"], ["<b>x</b>", Figure("1.00", "best")], ["50%_a|\\", Figure("-2.00")], ["=1+1", "[a]&$"]]
    assert as_csv(grid).splitlines()[2:] == ["50%_a|\\,-2.00", "'=1+1,[a]&$"]
    latex = as_latex(grid, "100%")
    assert r"\textless{}b\textgreater{}x\textless{}/b\textgreater{} & \textbf{1.00} \\" in latex
    assert r"50\%\_a\textbar{}\textbackslash{} & -2.00" in latex
    assert not re.search(r"(?<!\\)[%_$]", latex)
    assert r"| \<b\>x\</b\> | **1.00** |" in as_markdown(grid)
