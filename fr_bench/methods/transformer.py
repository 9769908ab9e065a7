"""Any scikit-learn transformer as a method."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fr_bench.errors import NotApplicableError
from fr_bench.methods.base import EmbeddingMethod, Metric
from fr_bench.methods.reduced import OnReduced
from fr_bench.settings import Count, Natural, Seed
from fr_bench.support.arrays import Array


@dataclass(kw_only=True)
class Transformer(OnReduced, EmbeddingMethod):
    """A transformer that is fitted on the source and its labels.

    Parameters:
        estimator: That transformer.
        metric: How its output is matched.
        seed: It takes the place of any `random_state` that the transformer leaves open.
        bytes_per_pair: Its memory for each pair of source pictures, for the estimate of a job's size.
        one_thread: Fit on one thread, for a descent that magnifies rounding error.

    Attributes:
        estimator_: The fitted copy.
    """

    libraries = ("scikit-learn",)

    estimator: Any
    components: Count | None = None
    metric: Metric = "cosine"
    seed: Seed = 0
    bytes_per_pair: Natural = 0
    one_thread: bool = False

    def extra_bytes(self, source: int, gallery: int) -> float:
        return self.bytes_per_pair * source**2

    def learn_reduced(self, rows: Array, labels: Array) -> None:
        from sklearn.base import clone

        if not labels.any():
            raise NotApplicableError("The source shows one person. Use a source of several.")
        self.estimator_ = clone(self.estimator)
        unseeded = [
            key for key, value in self.estimator_.get_params().items() if key.endswith("random_state") and value is None
        ]
        try:
            self.estimator_.set_params(**dict.fromkeys(unseeded, self.seed))
            self.estimator_.fit(rows, labels)
            probe = self.estimator_.transform(rows[:1])
        except ValueError as error:
            raise self._unfit(f"cannot be fitted on this source: {str(error).rstrip('.')}", rows, labels) from error
        if not probe.shape[1]:
            raise self._unfit("finds no direction in this source", rows, labels)

    def _unfit(self, problem: str, rows: Array, labels: Array) -> NotApplicableError:
        first_of_each = rows[np.unique(labels, return_index=True)[1]]
        advice = (
            " Nobody in it has two different pictures, so the scatter within people is zero. A method that learns "
            "from labels needs a source with two or more a person."
        )
        is_constant = np.allclose(rows, first_of_each[labels])
        return NotApplicableError(f"{type(self.estimator).__name__} {problem}.{advice if is_constant else ''}")

    def transform(self, samples: Array) -> Array:
        embedded = self.estimator_.transform(self.reduce(samples))
        return embedded.toarray() if hasattr(embedded, "toarray") else np.asarray(embedded)
