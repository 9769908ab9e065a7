"""Which source suits a target, judged from the gallery alone."""

import numpy as np

from fr_bench.arrays import Array
from fr_bench.faces import Faces
from fr_bench.methods.fld import FLD
from fr_bench.pictures.degrade import misaligned
from fr_bench.pictures.photometric import standardise

EYE_ERROR = 1.5
COPIES = 2


def suitability(source: Faces, gallery: Faces, seed: int = 0) -> float:
    """How far FLD, learned on the source, sets spoiled copies of gallery faces above the other people.

    The copies are mirrored and misaligned. The figure is their mean margin, in deviations of the impostor scores.
    Faces have pixels in [0, 1].
    """
    generator = np.random.default_rng(seed)
    copies = np.stack(
        [misaligned(face[:, ::-1].copy(), EYE_ERROR, generator) for _ in range(COPIES) for face in gallery.samples]
    )
    method = FLD().fit(*(Faces(standardise(each.samples), each.people) for each in (source, gallery)))
    return float(np.mean(_margins(method.decision_function(standardise(copies)), np.tile(gallery.labels, COPIES))))


def _margins(scores: Array, truth: Array) -> Array:
    own = np.arange(scores.shape[1]) == truth[:, None]
    impostors = scores[~own].reshape(len(scores), -1)
    return (scores[own] - impostors.mean(axis=1)) / (np.std(impostors) or 1)
