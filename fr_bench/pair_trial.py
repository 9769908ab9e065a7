"""Verification: one score for each pair, from any method that gives an embedding."""

from collections.abc import Callable, Sequence

import numpy as np

from fr_bench.arrays import Array, row_blocks
from fr_bench.datasets.pairs import Pair
from fr_bench.errors import DataError
from fr_bench.evaluation.scores import PairScores
from fr_bench.evaluation.verification import THRESHOLD_FOLD
from fr_bench.faces import Faces
from fr_bench.methods.base import EmbeddingMethod
from fr_bench.pictures.picture import Picture
from fr_bench.progress import progress
from fr_bench.selection import with_point
from fr_bench.trial import Trial


class Verification(Trial):
    """A pair's first side is treated as a gallery picture, and its second as a probe."""

    def run(self, source: Sequence[Picture], pairs: Sequence[Pair]) -> PairScores:
        folds, same = np.array([pair.fold for pair in pairs]), np.array([pair.same for pair in pairs])
        if len(set(folds)) < 2 or len(set(same[folds != THRESHOLD_FOLD])) < 2:
            raise DataError(
                "Verification needs at least two folds, so that a threshold comes from other pairs than it "
                "judges, and both same-person and different-person pairs to test."
            )
        method, views, within = self._fitted(source, pairs[0].first[:1]), self.views, self.target_set
        with self.timing("score"):
            first = self._templates(
                [p.first for p in pairs], lambda own: method.transform(views.training(own, within).samples), method
            )
            second = self._templates(
                [p.second for p in pairs], lambda own: method.transform_probes(views.probes(own, within)), method
            )
            values = method.pair_scores(first, second).astype(np.float32)
        people = np.array([(pair.first[0].person, pair.second[0].person) for pair in pairs])
        names = np.array([(pair.first[0].name, pair.second[0].name) for pair in pairs])
        return PairScores(self.finite(values), same, folds, people, names)

    def _fitted(self, pictures: Sequence[Picture], example: Sequence[Picture]) -> EmbeddingMethod:
        """There is no gallery to learn from, so the first picture of each source person stands in for one."""
        method = with_point(self.experiment.method, {})
        assert isinstance(method, EmbeddingMethod)
        if pictures:
            source = self.views.training(pictures, self.source_set)
            gallery = source[np.unique(source.labels, return_index=True)[1]]
        else:
            # A blank face of the right shape: nothing of a test picture may be learned.
            source, shaped = None, self.views.training(example, self.target_set)
            gallery = Faces(np.zeros_like(shaped.samples), np.zeros(1), np.zeros_like(shaped.low_samples))
        with self.timing("fit"):
            method.fit(source, gallery)
        self.artifacts = method.artifacts()
        return method

    def _templates(
        self, sides: Sequence[Sequence[Picture]], embed: Callable[[list[Picture]], Array], method: EmbeddingMethod
    ) -> Array:
        """One row for each side. A video's is the mean of its frames'. Each picture is embedded once."""
        pictures = list({picture.name: picture for side in sides for picture in side}.values())
        blocks = list(row_blocks(len(pictures), self.experiment.preprocess.size**2))
        embedded = np.concatenate(
            [method.normalised(embed(pictures[block])) for block in progress(blocks, "Embedding")]
        )
        rows = {picture.name: row for row, picture in enumerate(pictures)}
        return np.stack([embedded[[rows[picture.name] for picture in side]].mean(axis=0) for side in sides])
