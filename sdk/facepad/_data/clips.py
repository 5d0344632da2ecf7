"""What a graph gives for the sampled frames of each file."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from facepad._data.runner import Runner
from facepad._data.samples import Sample
from facepad._frames.frame import Frame
from facepad._frames.sampling import sample_frames
from facepad._runtime.engine import Arrays, Engine
from facepad._runtime.inputs import frame_inputs
from facepad.errors import InputError
from facepad.tables import is_number, read_table

Points = NDArray[np.float32]
_EYE_COLUMNS = ("frame", "x1", "y1", "x2", "y2")


@dataclass(frozen=True)
class Clip:
    sample: Sample
    frames: NDArray[np.int64]
    """The numbers of the sampled frames in which a face was found."""
    outputs: Arrays
    """Each has a row for each of those frames. There are none when there are no such frames."""
    no_face: int = 0
    damaged: int = 0
    """How many sampled frames had no face, and how many did not decode."""
    error: str | None = None
    """Why the file could not be read at all."""


@dataclass(frozen=True)
class FramesJob:
    path: Path
    count: int | None
    outputs: tuple[str, ...]
    eye_file: Path | None = None
    simulation: tuple[str, int] | None = None
    """The kind to simulate, and the seed."""

    @property
    def files(self) -> list[Path]:
        return [self.path, *filter(None, [self.eye_file])]

    def frames(self) -> Iterator[tuple[int, Frame | None, Points | None]]:
        """Each sampled frame's number, its pixels unless it is damaged, and its eyes if they are given."""
        eyes = read_eyes(self.eye_file) if self.eye_file else None
        for number, frame in sample_frames(self.path, self.count, eyes):
            yield number, frame, eyes[number] if eyes else None

    def run(self, engine: Engine) -> Arrays:
        frames = self.frames()
        if self.simulation:
            from facepad._data.simulated import simulated_frames

            frames = simulated_frames(engine, self.path, self.count, *self.simulation)
        found: dict[int, list[NDArray[Any]]] = {}
        no_face = damaged = 0
        for number, frame, eyes in frames:
            if frame is None:
                damaged += 1
            elif (outputs := engine.run(frame_inputs(frame, eyes)))["face_found"]:
                found[number] = [outputs[name] for name in self.outputs]
            else:
                no_face += 1
        numbers = sorted(found)
        stacked = map(np.stack, zip(*(found[number] for number in numbers), strict=True))
        counts = {"frames": np.array(numbers, np.int64), "lost": np.array([no_face, damaged])}
        return counts | dict(zip(self.outputs, stacked, strict=False))


def frames_job(sample: Sample, count: int | None, outputs: Sequence[str] = ()) -> FramesJob:
    simulation = None if sample.simulation_seed is None else (sample.kind, sample.simulation_seed)
    eye_file = sample.eye_file and sample.eye_file.absolute()
    return FramesJob(sample.path.absolute(), count, tuple(outputs), eye_file, simulation)


def read_clips(
    runner: Runner,
    graph: bytes,
    outputs: Sequence[str],
    samples: Sequence[Sample],
    count: int | None,
    label: str | None = None,
) -> Iterator[Clip]:
    """`graph` is a model file or a face probe. `count` is the frames to take from each video, or None for all."""
    if count is not None and count < 1:
        raise InputError(f"The number of frames must be at least 1, not {count}.")
    results = runner.run(Engine, graph, [frames_job(sample, count, outputs) for sample in samples], label)
    for sample, result in zip(samples, results, strict=True):
        if isinstance(result, InputError):
            yield Clip(sample, np.zeros(0, np.int64), {}, error=str(result))
        else:
            no_face, damaged = result.pop("lost").tolist()
            yield Clip(sample, result.pop("frames"), result, no_face, damaged)


def read_eyes(path: Path) -> dict[int, Points]:
    """By frame number, from lines of `frame,x1,y1,x2,y2`. Zeros mean that the frame has no face."""
    eyes = {}
    for row in read_table(path, _EYE_COLUMNS, is_record=lambda cells: sum(map(is_number, cells)) > 2):
        frame, *numbers = (row.number(column) for column in _EYE_COLUMNS)
        if not (frame.is_integer() and all(abs(number) < 1e6 for number in numbers)):
            raise row.error("it must have a whole frame number and four coordinates")
        if unclear := [cell for cell in row.cells.values() if re.fullmatch(r"[1-9][.,]\d{3}", cell)]:
            raise row.error(f"{unclear[0]} may be a fraction or in thousands; write it with no separator")
        if any(numbers):
            eyes[int(frame)] = np.array(numbers, np.float32).reshape(2, 2) + 0.5  # the middles of those pixels
    return eyes
