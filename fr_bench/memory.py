"""Refusing a job that cannot fit, before it starts."""

import os

import psutil

from fr_bench.errors import NotApplicableError, SettingError
from fr_bench.evaluation.scores import FULL_MATRIX_LIMIT
from fr_bench.experiment import Experiment
from fr_bench.protocol import FIT_LIMIT, Split

# The interpreter, its libraries and the blocks that are in work.
_BASE_BYTES = 0.3e9


def estimated_bytes(experiment: Experiment, split: Split) -> float:
    """A rough peak for one split."""
    source, gallery, pixels = len(split.source), len(split.gallery), experiment.preprocess.size**2
    length = (
        pixels if experiment.method.coupled else (experiment.preprocess.probe_size or experiment.preprocess.size) ** 2
    )
    training = source + min(gallery, FIT_LIMIT)
    faces = 2 * pixels * (source + gallery + len(split.probes)) + length * (8 * training + 4 * gallery)
    # A few copies of the training faces, and of the square matrices that PCA leaves.
    fitting = 8 * (4 * training * length + 8 * min(training, length) ** 2)
    scores = 4 * min(FULL_MATRIX_LIMIT, gallery * len(split.probes))
    return _BASE_BYTES + faces + fitting + scores + experiment.method.extra_bytes(source, gallery)


def require_room(experiment: Experiment, split: Split) -> None:
    setting = os.environ.get("FR_BENCH_MEMORY_GB")
    try:
        limit = float(setting) * 1e9 if setting else psutil.virtual_memory().total
    except ValueError as error:
        raise SettingError(f"FR_BENCH_MEMORY_GB must be a number, not '{setting}'.") from error
    if (needed := estimated_bytes(experiment, split)) > limit:
        raise NotApplicableError(
            f"{experiment.names['method']} would need about {needed / 1e9:.1f} GB for {len(split.source):,} source and "
            f"{len(split.gallery):,} gallery pictures, and the limit is {limit / 1e9:.1f} GB. Use fewer pictures, a "
            "smaller preprocess.size or another method, or set another limit with FR_BENCH_MEMORY_GB."
        )
