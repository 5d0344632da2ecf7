"""Enrols a gallery and compares probes with it, through the runner and its cache."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from facepad._data.items import Item
from facepad._data.runner import Runner
from facepad._frames.frame import Bytes
from facepad._frames.pictures import read_picture
from facepad._gallery.enrolment import capture
from facepad._runtime import inputs
from facepad._runtime.engine import Arrays
from facepad._runtime.pipeline import Pipeline
from facepad._scans import is_scan
from facepad._scans.landmarks import read_face_points
from facepad.errors import InputError


@dataclass(frozen=True)
class _Job:
    item: Item

    @property
    def files(self) -> Sequence[Path]:
        return [path for path in (self.item.path, self.item.landmarks, self.item.texture) if path]


class _Enrol(_Job):
    def run(self, model: Pipeline) -> Arrays:
        made = capture(model, self.item.path, self.item.landmarks, self.item.texture, ignore_quality=True)
        return {"template": np.frombuffer(made.template, np.uint8)}


@dataclass(frozen=True)
class _Compare(_Job):
    gallery_sha256: str
    templates: Bytes = field(repr=False)

    def run(self, model: Pipeline) -> Arrays:
        outputs = model.engine.run(probe_inputs(model, self.item) | {"templates": self.templates})
        return {"similarities": outputs["similarities"]}


def probe_inputs(model: Pipeline, item: Item) -> Arrays:
    """For a scan, the probe is a rendering of its front."""
    if is_scan(item.path):
        from facepad._scans.posing import pose_scan

        scan = pose_scan(model, item.path, item.landmarks, item.texture)
        feed = inputs.frame_inputs(scan.front, scan.points)
    else:
        points = read_face_points(item.landmarks, 2) if item.landmarks else None
        feed = inputs.frame_inputs(read_picture(item.path), points)
    return feed | {"settings": inputs.settings(ignore_quality=True)}


class Scorer:
    """Each item is enrolled once, and compared once with each gallery."""

    def __init__(self, model: Pipeline, runner: Runner) -> None:
        self.model, self._runner = model, runner
        self.errors: dict[Item, str] = {}
        """Why each failed file could not be read or enrolled."""
        self._templates: dict[Item, bytes | None] = {}
        self._rows: dict[tuple[str, Item], list[float]] = {}

    def enrol(self, items: Sequence[Item]) -> dict[Item, bytes]:
        """The templates of those that can be enrolled."""
        wanted = [item for item in items if item not in self._templates]
        for item, result in zip(wanted, self._run(list(map(_Enrol, wanted)), "Enrolling"), strict=True):
            self._templates[item] = result["template"].tobytes() if result else None
        if not (enrolled := {item: template for item in items if (template := self._templates[item])}):
            raise InputError(f"Nothing in the gallery can be enrolled. {self.errors[items[0]]}")
        return enrolled

    def compare(self, probes: Sequence[Item], templates: Sequence[bytes]) -> list[list[float]]:
        """A row for each probe, which is empty when it has no face or cannot be read."""
        rows = inputs.template_rows(templates, self.model.manifest)
        digest = hashlib.sha256(rows.data).hexdigest()
        jobs = [_Compare(item, digest, rows) for item in probes if (digest, item) not in self._rows]
        for job, result in zip(jobs, self._run(jobs, "Comparing"), strict=True):
            self._rows[digest, job.item] = result["similarities"].tolist() if result else []
        return [self._rows[digest, item] for item in probes]

    def _run(self, jobs: Sequence[_Enrol | _Compare], label: str) -> list[Arrays | None]:
        results = list(self._runner.run(Pipeline, self.model.content, jobs, label))
        self.errors |= {job.item: str(r) for job, r in zip(jobs, results, strict=True) if isinstance(r, InputError)}
        return [None if isinstance(result, InputError) else result for result in results]
