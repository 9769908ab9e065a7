"""What identification and verification have in common."""

from abc import ABC, abstractmethod
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import ClassVar

from fr_bench.datasets.base import Use
from fr_bench.evaluation.results import Results
from fr_bench.experiment.guards import Guard
from fr_bench.experiment.options import Options
from fr_bench.experiment.selection import Grid
from fr_bench.methods.base import Method
from fr_bench.pictures.picture_set import PictureSet
from fr_bench.recogniser.pipeline import Pipeline, Training


@dataclass
class Task(ABC):
    """One way to test a pipeline on a target. It guards, fits and scores, and keeps what a run records besides."""

    use: ClassVar[Use]

    pipeline: Pipeline
    options: Options
    grid: Grid
    source: PictureSet  # empty if none is read
    target: PictureSet
    mean_gallery: bool
    guard: Guard
    source_size: int = 0
    summary: list[str] = field(default_factory=list)
    chosen: Grid = field(default_factory=list)
    artifacts: dict[str, bytes] = field(default_factory=dict)
    _times: list[dict[str, float]] = field(default_factory=list)

    @staticmethod
    @abstractmethod
    def reads_source(method: Method, options: Options, is_named: bool) -> bool:
        """Whether it needs a source for this. It refuses what it cannot do at all."""

    @abstractmethod
    def run(self) -> Results: ...

    @property
    def seconds(self) -> Counter[str]:
        return sum(map(Counter, self._times), Counter())

    def fitted(self, method: Method, training: Training) -> Pipeline:
        pipeline = replace(self.pipeline, method=method).fit_on(training)
        self._times.append(pipeline.seconds_)
        return pipeline
