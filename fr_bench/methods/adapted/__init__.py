"""Our own method for a pretrained network: a copy of it learns to see small, blurred and covered faces."""

from fr_bench.methods.adapted.estimator import AdaptedNetwork

__all__ = ["AdaptedNetwork"]
