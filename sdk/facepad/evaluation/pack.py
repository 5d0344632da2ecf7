"""Writes the pack that a device runs, and reads the results. docs/on-device-evaluation.md has the formats."""

import dataclasses
import hashlib
import json
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.lib.array_utils import byte_bounds
from numpy.typing import ArrayLike

from facepad._frames.frame import Bytes
from facepad._runtime.engine import Arrays
from facepad._runtime.pipeline import Pipeline
from facepad._runtime.templates import unwrap
from facepad.codes import Reason, Verdict
from facepad.errors import InputError
from facepad.evaluation.reports.study import Study
from facepad.files import PathLike, write_atomically

PACK_FORMAT = 1
_STEP_COLUMNS = "step model frame layout settings timestamp_ms continues given_points templates enroll_into"
_NONE = "-"


class StepResult(NamedTuple):
    """A line of a results file."""

    step: int
    verdict: int
    reason: int
    score: float
    face_found: int
    final: int
    matched: int
    similarities: tuple[float, ...]
    template_bytes: int
    latency_ms: float


Scored = TypeVar("Scored", bound=Study)
Steps = TypeVar("Steps")


@dataclasses.dataclass(frozen=True)
class Plan(Generic[Scored, Steps]):
    """The desktop's study, and which of the pack's steps gave each of its scores."""

    study: Scored
    steps: Steps
    reasons: list[str] = dataclasses.field(default_factory=lambda: list(Reason))
    """The names of the models' reason codes."""


class Results(NamedTuple):
    device: str
    steps: list[StepResult]


class PackWriter:
    """Runs a model and records each run as a step. The folder is a pack only after `finish`."""

    def __init__(self, folder: PathLike) -> None:
        self._folder = Path(folder)
        self._steps: list[Sequence[object]] = []
        self._templates: dict[str, list[bytes]] = {}
        self._digest = hashlib.sha256()
        self.results: list[StepResult] = []
        """The desktop's, one for each step so far."""

    def use(self, model: Pipeline) -> None:
        """The model of the steps that follow."""
        self._model, self._model_file = model, self._store("models", model.content, ".onnx")

    def add_templates(self, name: str, templates: Sequence[bytes]) -> None:
        """A set that the desktop enrolled. `name` must be fit for a file."""
        rows = [unwrap(template, self._model.manifest) for template in templates]
        self._templates[name], content = rows, b"".join(rows)
        self._digest.update(content)
        write_atomically(self._folder / "templates" / f"{name}.bin", content)

    def run(self, inputs: Mapping[str, Any], templates: str | None = None, enroll_into: str | None = None) -> Arrays:
        """`inputs` are a model file's. `templates` and `enroll_into` name sets of templates."""
        feed, size = dict(inputs), self._model.manifest.template_bytes
        if templates:
            feed["templates"] = np.frombuffer(b"".join(self._templates[templates]), np.uint8).reshape(-1, size)
        started = time.perf_counter()
        outputs = self._model.engine.run(feed)
        latency_ms = round(1000 * (time.perf_counter() - started), 3)
        if enroll_into:
            if enroll_into not in self._templates:  # an earlier pack may have left a set of that name
                self.add_templates(enroll_into, [])
            self._templates[enroll_into].append(outputs["template"].tobytes() or bytes(size))

        step = len(self._steps)
        pixels, offsets = _one_buffer([feed[f"plane{index}"] for index in range(3)])
        numbers = [*feed["layout"][:9], *(feed["layout"][9:] + offsets)], feed["settings"], feed["timestamp_ms"]
        files = self._model_file, self._store("frames", pixels, ".bin")
        rest = int(feed["state"].size > 0), _listed(feed["given_points"]), templates or _NONE, enroll_into or _NONE
        self._steps.append((step, *files, *map(_listed, numbers), *rest))
        values = {name: outputs[name].item() for name in StepResult._fields[1:7]}
        values |= {"similarities": tuple(outputs["similarities"].tolist()), "template_bytes": outputs["template"].size}
        self.results.append(StepResult(step=step, latency_ms=latency_ms, **values))
        return outputs

    def finish(self, kind: str, plan: Plan[Any, Any] | None) -> None:
        """`kind` names the reporter in `evaluation.device` that makes a report from the `plan`."""
        fields = dataclasses.asdict(plan) | {"reasons": self._model.manifest.codes["reasons"]} if plan else {}
        steps = _lines([_STEP_COLUMNS.split(), *self._steps])
        self._digest.update((steps + json.dumps(fields)).encode())
        identity = self._digest.hexdigest()[:16]
        about = {"format": PACK_FORMAT, "identity": identity, "steps": len(self._steps), "kind": kind}
        rows = ([_listed(cell) if isinstance(cell, tuple) else cell for cell in result] for result in self.results)
        results = _lines([("facepad-results", PACK_FORMAT, identity, "the desktop"), StepResult._fields, *rows])
        write_atomically(self._folder / "desktop.tsv", results.replace("nan", "NaN").replace("inf", "Infinity"))
        write_atomically(self._folder / "plan.json", json.dumps(about | {"plan": fields}))
        opening = _lines([("facepad-pack", PACK_FORMAT, identity, len(self._steps))])
        write_atomically(self._folder / "steps.tsv", opening + steps)

    def _store(self, folder: str, content: bytes, suffix: str) -> str:
        """Files are named by their content, so that folds share frames."""
        name = f"{folder}/{hashlib.sha256(content).hexdigest()[:24]}{suffix}"
        if not (self._folder / name).exists():
            write_atomically(self._folder / name, content)
        return name


def read_plan(folder: PathLike) -> dict[str, Any]:
    """With `identity`, `steps`, `kind`, `plan`, and how many `reasons` the models have."""
    try:
        about = json.loads((Path(folder) / "plan.json").read_bytes())
        _require_format(about["format"], f"The pack {folder}")
        reasons = len(dict(about["plan"]).get("reasons", Reason))
        return {key: about[key] for key in ("identity", "steps", "kind", "plan")} | {"reasons": reasons}
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder} is not a finished pack; write one with `facepad evaluate ... --pack`.") from error


def read_results(path: PathLike, identity: str, count: int, reasons: int = len(Reason)) -> Results:
    """The results of the pack that has this `identity`, `count` steps, and so many reason codes."""
    steps: list[StepResult] = []
    number = 1
    try:
        with Path(path).open(encoding="utf-8-sig", errors="replace") as file:
            mark, version, theirs, device = file.readline(10_000).rstrip("\n").split("\t", 3)
            if mark != "facepad-results":
                raise ValueError(mark)
            _require_format(int(version), str(path))
            if theirs != identity:
                raise InputError(f"{path} holds the results of another pack; run this pack on the device.")
            for number, line in enumerate(file, 2):
                if number > 2 and line.strip():
                    steps.append(_parse(line, len(steps), reasons))
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, IndexError) as error:
        raise InputError(f"{path}, line {number}: this is not what a device writes; copy the file again.") from error
    if len(steps) != count:
        raise InputError(f"{path} has {len(steps)} steps and the pack has {count}; run the pack to its end.")
    return Results(device, steps)


def _parse(line: str, step: int, reasons: int) -> StepResult:
    values: dict[str, Any] = dict(zip(StepResult._fields, line.strip().split("\t"), strict=True))
    listed = values.pop("similarities")
    values = {name: (float if name in ("score", "latency_ms") else int)(cell) for name, cell in values.items()}
    result = StepResult(similarities=() if listed == _NONE else tuple(map(float, listed.split(","))), **values)
    if result.step != step or result.verdict not in range(len(Verdict)) or result.reason not in range(reasons):
        raise ValueError(line)
    return result


def _require_format(version: int, what: str) -> None:
    if version > PACK_FORMAT:
        raise InputError(f"{what} has format {version}, and this facepad reads up to {PACK_FORMAT}; upgrade facepad.")


def _one_buffer(planes: Sequence[Bytes]) -> tuple[bytes, list[int]]:
    """The planes one after another, and where each starts. Interleaved ones share their bytes, and are stored once."""
    parts: list[tuple[Bytes, int]] = []
    offsets, size = [0] * len(planes), 0
    for index in sorted(range(len(planes)), key=lambda index: -planes[index].size):
        start, end = byte_bounds(planes[index])
        inside = [(part, at) for part, at in parts if byte_bounds(part)[0] <= start and end <= byte_bounds(part)[1]]
        if not inside:
            parts += (inside := [(planes[index], size)])
            size += planes[index].size
        part, at = inside[0]
        offsets[index] = at + start - byte_bounds(part)[0]
    return b"".join(part.data for part, _ in parts), offsets


def _listed(numbers: ArrayLike) -> str:
    return ",".join(str(number).removesuffix(".0") for number in np.ravel(numbers).tolist()) or _NONE


def _lines(rows: Iterable[Sequence[object]]) -> str:
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)
