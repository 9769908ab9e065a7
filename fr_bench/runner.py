"""One experiment from start to finish: list, read, guard, fit, score, store."""

import json
import re
import shlex
import time
import warnings
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from fr_bench.cache import Cache
from fr_bench.datasets.base import Dataset, Use
from fr_bench.datasets.manifest import manifest_text
from fr_bench.datasets.pairs import pairs_in
from fr_bench.errors import ConvergenceWarning, DataError, MissingDatabaseError, NotApplicableError
from fr_bench.evaluation.scores import KEPT, PairScores, Scores
from fr_bench.evaluation.summary import summarise, summarise_pairs
from fr_bench.experiment import GROUPS, Experiment
from fr_bench.fingerprint import code_fingerprint, file_fingerprint, fingerprint
from fr_bench.guards import Guard, Seen, without_people
from fr_bench.memory import require_room
from fr_bench.pair_trial import Verification
from fr_bench.picture_set import PictureSet
from fr_bench.pictures.picture import Picture
from fr_bench.progress import progress
from fr_bench.protocol import Split, make_split, person_folds, redrawn
from fr_bench.provenance import environment
from fr_bench.reuse import reusing
from fr_bench.runs import Run, finished_run, write_run
from fr_bench.trial import Identification, Trial


@dataclass(frozen=True)
class Plan:
    """An experiment with its pictures read, and the folder that its content names."""

    experiment: Experiment
    source: PictureSet | None
    target: PictureSet
    folder: Path

    @cached_property
    def source_pictures(self) -> list[Picture]:
        pictures = self.source.pictures if self.source else []
        drops = self.experiment.options.shared_people == "drop"
        return without_people(pictures, self.target.pictures) if drops else pictures


class _Outcome(NamedTuple):
    trial: Trial
    scores: list[Scores] | list[PairScores]
    rows: list[dict[str, Any]]
    source_size: int


class Runner:
    """It reads each file once, so make a new one after changing pictures or weights."""

    def __init__(self, cache: Cache | None = None) -> None:
        self.cache = cache or Cache()
        self._picture_sets: dict[str, PictureSet] = {}
        self._file_digests: dict[Path, str] = {}

    def run(self, experiment: Experiment) -> Run:
        """The stored run if the same settings, pictures and code have been run before; else a new one."""
        plan = self.plan(experiment)
        return finished_run(plan.folder) or self.execute(plan)

    def plan(self, experiment: Experiment) -> Plan:
        datasets: dict[Use, Dataset] = {"pairs" if experiment.verifies else "target": experiment.target}
        if experiment.source and experiment.reads_source:
            datasets["source"] = experiment.source
        sets, faults = [], []
        for use, dataset in datasets.items():
            try:
                sets.append(self.picture_set(dataset, use))
            except MissingDatabaseError:
                raise
            except DataError as error:
                faults.append(f"In the {use}: {error}")
        if faults:
            raise DataError("\n".join(faults))
        weights = [self._digest(path) for part in (experiment.method, experiment.features) for path in part.files()]
        digest = fingerprint(experiment.identity(), [each.fingerprint for each in sets], weights, code_fingerprint())
        label = re.sub(r"[^\w+-]", "_", "-".join(experiment.names[group][:40] for group in GROUPS[:4]))
        folder = Path(experiment.options.output_dir).expanduser().absolute() / f"{label}-{digest[:12]}"
        return Plan(experiment, sets[1] if sets[1:] else None, sets[0], folder)

    def picture_set(self, dataset: Dataset, use: Use) -> PictureSet:
        key = fingerprint(dataset, use)
        if key not in self._picture_sets:
            with reusing(self.cache):
                self._picture_sets[key] = PictureSet(dataset, dataset.listing(use))
        return self._picture_sets[key]

    def execute(self, plan: Plan) -> Run:
        experiment = plan.experiment
        plan.folder.parent.mkdir(parents=True, exist_ok=True)
        guard, started = _guard_for(plan), time.process_time()
        with reusing(self.cache), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", ConvergenceWarning)
            trial, scores, rows, source_size = (self._verify if experiment.verifies else self._identify)(plan, guard)

        for each in self._picture_sets.values():
            each.release()

        labels = {**experiment.names, "select": experiment.options.select, "leaky": guard.leaky}
        details = {
            "n_source": source_size if experiment.method.takes_source else 0,
            **{f"{step}_seconds": round(seconds, 3) for step, seconds in trial.seconds.items()},
            "settings": " ".join(filter(_is_setting, experiment.arguments)),
            "chosen": json.dumps(trial.chosen) if trial.chosen else "",
        }
        provenance = {
            "task": "verification" if experiment.verifies else "identification",
            "command": shlex.join(["fr-bench", *experiment.arguments]),
            "notes": list(dict.fromkeys(guard.notes + [str(warning.message) for warning in caught])),
            "data": {"source": plan.source and plan.source.fingerprint, "target": plan.target.fingerprint},
            "cpu_seconds": round(time.process_time() - started, 2),
            **environment(),
        }
        manifest = manifest_text(plan.source_pictures + plan.target.pictures).encode(errors="surrogateescape")
        metrics = [labels | row | details for row in rows]
        return write_run(
            plan.folder, experiment.config, provenance, metrics, scores, {"pictures.csv": manifest, **trial.artifacts}
        )

    def _identify(self, plan: Plan, guard: Guard) -> _Outcome:
        splits, source_set = _splits(plan), plan.source or plan.target
        require_room(plan.experiment, splits[0])
        if splits[0].learned_gallery != splits[0].fit_gallery:
            guard.notes.append(
                f"The method learned from {len(splits[0].learned_gallery):,} gallery pictures, and enrolled all."
            )
        for split in splits:
            # A mean-face gallery holds its probes by design, and is marked already.
            gallery = [] if plan.target.listing.mean_gallery else split.gallery + split.fit_gallery
            guard.check(Seen(split.source, source_set), Seen(gallery, plan.target), Seen(split.probes, plan.target))
            if strangers := sorted({p.person for p in split.probes} - {p.person for p in split.gallery}):
                guard.notes.append(
                    f"Probes of people outside the gallery count only as impostors: {', '.join(strangers)}."
                )
        trial = Identification(plan.experiment, source_set, plan.target, self.cache.clock)
        scores = [trial.run(split) for split in (progress(splits, "Splits") if splits[1:] else splits)]
        if any(each.truncated for each in scores):
            guard.notes.append(
                f"Only each probe's best {KEPT} scores are kept. Ranks are exact; ROC figures are approximate."
            )
        return _Outcome(trial, scores, summarise(scores), len(splits[0].source))

    def _verify(self, plan: Plan, guard: Guard) -> _Outcome:
        source_set, tested = plan.source or plan.target, list({p.name: p for p in plan.target.pictures}.values())
        guard.check(Seen(plan.source_pictures, source_set), Seen([], plan.target), Seen(tested, plan.target))
        trial = Verification(plan.experiment, source_set, plan.target, self.cache.clock)
        scores = trial.run(plan.source_pictures, pairs_in(plan.target.pictures))
        return _Outcome(trial, [scores], [summarise_pairs(scores)], len(plan.source_pictures))

    def _digest(self, path: Path) -> str:
        if path not in self._file_digests:
            self._file_digests[path] = file_fingerprint(path)
        return self._file_digests[path]


def _splits(plan: Plan) -> list[Split]:
    options = plan.experiment.options
    if plan.target.listing.mean_gallery and options.draws:
        raise NotApplicableError("A mean-face gallery uses every picture, so there is nothing to draw.")
    if options.folds:
        splits = person_folds(plan.target.pictures, options.folds)
    else:
        splits = [make_split(plan.source_pictures, plan.target.pictures)]
    if not options.draws:
        return splits
    generator = np.random.default_rng(options.seed)
    return [redrawn(split, generator) for split in splits for _ in range(options.draws)]


def _guard_for(plan: Plan) -> Guard:
    experiment = plan.experiment
    guard = Guard(experiment.method.people_seen(), allows_copies=experiment.target.copies == "report")
    guard.notes += [note for each in (plan.source, plan.target) if each for note in each.listing.notes]
    if experiment.source and not experiment.reads_source:
        guard.notes.append(f"The source '{experiment.names['source']}' plays no part in this run, and was not read.")
    if plan.source and (dropped := len(plan.source.pictures) - len(plan.source_pictures)):
        if not plan.source_pictures:
            raise NotApplicableError("Everyone in the source is in the target too. Use another source.")
        guard.notes.append(f"{dropped} source pictures of the target's people were left out.")
    if plan.target.listing.mean_gallery:
        guard.mark("each gallery face is the mean of its person's pictures, the probes among them.")
    if experiment.options.select == "oracle":
        guard.mark("the parameters were chosen on the probes.")
    return guard


def _is_setting(argument: str) -> bool:
    key, equals, _ = argument.lstrip("+").partition("=")
    return (
        bool(equals) and key not in (*GROUPS, "select", "fusion", "output_dir") and not key.startswith(("hydra", "-"))
    )
