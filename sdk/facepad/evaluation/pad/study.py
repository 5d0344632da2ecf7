"""Scored presentations, arranged in folds. A report on attack detection is made from these alone."""

import math
from dataclasses import dataclass, field

from facepad._data.labels import LIVE
from facepad.codes import Verdict
from facepad.evaluation.reports.study import Study


@dataclass(frozen=True)
class Attempt:
    """What an app would be told: the verdict on a still, or of a session on a video, with the quality gates on."""

    verdict: Verdict
    reason: str
    elapsed_ms: float | None = None
    """How much of the video the session took. None for a still."""


@dataclass(frozen=True)
class Trial:
    """One presentation."""

    name: str
    kind: str
    subject: str = ""
    columns: dict[str, str] = field(default_factory=dict)
    frames: tuple[int, ...] = ()
    scores: tuple[float, ...] = ()
    """One for each of `frames`."""
    lost: int = 0
    """How many more frames were sampled, and had no face or did not decode."""
    error: str | None = None
    """Why the file could not be read."""
    attempt: Attempt | None = None

    @property
    def is_live(self) -> bool:
        return self.kind == LIVE

    @property
    def score(self) -> float:
        """The mean over its frames, or NaN."""
        return sum(self.scores) / len(self.scores) if self.scores else math.nan

    @property
    def frame_scores(self) -> tuple[float, ...]:
        """With NaN for each lost frame. A file that gave no frames counts as one."""
        return self.scores + (math.nan,) * self.lost or (math.nan,)


@dataclass(frozen=True)
class Fold:
    name: str
    dev: list[Trial]
    """Sets the threshold. When it is empty, `threshold` is used."""
    test: list[Trial]
    threshold: float | None = None
    model_sha256: str | None = None
    """SHA-256 of the fold's model file, if one was written or is this fold's alone."""
    model_thresholds: tuple[float, float] | None = None
    """A finished model's own thresholds for live and for attack, if the report uses them."""


@dataclass(frozen=True)
class Experiment:
    folds: list[Fold]
    protocol: int | None = None
    """OULU-NPU protocol number."""
    controls: list[Fold] = field(default_factory=list)
    """The paper's runs in which the training and test conditions match."""
    is_cross: bool = False
    """Each fold is a data set that was left out."""


@dataclass(frozen=True)
class PadStudy(Study):
    experiments: list[Experiment]
    by: list[str] = field(default_factory=list)
    """The columns to break the results down by."""
    seed: int = 0

    @property
    def folds(self) -> list[Fold]:
        return [fold for experiment in self.experiments for fold in (*experiment.folds, *experiment.controls)]
