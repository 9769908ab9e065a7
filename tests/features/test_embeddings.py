import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import CROPPED, write, write_people
from scipy.io import savemat

from fr_bench.errors import DataError
from fr_bench.features.embedding_file import read_embeddings

PATHS = [f"{person}/{shot}.png" for person in ("Ann", "Zoë B") for shot in range(4)]
PEOPLE, NUMBERS = [path.split("/")[0] for path in PATHS], np.repeat([1, 2], 4)
ROWS = np.random.default_rng(0).normal(size=(8, 5))
KEYED = dict(zip(PATHS, ROWS, strict=True))
TABLE = pd.DataFrame(ROWS, index=PATHS)
READY = [*CROPPED, "features=embeddings", "features.file=e.npz"]

WRITERS = {
    "keyed.npz": lambda file: np.savez(file, **{path: row[None] for path, row in KEYED.items()}),
    "unnamed.npz": lambda file: np.savez(file, ROWS, PEOPLE, PATHS, NUMBERS),
    "names.npz": lambda file: np.savez(file, filenames=PATHS, names=PEOPLE, feats=ROWS, boxes=np.ones((8, 4))),
    "bytes.npz": lambda file: np.savez(file, paths=[path.encode() for path in PATHS], embeddings=ROWS),
    "batches.npz": lambda file: np.savez(file, paths=PATHS, embeddings=ROWS[:, None], notes=np.array({})),
    "transposed.npz": lambda file: np.savez(file, paths=PATHS, embeddings=ROWS.T),
    "characters.mat": lambda file: savemat(file, {"files": PATHS, "features": ROWS.T}),
    "cells.mat": lambda file: savemat(file, {"files": np.array(PATHS, object), "fea": ROWS, "gnd": NUMBERS}),
    "keyed.json": lambda file: write(file, json.dumps({path: row.tolist() for path, row in KEYED.items()})),
    "records.json": lambda file: write(file, json.dumps([{"img": p, "embedding": list(r)} for p, r in KEYED.items()])),
    "index.csv": TABLE.to_csv,
    "bare.csv": lambda file: TABLE.assign(person=NUMBERS).to_csv(file, header=False),
    "spaces.txt": lambda file: TABLE.to_csv(file, header=False, sep=" "),
    "more.tsv": lambda file: TABLE.add_prefix("e").assign(who=PEOPLE, score=0.9).reset_index().to_csv(file, sep="\t"),
    "lists.csv": lambda file: pd.DataFrame({"path": PATHS, "embedding": ROWS.tolist(), "id": NUMBERS}).to_csv(file),
}


@pytest.mark.parametrize("name", WRITERS)
def test_the_same_embeddings_however_they_are_saved(name):
    WRITERS[name](name)
    paths, rows = read_embeddings(Path(name))
    assert paths == PATHS
    np.testing.assert_allclose(rows, ROWS)


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"paths": PATHS, "old": ROWS, "new": ROWS}, r"old \(8x5\), new"),
        ({"paths": PATHS[1:], "embeddings": ROWS}, r"a row for each, and has paths \(7\)"),
        ({"embeddings": ROWS}, "one list of paths"),
        ({"a/1.png": ROWS[0], "a/2.png": ROWS[1, :3]}, "differ in length"),
        ({"paths": np.array(PATHS, object), "labels": PEOPLE, "embeddings": ROWS}, "paths, which is pickled"),
    ],
)
def test_what_is_unclear_is_refused(arrays, message):
    np.savez("e.npz", **arrays)
    with pytest.raises(DataError, match=message):
        read_embeddings(Path("e.npz"))


def test_a_pickle_is_not_opened():
    Path("e.pkl").write_bytes(pickle.dumps(KEYED))
    with pytest.raises(DataError, match="never opened"):
        read_embeddings(Path("e.pkl"))


@pytest.mark.parametrize("value", [0, np.nan])
def test_an_empty_embedding_is_named_unless_it_is_unused_or_marked_as_a_miss(cli, stored, value):
    root, rows = write_people("set", ("Ann", "Zoë B")), np.eye(3)[NUMBERS]
    rows[2] = value
    np.savez("e.npz", paths=[*PATHS, "other.png"], embeddings=[*rows, rows[2]])
    refusal = cli(*READY, root).refusal
    assert "Ann/2.png" in refusal
    assert "other.png" not in refusal
    marks = ["no face" if path == "Ann/2.png" else "none" for path in PATHS]
    pd.DataFrame({"path": PATHS, "person": PEOPLE, "align": marks}).to_csv("set/list.csv", index=False)
    cli("method=cosine", "target=manifest", "target.root=set/list.csv", *READY[-2:])
    assert float(stored()[0]["rank1"]) == pytest.approx(100 * 5 / 6, abs=0.01)


def test_paths_from_another_machine_match_from_the_sets_folder_on(cli, stored):
    np.savez("e.npz", paths=[f"D:/old/set/{path}".replace("/", "\\") for path in PATHS], embeddings=np.eye(3)[NUMBERS])
    cli(*READY, write_people("set", ("Ann", "Zoë B")))
    assert stored()[0]["rank1"] == "100.0"
    assert "no embedding for 8" in cli(*READY, write_people("other", ("Ann", "Zoë B"))).refusal


def test_a_path_with_two_embeddings_is_named(cli):
    np.savez("e.npz", paths=[*PATHS, PATHS[3]], embeddings=[*ROWS, ROWS[0]])
    assert PATHS[3] in cli(*READY, write_people("set", ("Ann", "Zoë B"))).refusal
