"""One side of one comparison, timed in a process of its own: `python cases.py NAME FOLDER`.

FOLDER holds inputs.npz. A case does its imports and setting up, and returns the work to time. It runs in
fr-bench's environment or in the peers', so it imports only what it needs.
"""

import json
import os
import sys
import time
from pathlib import Path

import numpy as np

PENALTY = 0.001
# Slow work is timed once; quick work is repeated for this many seconds, and its best time counts.
REPEAT_FOR = 4


def ours_lasso(data):
    from fr_bench.numerics.sparse import SparseCoder

    return lambda: SparseCoder(data["atoms"], PENALTY)(data["signals"])


def spams_lasso(data):
    import spams

    signals, atoms = (np.asfortranarray(data[name].T) for name in ("few_signals", "atoms"))
    return lambda: spams.lasso(signals, D=atoms, lambda1=PENALTY, mode=2, numThreads=os.cpu_count()).toarray().T


def celer_lasso(data):
    from celer import Lasso

    model = Lasso(PENALTY / data["atoms"].shape[1], fit_intercept=False, tol=float(data["tolerance"]))
    return lambda: np.array([model.fit(data["atoms"].T, signal).coef_ for signal in data["few_signals"]])


def sklearn_lasso(data):
    from sklearn.linear_model import Lasso

    alpha = PENALTY / data["atoms"].shape[1]
    model = Lasso(alpha, fit_intercept=False, precompute=True, tol=float(data["tolerance"]), max_iter=10**5)
    return lambda: model.fit(data["atoms"].T, data["few_signals"].T).coef_


def ours_pca(data):
    from fr_bench.numerics.pca import fit_pca

    return lambda: fit_pca(data["source"], 0.9999)[1]


def sklearn_pca(data):
    from sklearn.decomposition import PCA

    return lambda: PCA(0.9999, svd_solver="full").fit_transform(data["source"])


def sklearn_covariance_pca(data):
    from sklearn.decomposition import PCA

    return lambda: PCA(0.9999, svd_solver="covariance_eigh").fit_transform(data["source"])


def ours_fld(data):
    from fr_bench.methods.fld import FLD

    return lambda: FLD().directions(data["reduced"], data["labels"], data["reduced_gallery"])


def sklearn_fld(data):
    from plain_fld import fisher_directions
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    model = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.5)
    return lambda: fisher_directions(model.fit(data["reduced"], data["labels"]))


def _coupled_faces(data):
    from fr_bench.faces import Faces

    source = Faces(data["source"], data["labels"], data["low_source"])
    return source, Faces(data["gallery"], np.arange(len(data["gallery"])), data["low_gallery"])


def ours_adasda(data):
    from fr_bench.methods.coupled import CoupledMappings

    return lambda: CoupledMappings().fit(*_coupled_faces(data)).decision_function(data["low_probes"])


def literal_adasda(data):
    import oracles

    from fr_bench.methods.coupled import CoupledMappings

    return lambda: oracles.coupled_scores(*_coupled_faces(data), data["low_probes"], CoupledMappings())


def ours_edfl(data):
    from fr_bench.methods.edfl import EDFL

    return lambda: EDFL().directions(data["reduced"], data["labels"], data["reduced_gallery"])


def literal_edfl(data):
    import oracles

    inputs = data["reduced"], data["labels"], data["reduced_gallery"]
    return lambda: oracles.edfl_ratio(oracles.edfl_terms(*inputs, 30, lasso_tolerance=1e-4), 400, 300)


def ours_descriptors(data):
    from fr_bench.features.descriptors import HOG, LBP

    faces = data["faces"] / 255
    return lambda: np.hstack([HOG().describe(faces), LBP().describe(faces)])


def skimage_descriptors(data):
    from skimage.feature import hog, local_binary_pattern

    slots = 59 * np.arange(64).reshape(8, 8).repeat(8, axis=0).repeat(8, axis=1)

    def both(face):
        codes = local_binary_pattern(np.pad(face, 1, "edge"), 8, 1, "nri_uniform")[1:-1, 1:-1].astype(int)
        patterns = np.sqrt(np.bincount((slots + codes).ravel(), minlength=3776) / 64)
        return np.concatenate([hog(face / 255, 9, (8, 8), (2, 2), "L2-Hys"), patterns])

    return lambda: np.array([both(face) for face in data["faces"]])


def ours_reading(data):
    from fr_bench.datasets.lfw import FACE_BOX
    from fr_bench.pictures.load import load_faces
    from fr_bench.pictures.picture import Frame, Picture

    pictures = [Picture(path, "", box=FACE_BOX) for path in data["paths"].tolist()]
    return lambda: load_faces(pictures, Frame()).faces


def pillow_reading(data):
    from PIL import Image

    def read(path):
        return np.asarray(Image.open(path).convert("L").crop((61, 61, 189, 189)).resize((64, 64), Image.Resampling.BOX))

    return lambda: np.stack([read(path) for path in data["paths"].tolist()])


class Inputs(dict):
    """Loads each array once, and only if the case asks for it, so that peak memory is the case's own."""

    def __missing__(self, name):
        self[name] = np.load(Path(sys.argv[2], "inputs.npz"))[name]
        return self[name]


if __name__ == "__main__":
    sys.path.append(str(Path(__file__).parents[2] / "tests"))
    work, times = globals()[sys.argv[1]](Inputs()), []
    while sum(times) < REPEAT_FOR:
        started = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - started)
    np.save(Path(sys.argv[2], f"{sys.argv[1]}.npy"), answer)
    print(json.dumps(min(times)))
