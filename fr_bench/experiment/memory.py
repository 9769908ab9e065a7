"""Refusing a job that cannot fit, before it starts."""

import os

import numpy as np
import psutil

from fr_bench.errors import NotApplicableError, SettingError
from fr_bench.evaluation.scores import FULL_MATRIX_LIMIT
from fr_bench.experiment.protocol import Split
from fr_bench.pictures.picture import STANDARD_SIZE
from fr_bench.recogniser.pipeline import FIT_LIMIT, Pipeline
from fr_bench.support.arrays import precision_for

# The interpreter, its libraries and the blocks that are in work.
_BASE_BYTES = 0.3e9
# One entry of a picture list, with its digests and indices.
_LISTED_BYTES = 2000


def estimated_bytes(pipeline: Pipeline, split: Split) -> float:
    """A rough peak for one split. It usually errs high; docs/performance.md has it beside measured peaks."""
    needs, preprocess = pipeline.needs, pipeline.preprocess
    source, gallery, probes = len(split.source), len(split.gallery), len(split.probes)
    length = (preprocess.size if needs.coupled else preprocess.probe_size or preprocess.size) ** 2
    training = source + min(gallery, FIT_LIMIT)
    aligned = sum(side**2 for side in {STANDARD_SIZE, preprocess.size})
    held = (_LISTED_BYTES + aligned) * (source + gallery + probes) + _bytes_of(training * length)
    # A few copies of the training faces, and of the square matrices that PCA leaves.
    fitting = 4 * _bytes_of(training * length) + 80 * min(training, length) ** 2
    scoring = 4 * needs.gallery_copies * gallery * length + 8 * min(FULL_MATRIX_LIMIT, gallery * probes)
    return _BASE_BYTES + held + max(fitting, scoring) + needs.extra_bytes(source, gallery)


def _bytes_of(values: int) -> int:
    return values * np.dtype(precision_for(values)).itemsize


def require_room(pipeline: Pipeline, split: Split) -> None:
    setting = os.environ.get("FR_BENCH_MEMORY_GB")
    try:
        limit = float(setting) * 1e9 if setting else psutil.virtual_memory().total
    except ValueError as error:
        raise SettingError(f"FR_BENCH_MEMORY_GB must be a number, not '{setting}'.") from error
    if (needed := estimated_bytes(pipeline, split)) > limit:
        raise NotApplicableError(
            f"This run would need about {needed / 1e9:.1f} GB for {len(split.source):,} source and "
            f"{len(split.gallery):,} gallery pictures, and the limit is {limit / 1e9:.1f} GB. Use fewer pictures, a "
            "smaller preprocess.size or another method, or set another limit with FR_BENCH_MEMORY_GB."
        )
