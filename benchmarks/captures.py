"""What the accuracy benchmarks share: the measurement captures, and intervals over their sources."""

import dataclasses
import os
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import facepad
from facepad._data.samples import Sample, read_samples
from facepad._frames.videos import read_video
from facepad._runtime.built_in import RECIPES
from facepad.evaluation.metrics import eer

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
Clip = list[tuple[facepad.Frame, float]]
Numbers = NDArray[np.float64]


def captures(name: str) -> list[Sample]:
    """A sample's subject is the unit that is independent: a NUAA sitter, or else the source."""
    samples = read_samples(Path(os.environ["FACEPAD_CAPTURES"]) / "validate" / name)
    return samples if name == "nuaa" else [dataclasses.replace(s, subject=s.columns["source"]) for s in samples]


def clip_frames(path: Path) -> Clip:
    return list(read_video(path))


def built_in() -> dict[str, facepad.Pipeline]:
    return {name: facepad.Pipeline.load(recipe=name) for name in RECIPES}


def silent_face() -> facepad.Pipeline:
    return facepad.build(features=["minifasnet"], matcher="none")


class Scored:
    """The classes and subjects that go with arrays of scores, in which NaN means that no face was found."""

    def __init__(self, samples: list[Sample]) -> None:
        self.is_live = np.array([sample.is_live for sample in samples])
        self.subjects = np.array([sample.subject for sample in samples])
        self.attackers = np.unique(self.subjects[~self.is_live])

    def eer(self, scores: Numbers, baseline: Numbers | None = None) -> str:
        """In percent with its 95% interval; with a baseline, the paired difference from it."""

        def of(rows: NDArray[np.int64]) -> float:
            live, attacks = rows[self.is_live[rows]], rows[~self.is_live[rows]]
            less = 0 if baseline is None else eer(baseline[live], baseline[attacks])
            return eer(scores[live], scores[attacks]) - less

        return self._with_interval(of)

    def share(self, flags: NDArray[np.bool_], among: NDArray[np.bool_]) -> str:
        if not among.any():
            return ""
        return self._with_interval(lambda rows: flags[rows][among[rows]].mean() if among[rows].any() else np.nan)

    def _with_interval(self, statistic: Callable[[NDArray[np.int64]], float]) -> str:
        groups = [np.flatnonzero(self.subjects == subject) for subject in np.unique(self.subjects)]
        picks = np.random.default_rng(0).integers(len(groups), size=(1000, len(groups)))
        draws = (np.concatenate([groups[index] for index in pick]) for pick in picks)
        values = [statistic(rows) for rows in draws if len(set(self.is_live[rows])) == len(set(self.is_live))]
        low, high = np.nanpercentile(values, [2.5, 97.5]) * 100
        return f"{statistic(np.arange(len(self.is_live))) * 100:.1f} ({low:.1f} to {high:.1f})"


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def as_scores(values: Iterable[float | None]) -> Numbers:
    return np.array(list(values), np.float64)
