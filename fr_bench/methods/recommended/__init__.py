"""Our own method: learned local features, virtual views, and a metric adapted to the gallery."""

from fr_bench.methods.recommended.estimator import Recommended

__all__ = ["Recommended"]
