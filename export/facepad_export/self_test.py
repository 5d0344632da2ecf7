"""Frames with the desktop's answers, which a host replays to prove that it agrees. docs/export.md has the format."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from facepad import Frame, Pipeline, Result
from facepad.frames.frame import Bytes
from facepad.runtime import inputs
from facepad.runtime.engine import Arrays
from facepad_export.buffers import Buffer, camera_buffer
from facepad_export.tables import table

TABLE, DATA = "self-test.tsv", "self-test.bin"
_COLUMNS = [
    "case",
    "frame",
    "layout",
    "settings",
    "timestamp_ms",
    "template",
    "verdict",
    "reason",
    "final",
    "score",
    "similarities",
]
_BLANK = Frame.from_gray(np.zeros((1, 1), np.uint8))


@dataclass(frozen=True)
class Case:
    """A still, or the frames of a session."""

    name: str
    frames: Sequence[Buffer]
    settings: dict[str, float] = field(default_factory=dict)
    verifies: bool = False
    """Match with the template that an earlier case enrolled."""
    frame_ms: float = 100


def self_test_files(pipeline: Pipeline, cases: Iterable[Case]) -> dict[str, bytes]:
    """A case that verifies is written twice: with the desktop's template, and with the host's own."""
    data, rows = bytearray(), []
    spans: dict[bytes, str] = {}

    def span(content: bytes) -> str:
        if content not in spans:
            spans[content] = f"{len(data)},{len(content)}"
            data.extend(content)
        return spans[content]

    template = None
    for case in cases:
        if case.verifies and template is None:
            continue
        steps = list(_run(pipeline, case, template if case.verifies else None))
        variants = {case.name: "-"}
        if case.verifies and template:
            variants = {f"{case.name}, desktop's template": span(template), f"{case.name}, own template": "own"}
        for name, source in variants.items():
            for frame, feed, result in steps:
                given = span(frame.data), _listed(frame.layout), _listed(feed["settings"]), feed["timestamp_ms"][0]
                rows.append((name, *given, source, *_expected(result)))
        if "session" not in case.settings:
            template = steps[0][2].template or template
    return {TABLE: table("self-test", _COLUMNS, rows), DATA: bytes(data)}


def _run(pipeline: Pipeline, case: Case, template: bytes | None) -> Iterable[tuple[Buffer, Arrays, Result]]:
    kept = inputs.frame_inputs(_BLANK) | {
        "settings": inputs.settings(**case.settings),
        "templates": inputs.template_rows([template] if template else None, pipeline.manifest.template_bytes),
    }
    for index, frame in enumerate(case.frames):
        planes = dict.fromkeys(("plane0", "plane1", "plane2"), np.frombuffer(frame.data, np.uint8))
        # Like a phone's clock, it starts far above the range of float32.
        timestamp_ms = np.array([5e9 + index * case.frame_ms])
        feed = kept | planes | {"layout": np.array(frame.layout, np.int32), "timestamp_ms": timestamp_ms}
        outputs = pipeline.engine.run(feed)
        kept["state"] = outputs["next_state"]
        result = Result.from_outputs(outputs, 1)
        yield frame, feed, result
        if result.final:
            return


def _expected(result: Result) -> tuple[object, ...]:
    score = "NaN" if result.score is None else result.score
    return result.verdict, result.reason, int(result.final), score, _listed(result.similarities)


def _listed(numbers: Iterable[object]) -> str:
    return ",".join(map(str, numbers)) or "-"


def standard_cases(can_match: bool) -> list[Case]:
    """They prove agreement, whatever the verdicts are."""
    face = _portrait()
    front, shifted = camera_buffer(face, "camera2", 270), camera_buffer(face[8:, 4:], "camera2", 270)
    return [
        Case("camera2 at 270", [front], {"enroll": can_match}),
        Case("planar at 90", [camera_buffer(face, "camera2-planar", 90)]),
        Case("limited range at 180", [camera_buffer(face, "ios-nv12", 180)]),
        Case("mirrored rgba", [camera_buffer(face, "rgba", mirrored=True)]),
        Case("no face", [camera_buffer(face[:32, :32], "nv21")]),
        Case("session", [front] * 12, {"session": 1}, frame_ms=200),
        Case("challenge", [front] * 8, {"session": 1, "challenge_count": 2, "challenge_seed": 7}, frame_ms=200),
        Case("verify", [shifted], verifies=True),
    ]


def _portrait() -> Bytes:
    """The public-domain portrait of Grace Hopper that comes with Matplotlib."""
    from matplotlib.cbook import get_sample_data
    from PIL import Image

    with Image.open(get_sample_data("grace_hopper.jpg", asfileobj=False)) as picture:
        return np.asarray(picture.convert("RGB").resize((308, 360)))[:320]
