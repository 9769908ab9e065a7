"""One experiment from start to finish: list, read, guard, fit, score, store."""

import json
import re
import shlex
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from fr_bench import guards
from fr_bench.cache import Cache
from fr_bench.datasets.base import Dataset, Use
from fr_bench.datasets.manifest import manifest_text
from fr_bench.errors import ConvergenceWarning, DataError, MissingDatabaseError, NotApplicableError
from fr_bench.evaluation.summary import summarise
from fr_bench.experiment import GROUPS, Experiment
from fr_bench.fingerprint import code_fingerprint, file_fingerprint, fingerprint
from fr_bench.guards import Seen
from fr_bench.picture_set import PictureSet
from fr_bench.progress import progress
from fr_bench.protocol import Split, make_split, person_folds, redrawn
from fr_bench.provenance import environment
from fr_bench.reuse import reusing
from fr_bench.runs import Run, finished_run, write_run
from fr_bench.trial import Trial


@dataclass(frozen=True)
class Plan:
    """An experiment with its pictures read, and the folder that its content names."""

    experiment: Experiment
    source: PictureSet | None
    target: PictureSet
    folder: Path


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
        roles: dict[Use, Dataset | None] = {
            "source": experiment.source if experiment.reads_source else None,
            "target": experiment.target,
        }
        sets, faults = {}, []
        for role, dataset in roles.items():
            try:
                sets[role] = self.picture_set(dataset, role) if dataset else None
            except MissingDatabaseError:
                raise
            except DataError as error:
                faults.append(f"In the {role}: {error}")
        if faults:
            raise DataError("\n".join(faults))
        assert sets["target"] is not None
        weights = [self._digest(path) for part in (experiment.method, experiment.features) for path in part.files()]
        data = [each and each.fingerprint for each in sets.values()]
        digest = fingerprint(experiment.identity(), data, weights, code_fingerprint())
        label = re.sub(r"[^\w+-]", "_", "-".join(experiment.names[group][:40] for group in GROUPS[:4]))
        folder = Path(experiment.options.output_dir).expanduser().absolute() / f"{label}-{digest[:12]}"
        return Plan(experiment, sets["source"], sets["target"], folder)

    def picture_set(self, dataset: Dataset, role: Use) -> PictureSet:
        key = fingerprint(dataset, role)
        if key not in self._picture_sets:
            with reusing(self.cache):
                self._picture_sets[key] = PictureSet(dataset, dataset.listing(role))
        return self._picture_sets[key]

    def execute(self, plan: Plan) -> Run:
        experiment = plan.experiment
        plan.folder.parent.mkdir(parents=True, exist_ok=True)
        splits = _splits(plan)
        trial = Trial(experiment, plan.source or plan.target, plan.target, self.cache.clock)
        with reusing(self.cache), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", ConvergenceWarning)
            leaky, notes = _guard(plan, splits)
            scores = [trial.run(split) for split in (progress(splits, "Splits") if splits[1:] else splits)]
        notes += [str(warning.message) for warning in caught]

        labels = _labels(experiment, leaky)
        details = {
            "n_source": len(splits[0].source) if experiment.method.takes_source else 0,
            "n_gallery": len(scores[0].gallery_people),
            "n_splits": len(splits),
            **{f"{step}_seconds": round(seconds, 3) for step, seconds in trial.seconds.items()},
            "settings": " ".join(a for a in experiment.arguments if _is_setting(a)),
            "chosen": json.dumps(trial.chosen) if trial.chosen else "",
        }
        provenance = {
            "command": shlex.join(["fr-bench", *experiment.arguments]),
            "notes": list(dict.fromkeys(notes)),
            "data": {"source": plan.source and plan.source.fingerprint, "target": plan.target.fingerprint},
            **environment(),
        }
        metrics = [labels | row | details for row in summarise(scores)]
        pictures = (plan.source.pictures if plan.source else []) + plan.target.pictures
        files = {"pictures.csv": manifest_text(pictures).encode(errors="surrogateescape")}
        return write_run(plan.folder, experiment.config, provenance, metrics, scores, files)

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
        splits = [make_split(plan.source.pictures if plan.source else [], plan.target.pictures)]
    if not options.draws:
        return splits
    generator = np.random.default_rng(options.seed)
    return [redrawn(split, generator) for split in splits for _ in range(options.draws)]


def _guard(plan: Plan, splits: list[Split]) -> tuple[bool, list[str]]:
    """Stop on a leak. Otherwise: whether the run is leaky by request, and the notes that go with it."""
    experiment, averaged = plan.experiment, plan.target.listing.mean_gallery
    notes = [note for each in (plan.source, plan.target) if each for note in each.listing.notes]
    if experiment.source and not experiment.reads_source:
        notes.append(f"The source '{experiment.names['source']}' plays no part in this run, and was not read.")
    if averaged:
        notes.append("Leaky: each gallery face is the mean of its person's pictures, the probes among them.")
    if experiment.options.select == "oracle":
        notes.append("Leaky: the parameters were chosen on the probes.")
    leaky = averaged or experiment.options.select == "oracle"
    for split in splits:
        guards.refuse_shared_people(guards.identities_in(split.source), split.gallery + split.probes)
        training = [Seen(split.source, plan.source or plan.target)]
        training += [] if averaged else [Seen(split.gallery + split.fit_gallery, plan.target)]
        probes = Seen(split.probes, plan.target)
        if found := guards.copies(training, probes):
            if experiment.target.copies == "refuse":
                raise guards.copies_error(found)
            leaky = True
            notes.append(guards.copies_note(found))
        elif split is splits[0] and any(seen.pictures for seen in training):
            notes += guards.near_copies_note(training, probes)
        enrolled = {picture.person for picture in split.gallery}
        if strangers := sorted({probe.person for probe in split.probes} - enrolled):
            notes.append(f"Probes of people outside the gallery count only as impostors: {', '.join(strangers)}.")
    return leaky, notes


def _labels(experiment: Experiment, leaky: bool) -> dict[str, Any]:
    return {**experiment.names, "select": experiment.options.select, "leaky": leaky}


def _is_setting(argument: str) -> bool:
    key, equals, _ = argument.lstrip("+").partition("=")
    return bool(equals) and key not in (*GROUPS, "select", "output_dir") and not key.startswith(("hydra", "-"))
