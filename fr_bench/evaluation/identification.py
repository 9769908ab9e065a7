"""Identification: rank-k and the cumulative match characteristic, with the ROC and the open set beside them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from fr_bench.errors import DataError, unknown
from fr_bench.evaluation.comparison import Tally
from fr_bench.evaluation.intervals import Rate, rate
from fr_bench.evaluation.open_set import open_set
from fr_bench.evaluation.results import POOLED, Results, percentages
from fr_bench.evaluation.roc import Curve, Trials, identification_trials
from fr_bench.evaluation.scores import MISSED, Scores
from fr_bench.support.arrays import Array

RANKS = (1, 5, 10, 15)
FALSE_ALARMS = (0.01, 0.1)
# Where each band of face sizes starts.
SIZE_BANDS = (0, 12, 16, 24, 32, 48, 64)


class IdentificationResults(Results):
    task, record = "identification", Scores
    figures, printed = ("rank1", "rank5", "rank10"), ("errors",)

    def ranks(self, probe_set: str) -> tuple[Array, Array]:
        """The rank and the person of each of a set's probes, over all splits."""
        parts = [(s.ranks[s.members(probe_set)], s.probe_people[s.members(probe_set)]) for s in self.splits]
        ranks, people = map(np.concatenate, zip(*parts, strict=True))
        return ranks, people

    def cmc(self, probe_set: str = POOLED) -> Array:
        ranks, people = self.ranks(probe_set)[0], max(len(scores.gallery_people) for scores in self.splits)
        return np.cumsum(np.bincount(ranks[ranks != MISSED], minlength=people + 1))[1:] / len(ranks)

    def summary(self) -> list[dict[str, Any]]:
        tested = [str(name) for scores in self.splits for name in scores.set_names if scores.members(name).any()]
        rows = []
        for probe_set in sorted(dict.fromkeys(tested), key=lambda name: name == POOLED):
            ranks, people = self.ranks(probe_set)
            row: dict[str, Any] = {"probe_set": probe_set, "n_probes": len(ranks)}
            for rank in RANKS:
                row |= percentages(f"rank{rank}", rate(ranks <= rank, people))
            row |= {
                "errors": int((ranks > 1).sum()),
                "n_no_face": sum(int(s.faceless[s.members(probe_set)].sum()) for s in self.splits),
            }
            row |= {"n_people": len(set(people))}
            rows.append(row | {"n_gallery": len(self.splits[0].gallery_people), "n_splits": len(self.splits)})
        return rows

    def tally(self, probe_set: str = POOLED, rank: int = 1) -> Tally:
        probes = [np.strings.add(s.probe_people, s.probe_digests)[s.members(probe_set)] for s in self.splits]
        return Tally.of(*self.successes(probe_set, rank), probes)

    def successes(self, probe_set: str, rank: int) -> tuple[Array, Array]:
        ranks, people = self.ranks(probe_set)
        return ranks <= rank, people

    def groups(self, column: str, probe_set: str) -> Array:
        return np.concatenate([_groups(scores, column)[scores.members(probe_set)] for scores in self.splits])

    def trials(self, probe_set: str = POOLED) -> Trials:
        return identification_trials(self.splits, probe_set)

    def rates(self, probe_set: str, ranks: Sequence[int]) -> dict[str, Rate]:
        trials, opened = self.trials(probe_set), open_set(self.splits, probe_set)
        return {
            **{f"rank {rank}": self.tally(probe_set, rank).rate() for rank in ranks},
            **{"AUC": trials.auc(), "EER": trials.eer()},
            **{f"open set at {level:.0%} false alarms": opened.rate_at(level) for level in FALSE_ALARMS},
        }

    def curves(self, probe_set: str) -> dict[str, Curve]:
        ranks = np.arange(len(cmc := self.cmc(probe_set))) + 1
        opened = open_set(self.splits, probe_set).curve()
        return {"cmc": Curve(ranks, cmc, ranks), **super().curves(probe_set), "open_set": opened}

    def score_rows(self) -> Iterator[tuple[object, ...]]:
        for split, scores in enumerate(self.splits, start=1):
            gallery, people = scores.gallery_people.tolist(), scores.probe_people.tolist()
            for row, name in enumerate(scores.probe_names.tolist()):
                kept = dict(zip(scores.compared[row].tolist(), scores.values[row], strict=True))
                if scores.truth[row] >= 0:
                    kept[scores.truth[row]] = scores.genuine[row]
                probe = f"{name} #{split}" if len(self.splits) > 1 else name
                sets = " ".join(scores.set_names[scores.in_set[:, row]])
                yield from ((probe, people[row], gallery[i], gallery[i], kept[i], split, sets) for i in kept)


def _groups(scores: Scores, column: str) -> Array:
    known = {"person": scores.probe_people}
    if len(scores.probe_sizes):
        bands = [f"{low} to {high - 1} px" for low, high in pairwise(SIZE_BANDS)] + [f"{SIZE_BANDS[-1]} px or more"]
        band = np.array(bands)[np.searchsorted(SIZE_BANDS, scores.probe_sizes + 0.5, "right") - 1]
        known["size"] = np.where(scores.faceless, "no face", band)
    elif column != "person":
        raise DataError(f"This run is of an earlier format, which does not record {column}. Run it again.")
    # A manifest's own column wins over the face's size.
    known |= dict(zip(scores.detail_names.tolist(), scores.details, strict=True))
    if column not in known:
        raise unknown("column", column, known)
    return known[column]
