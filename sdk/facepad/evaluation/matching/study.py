"""What an evaluation of matching measured."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Generic, TypeVar

from facepad.evaluation.reports.study import Study


class Normalization(StrEnum):
    NONE = auto()
    Z = auto()
    MDS = auto()


@dataclass(frozen=True)
class Label:
    name: str
    subject: str
    error: str | None = None
    """Why the file could not be used."""


Entry = TypeVar("Entry")


@dataclass
class Trials(Generic[Entry]):
    """One experiment's gallery and probes: as files (`Item`) before it is run, and as a `Label` each afterwards."""

    name: str
    gallery: list[Entry]
    probes: list[Entry]
    rows: list[list[float]] = field(default_factory=list)
    """For each probe, its similarity to each enrolled template. The row is empty if the probe has no score."""
    gallery_rows: list[list[float]] = field(default_factory=list)
    """For MDS, the same with the gallery's files as probes."""
    paper: dict[str, float] = field(default_factory=dict)
    """Published figures, under the names of the report's own."""


@dataclass(frozen=True)
class MatchingStudy(Study):
    normalization: Normalization
    threshold: float
    trials: list[Trials[Label]]
