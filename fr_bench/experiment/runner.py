"""One experiment from start to finish: list, read, guard, fit, score, store."""

import json
import os
import re
import shlex
import time
import warnings
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from functools import cache, partial

from fr_bench.datasets.base import Dataset, Use
from fr_bench.datasets.manifest import manifest_text
from fr_bench.errors import ConvergenceWarning, DataError, MissingError, NotApplicableError, require_all
from fr_bench.experiment.experiment import Experiment, typed_keys
from fr_bench.experiment.guards import Guard, without_people
from fr_bench.experiment.reading import Reading, read_dataset
from fr_bench.experiment.summary import chance_notes
from fr_bench.pictures.detect import require_detectors
from fr_bench.pictures.picture import Picture
from fr_bench.pictures.picture_set import PictureSet
from fr_bench.recogniser.describer import Describer
from fr_bench.settings import GROUPS
from fr_bench.storage.cache import Cache
from fr_bench.storage.identity import Identity
from fr_bench.storage.outputs import find_run, folder_for, record_reads
from fr_bench.storage.runs import Run, environment, write_run
from fr_bench.support.fingerprint import file_fingerprint, fingerprint
from fr_bench.support.watch import watching


@dataclass(frozen=True)
class Plan:
    """An experiment with its pictures read."""

    experiment: Experiment
    source: PictureSet  # empty if none is read
    target: Reading
    notes: list[str]
    data: dict[str, str | None]  # a digest of each list
    identity: Identity

    @property
    def label(self) -> str:
        return re.sub(r"[^\w+-]", "_", "-".join(self.experiment.names[group][:40] for group in GROUPS[:4]))

    def stored_run(self) -> Run | None:
        return find_run(self.experiment.options.outputs, self.label, self.identity)


class Runner:
    """It reads each file once, so make a new one after changing pictures or weights."""

    def __init__(self, store: Cache | None = None) -> None:
        self.cache = store or Cache()
        self._readings: dict[str, tuple[Reading, str]] = {}
        self._file_digest = cache(file_fingerprint)

    def run(self, experiment: Experiment) -> Run:
        """The stored run if nothing that could change it has changed; else a new one."""
        plan = self.plan(experiment)
        if (run := plan.stored_run()) is None:
            return self._execute(plan)
        if any(other != run.folder for other in run.folder.parent.glob(f"{plan.label}-*")):
            record_reads(run.folder, plan.identity)
        return run

    def read(self, dataset: Dataset, use: Use) -> tuple[Reading, str]:
        """The faces, and a digest of them that does not depend on where they lie."""
        if (key := fingerprint(dataset, use)) not in self._readings:
            listing, faces = reading = read_dataset(dataset, use, self.cache)
            listed = [
                (p.inner_path, p.person, p.role, p.pair, p.faceless, p.standard, p.template, p.details)
                for p in faces.pictures
            ]
            geometry = faces.contents.geometry_key(faces.pictures)
            self._readings[key] = reading, fingerprint(ascii(listed), geometry, listing.mean_gallery)
        return self._readings[key]

    def plan(self, experiment: Experiment) -> Plan:
        uses: dict[str, Use] = {"target": experiment.task.use} | ({"source": "source"} if experiment.source else {})
        readings, data, faults = {}, dict[str, str | None](source=None), []
        try:
            weights = experiment.pipeline.files()
            for role, use in uses.items():
                try:
                    readings[role], data[role] = self.read(getattr(experiment, role), use)
                except MissingError:
                    raise
                except DataError as error:
                    faults.append(f"In the {use}: {error}")
        except MissingError:
            listings = (
                partial(_require_listing, experiment.pipeline, getattr(experiment, role), use)
                for role, use in uses.items()
            )
            require_all(experiment.pipeline.files, *listings)
            raise
        if faults:
            raise DataError("\n".join(faults))
        target, pipeline, options = readings["target"], experiment.pipeline, experiment.options
        source = readings["source"].faces if experiment.source else target.faces[:0]
        notes = [note for reading in reversed(readings.values()) for note in reading.listing.notes]
        if not experiment.source and experiment.named_source:
            notes.append(f"The source '{experiment.names['source']}' plays no part in this run, and was not read.")
        notes += pipeline.working.notes
        if source and options.shared_people == "drop":
            if not (kept := without_people(source.pictures, target.faces.pictures)):
                raise NotApplicableError("Everyone in the source is in the target too. Use another source.")
            if len(kept) < len(source):
                notes.append(f"{len(source) - len(kept)} source pictures of the target's people were left out.")
            source = source.only(kept)

        pictures, databases = source.pictures + target.faces.pictures, dict[str, int]()
        # Which pictures share their people's labels counts, but not the name of the folder that says so.
        sharing = ascii([databases.setdefault(p.database, len(databases)) for p in pictures])
        run = experiment.names, experiment.task.use, replace(options, output_dir=""), experiment.target.copies
        with suppress(MissingError):  # crops that were cut for the network need none
            weights += pipeline.files_for(pictures)
        files = {os.path.abspath(path): self._file_digest(path) for path in weights}
        parts = pipeline, pipeline.working.method, experiment.grid
        given = run, data, sharing, _placeless(notes, pictures), ascii(pipeline.features.by_name(pictures))
        return Plan(experiment, source, target, notes, data, Identity.of(parts, files, given))

    def _execute(self, plan: Plan) -> Run:
        experiment, identity, (listing, target) = plan.experiment, plan.identity, plan.target
        options, pictures = experiment.options, plan.source.pictures + target.pictures
        options.outputs.mkdir(parents=True, exist_ok=True)
        guard, started = _guard_for(plan), time.process_time()
        pipeline = replace(experiment.pipeline, cache=self.cache)
        task = experiment.task(pipeline, options, experiment.grid, plan.source, target, listing.mean_gallery, guard)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", ConvergenceWarning)
            with watching() if identity.code else nullcontext():
                results = task.run()
            files = identity.traced(self.cache.folder, options.outputs, {picture.path for picture in pictures})
        for reading, _ in self._readings.values():
            reading.faces.release()

        labels = {**experiment.names, "select": options.select, "leaky": guard.leaky}
        typed = set(typed_keys(experiment.arguments)) - {*GROUPS, "select", "fusion", "output_dir"}
        details = {
            "n_source": task.source_size if pipeline.method.needs.source else 0,
            **{f"{step}_seconds": round(task.seconds[step], 3) for step in ("fit", "score")},
            "settings": " ".join(each for each in experiment.arguments if typed.intersection(typed_keys((each,)))),
            "chosen": json.dumps(task.chosen) if task.chosen else "",
        }
        placeless = {**experiment.config, "output_dir": "", "source": "", "target": ""}
        metrics = [labels | row | details for row in results.summary()]
        notes = guard.notes + [str(warning.message) for warning in caught] + chance_notes(metrics[-1])
        provenance = {
            "command": shlex.join(["fr-bench", *experiment.arguments]),
            "summary": [*task.summary, f"To see the crops: {_preview_command(experiment)}"],
            "notes": _as_typed(notes, pictures),
            "data": plan.data,
            "experiment": fingerprint(placeless, experiment.names, plan.data, experiment.target.copies),
            "cpu_seconds": round(time.process_time() - started, 2),
            **environment(identity.libraries),
        }
        manifest = manifest_text(pictures, plan.source.contents.digests | target.contents.digests)
        folder = folder_for(options.outputs, plan.label, identity, files)
        run = write_run(
            folder, experiment.config, provenance, metrics, results, {"pictures.csv": manifest, **task.artifacts}
        )
        if files:
            record_reads(folder, identity, files)
        return run


def _require_listing(pipeline: Describer, dataset: Dataset, use: Use) -> None:
    try:
        require_detectors(pictures := dataset.listing(use).pictures)
        pipeline.files_for(pictures)
    except MissingError:
        raise
    except DataError:
        pass  # it is named once nothing is missing


def _preview_command(experiment: Experiment) -> str:
    folders = [each for each in experiment.arguments if each.startswith("--config-dir")]
    settings = [each.removeprefix("target.") for each in experiment.arguments if each.startswith("target.")]
    return shlex.join(["fr-bench", "data", *folders, experiment.names["target"], *settings, "--preview"])


def _guard_for(plan: Plan) -> Guard:
    experiment = plan.experiment
    guard = Guard(
        experiment.pipeline.method.needs.people_seen(), experiment.target.copies == "report", list(plan.notes)
    )
    if experiment.options.select == "oracle":
        guard.mark("the parameters were chosen on the probes.")
    return guard


def _placeless(notes: Iterable[str], pictures: Iterable[Picture]) -> list[str]:
    """Notes name what a list left out, so they count in a run's identity. Where the pictures lie does not."""
    origins = {picture.origin: picture for picture in pictures if picture.origin}
    return _as_typed(notes, (p._replace(origin=origin._replace(typed="")) for origin, p in origins.items()))


def _as_typed(notes: Iterable[str], pictures: Iterable[Picture]) -> list[str]:
    """The notes, with no folder in them that the user did not type."""
    folders = {os.path.expanduser("~"): "~", os.getcwd(): "."}
    folders |= {folder: typed or "." for folder, typed in filter(None, {picture.origin for picture in pictures})}
    longest_first = sorted((folder for folder in folders if os.path.basename(folder)), key=len, reverse=True)
    pattern = rf"(?<![\w.])({'|'.join(map(re.escape, longest_first))})(?![\w-])"
    return list(dict.fromkeys(re.sub(pattern, lambda found: folders.get(found[0], ""), note) for note in notes))
