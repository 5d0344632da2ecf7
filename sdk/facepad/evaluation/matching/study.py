"""What an evaluation of matching measured. A report is made from this alone, so a device's scores can stand in."""

from dataclasses import dataclass, field
from enum import StrEnum, auto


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


@dataclass
class Trials:
    name: str
    gallery: list[Label]
    probes: list[Label]
    rows: list[list[float]]
    """For each probe, its similarity to each of the gallery that has no error; or empty."""
    gallery_rows: list[list[float]]
    """For MDS, the same with those of the gallery as probes."""
    paper: dict[str, float] = field(default_factory=dict)
    """Published figures, under the names of the report's own."""


@dataclass
class Study:
    title: str
    facts: dict[str, str]
    notes: list[str]
    normalization: Normalization
    threshold: float
    trials: list[Trials]
