"""What a check gives back."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from facepad._runtime.engine import Arrays
from facepad._runtime.manifest import Manifest
from facepad._runtime.templates import wrap
from facepad.codes import Reason, Verdict


@dataclass(frozen=True)
class DetectedFace:
    """In pixels of the upright, unmirrored picture at its full size."""

    box: tuple[float, ...]
    """x, y, width, height."""
    points: tuple[tuple[float, ...], ...]
    """The eye on the picture's left, the other eye, the nose tip, and the mouth's corners in the eyes' order."""
    confidence: float
    """The detector's, in 0..1."""
    landmarks: NDArray[np.float32] = field(repr=False, compare=False)
    """(L, 3); empty if the detector has no dense landmarks."""


@dataclass(frozen=True)
class Result:
    """What a check, or a frame of a session, gives back. Accept only when `verdict == "live"`."""

    verdict: Verdict
    """`live`, `attack` or `undecided`."""
    reason: Reason
    """Why or, while a session goes on, what the user should do."""
    score: float | None
    """This frame's score in 0..1, higher for live. None when no face was found."""
    face: DetectedFace | None
    """The face that was judged."""
    final: bool = True
    """False while a session wants more frames."""
    progress: float = 1.0
    """0 to 1, for a progress ring."""
    best_timestamp_ms: float | None = None
    """In a session, the time of the best frame so far."""
    similarities: tuple[float, ...] = ()
    """One for each template that was given, when there was a face to compare."""
    template: bytes | None = field(default=None, repr=False)
    """The face's template, when one was asked for, in the form that every host reads. A session gives it when live."""
    guidance: str = field(default="", repr=False)
    """The reason as a short English text for the user."""
    cause: Reason | None = None
    """Behind a final `undecided`: the advice that held it back most, `wrong_action`, `late_action`, or the reason."""
    cause_guidance: str = field(default="", repr=False)
    """The cause as a short English text that says what to do."""
    step: int = 0
    """In a challenge, the number of the action that is asked for, from 1. Otherwise 0."""
    step_count: int = 0
    """How many actions the challenge has."""
    time_left_ms: float | None = None
    """In a session, the time that is left for the action that is asked for, or with none, for the session."""

    def __bool__(self) -> bool:
        raise TypeError("A result is neither true nor false; test result.verdict == 'live'.")

    @classmethod
    def from_outputs(cls, outputs: Arrays, manifest: Manifest, scale: float) -> "Result":
        """Make a result from the `outputs` of a model with this `manifest`, multiplying coordinates by `scale`."""
        face = None
        if outputs["face_found"]:
            face = DetectedFace(
                box=tuple((outputs["box"] * scale).tolist()),
                points=tuple(map(tuple, (outputs["points"] * scale).tolist())),
                confidence=float(outputs["confidence"]),
                landmarks=outputs["landmarks"] * np.float32(scale),
            )
        reason = manifest.codes["reasons"][outputs["reason"]]
        result = cls(
            verdict=Verdict(manifest.codes["verdicts"][outputs["verdict"]]),
            reason=Reason.named(reason),
            guidance=manifest.guidance[reason],
            score=_number(outputs["score"]),
            face=face,
            final=bool(outputs["final"]),
            progress=float(outputs["progress"]),
            best_timestamp_ms=_number(outputs["best_timestamp_ms"]),
            similarities=tuple(outputs["similarities"].tolist()),
            template=wrap(outputs["template"].tobytes(), manifest) if outputs["template"].size else None,
            step=int(outputs["step"]),
            step_count=int(outputs["step_count"]),
            time_left_ms=_number(outputs["time_left_ms"]),
        )
        if result.final and result.verdict is Verdict.UNDECIDED:
            return undecided(result, manifest, reason, manifest.codes["reasons"][outputs["cause"]])
        return result

    def to_dict(self) -> dict[str, Any]:
        """Return the fields of `facepad check --json`, as plain Python values."""
        face = self.face and {
            "box": np.round(self.face.box, 1).tolist(),
            "points": np.round(self.face.points, 1).tolist(),
            "confidence": round(self.face.confidence, 4),
        }
        return {"verdict": self.verdict, "reason": self.reason, "cause": self.cause, "score": self.score, "face": face}


def undecided(last: Result, manifest: Manifest, reason: str, cause: str) -> Result:
    """The `last` result, as the final one."""
    return replace(
        last,
        final=True,
        reason=Reason.named(reason),
        guidance=manifest.guidance[reason],
        cause=Reason.named(cause),
        cause_guidance=manifest.guidance[cause],
    )


def _number(value: NDArray[Any]) -> float | None:
    return None if math.isnan(value) else float(value)
