import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import demo_pixels, save, scores, write_orl
from hypothesis import given
from hypothesis import strategies as st

import fr_bench
from fr_bench.errors import DataError
from fr_bench.pictures.photometric import normalise
from fr_bench.storage.cache import Cache
from fr_bench.storage.runs import Run
from fr_bench.support.arrays import row_blocks
from fr_bench.support.files import defuse, undefuse
from fr_bench.support.fingerprint import fingerprint


@pytest.fixture
def own_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("FR_BENCH_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_faces_and_pca_are_computed_once_and_give_the_same_bits(own_cache, monkeypatch):
    cold = scores("method=fld", "output_dir=cold")
    monkeypatch.setattr("fr_bench.pictures.load.pixels_of", None)
    monkeypatch.setattr("fr_bench.numerics.pca.principal_components", None)
    np.testing.assert_array_equal(scores("method=fld", "output_dir=warm"), cold)


def test_a_changed_picture_changes_the_result_even_at_the_same_size_and_time(own_cache):
    arguments = ["method=sda", "source=none", "target=orl", "target.root=orl"]
    victim = write_orl("orl") / "s1" / "1.pgm"
    before = scores(*arguments)
    shutil.copy2(victim, "original")
    save(demo_pixels()[0, 0, ::-1], victim)
    shutil.copystat("original", victim)
    assert not np.allclose(scores(*arguments), before)


@pytest.mark.parametrize(
    "change",
    ["method.energy=0.9", "method.drop=0", "preprocess.size=32", "preprocess.filter=bicubic", "preprocess=lr8"],
)
def test_a_changed_setting_gives_what_a_cold_cache_gives(own_cache, change):
    before, after = scores("method=pca"), scores("method=pca", change)
    shutil.rmtree(own_cache)
    assert not np.array_equal(after, before)
    np.testing.assert_array_equal(scores("method=pca", change, "output_dir=cold"), after)


@pytest.mark.slow
def test_changed_code_is_not_served_old_results(own_cache, stored):
    package = Path(fr_bench.__file__).parent
    shutil.copytree(package, "fr_bench", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(package.parent / "conf", "conf")
    command = [sys.executable, "-B", "-m", "fr_bench", "method=pca"]
    subprocess.run(command, check=True)
    source = Path("fr_bench/numerics/pca.py")
    source.write_text(source.read_text().replace("deviations, count, energy", "deviations, 5, energy"))
    subprocess.run(command, check=True)
    assert len({row["rank1"] for row in stored()}) == 2


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:-40], lambda b: b[:2000] + bytes(50) + b[2050:]])
def test_a_damaged_entry_is_computed_again(own_cache, damage):
    expected = scores("method=pca")
    for entry in own_cache.rglob("*.npz"):
        entry.write_bytes(damage(entry.read_bytes()))
    np.testing.assert_array_equal(scores("method=pca", "output_dir=again"), expected)


def test_an_unusable_cache_only_costs_time(own_cache):
    own_cache.write_text("a file where the folder should be")
    assert scores("method=pca").shape == (180, 20)


class Bomb:
    def __reduce__(self):
        return Path.touch, (Path("exploded"),)


def test_nothing_stored_can_run_code(own_cache):
    run = Run.open(Path(fr_bench.run("method=pca").folder[0]))
    bomb = np.array([Bomb()], dtype=object)
    for path in [*own_cache.rglob("*.npz"), run.folder / "scores.npz"]:
        np.savez(path, **{"arr_0": bomb, "0/values": bomb})
    (run.folder / "config.yaml").write_text("!!python/object/apply:os.mkdir [exploded]")
    for read in (run.results, lambda: run.config):
        with pytest.raises(DataError):
            read()
    assert scores("method=pca").shape == (180, 20)
    assert not Path("exploded").exists()


def test_a_damaged_run_is_made_again_and_the_old_folder_is_kept():
    folder = Path(fr_bench.run("method=pca").folder[0])
    original = fr_bench.run("method=pca").rank1[0]
    (folder / "metrics.csv").write_text((folder / "metrics.csv").read_text().replace(str(original), "99.0"))
    (folder / "mine.txt").write_text("notes")
    assert fr_bench.run("method=pca").rank1[0] == original
    assert [path.read_text() for path in Path("outputs").rglob("mine.txt")] == ["notes"]


def test_a_failure_is_not_cached(own_cache):
    with pytest.raises(ZeroDivisionError):
        Cache().fetch("kind", 1, lambda: 1 / 0)
    assert Cache().fetch("kind", 1, lambda: (np.ones(2),))[0].tolist() == [1, 1]


def test_fingerprints_ignore_key_order_and_nothing_else():
    assert fingerprint({"a": 1, "b": 2}) == fingerprint({"b": 2, "a": 1})
    zeros = np.zeros((2, 2))
    values = [1, "1", 1.5, [1], [[1]], [[], 1], None, zeros, zeros.ravel(), zeros.astype(int), {"a": 1}, {"b": 1}]
    assert len({fingerprint(value) for value in values}) == len(values)


@given(st.text("=+-@'a1 ", max_size=4))
def test_text_survives_being_made_safe_for_spreadsheets(text):
    assert not defuse(text).startswith(tuple("=+-@"))
    assert undefuse(defuse(text)) == text


@pytest.mark.parametrize("method", ["adasda", "fld"])
def test_working_in_blocks_changes_no_score(monkeypatch, method):
    expected, blocks = scores(method=method), []
    monkeypatch.setattr("fr_bench.support.arrays.BLOCK_ELEMENTS", 3 * 4096)
    monkeypatch.setattr(row_blocks, "__defaults__", (7 * 4096,))
    monkeypatch.setattr("fr_bench.recogniser.describer.normalise", lambda *given: blocks.append(1) or normalise(*given))
    np.testing.assert_allclose(scores(method=method, output_dir="blocks"), expected, atol=1e-9)
    assert len(blocks) > 200 / 6 + 180 / 7


def test_single_precision_moves_scores_by_its_rounding_only(monkeypatch):
    expected = scores("method=fld")
    monkeypatch.setattr("fr_bench.support.arrays.LARGE", 1000)
    assert 1e-9 < abs(scores("method=fld", "output_dir=single") - expected).max() < 1e-4


def test_the_cache_is_closed_to_others_even_if_it_was_open(own_cache):
    (own_cache / "fr-bench-entries").mkdir(0o777, parents=True)
    scores("method=pca")
    assert len(list(own_cache.rglob("*.npz"))) >= 3
    assert {path.stat().st_mode & 0o077 for path in own_cache.rglob("*")} == {0}


def test_a_huge_gallery_is_learned_from_in_part_and_enrolled_whole(monkeypatch, cli, stored):
    monkeypatch.setattr("fr_bench.recogniser.pipeline.FIT_LIMIT", 8)
    assert "learned from 7 gallery pictures" in cli().err
    assert stored()[0]["n_gallery"] == "20"


@pytest.mark.parametrize("setting", ["preprocess=hr", "preprocess=lr16", "features=hog"])
def test_a_huge_gallery_is_described_as_a_small_one_is(monkeypatch, setting):
    expected = scores("method=fld", setting)
    monkeypatch.setattr("fr_bench.recogniser.pipeline.FIT_LIMIT", 8)
    monkeypatch.setattr("fr_bench.support.arrays.BLOCK_ELEMENTS", 3 * 4096)
    np.testing.assert_allclose(scores("method=fld", setting, "output_dir=huge"), expected, atol=1e-6)


def test_large_faces_are_read_as_they_are_asked_for(monkeypatch):
    settings = ["method=fld", "preprocess.size=48"]
    expected = scores(*settings)
    monkeypatch.setattr("fr_bench.pictures.picture_set.HELD_BYTES", 1000)
    np.testing.assert_array_equal(scores(*settings, "output_dir=asked"), expected)
