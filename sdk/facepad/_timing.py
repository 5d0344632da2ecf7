"""A steady load for timing sessions."""

from collections.abc import Iterable, Iterator
from typing import Any

from facepad._frames.frame import Frame
from facepad._runtime.pipeline import Pipeline
from facepad._runtime.results import Result


def endless_session(pipeline: Pipeline, frames: Iterable[Frame], fps: float = 30, **options: Any) -> Iterator[Result]:
    """Each frame's result. A session that ends is replaced by a new one with the same `options`."""
    session = pipeline.session(**options)
    for number, frame in enumerate(frames):
        if session.result.final:
            session = pipeline.session(**options)
        yield session.update(frame, number * 1000 / fps)
