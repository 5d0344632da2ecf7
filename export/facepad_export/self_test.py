"""Frames with the desktop's answers, which a host replays to prove that it agrees. docs/export.md has the format."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from facepad import Pipeline, Result, Session, porting
from facepad.porting import Buffer, Bytes, camera_buffer, selfie
from facepad_export.tables import Spans, table

TABLE, DATA = "self-test.tsv", "self-test.bin"
_GIVEN = "case", "frame", "layout", "settings", "timestamp_ms", "template"
_EXPECTED = "verdict", "reason", "final", "score", "similarities", "box"
_START_MS = 5e9
"""Like a phone's clock, it is far above the range in which float32 is exact."""


@dataclass(frozen=True)
class Case:
    """A still, or the frames of a session."""

    name: str
    frames: Sequence[Buffer]
    settings: dict[str, float] = field(default_factory=dict)
    verifies: bool = False
    """Match with the latest template that a case enrolled. Without one, the case is left out."""
    frame_ms: float = 200


def self_test_files(pipeline: Pipeline, cases: Iterable[Case]) -> dict[str, bytes]:
    """A case that verifies is written twice: with the desktop's template, and with the host's own."""
    spans, rows, template = Spans(), [], None
    for case in cases:
        variants = {case.name: "-"}
        if case.verifies:
            if template is None:
                continue
            row = porting.template_rows([template], pipeline.manifest).tobytes()
            variants = {f"{case.name}, desktop's template": spans.add(row), f"{case.name}, own template": "own"}
        steps = list(_run(pipeline, case, [template] if case.verifies and template else None))
        settings = _listed(f"{value:.17g}" for value in porting.settings(**case.settings))
        for name, source in variants.items():
            for frame, timestamp_ms, result in steps:
                given = name, spans.add(frame.data), _listed(frame.layout), settings, timestamp_ms, source
                rows.append((*given, *_expected(result)))
        template = steps[-1][2].template or template
    return {TABLE: table("self-test", _GIVEN + _EXPECTED, rows), DATA: bytes(spans.data)}


def _run(pipeline: Pipeline, case: Case, templates: list[bytes] | None) -> Iterator[tuple[Buffer, float, Result]]:
    if not case.settings.get("session"):
        [frame], enroll = case.frames, bool(case.settings.get("enroll"))
        yield frame, 0, pipeline.check(frame.to_frame(), templates=templates, enroll=enroll)
        return
    rows = porting.template_rows(templates, pipeline.manifest)
    session = Session(pipeline.engine, pipeline.manifest, porting.settings(**case.settings), rows)
    for index, frame in enumerate(case.frames):
        if not session.result.final:
            timestamp_ms = _START_MS + index * case.frame_ms
            yield frame, timestamp_ms, session.update(frame.to_frame(), timestamp_ms)


def _expected(result: Result) -> tuple[object, ...]:
    score, box = [] if result.score is None else [result.score], result.face.box if result.face else []
    return result.verdict, result.reason, int(result.final), *map(_listed, (score, result.similarities, box))


def _listed(numbers: Iterable[object]) -> str:
    return ",".join(map(str, numbers)) or "-"


def standard_cases(can_match: bool) -> list[Case]:
    """They prove agreement, whatever the verdicts are."""
    face = portrait()
    front, shifted = camera_buffer(face, "camera2", 270), camera_buffer(face[8:, 4:], "camera2", 270)
    return [
        Case("camera2 at 270", [front], {"enroll": can_match}),
        Case("planar at 90", [camera_buffer(face, "camera2-planar", 90)]),
        Case("limited range at 180", [camera_buffer(face, "ios-nv12", 180)]),
        Case("mirrored rgba", [camera_buffer(face, "rgba", mirrored=True)]),
        Case("no face", [camera_buffer(face[:32, :32], "nv21")]),
        Case("verify", [shifted], verifies=True),
        Case("session", [front] * 12, {"session": 1}),
        Case("challenge", [front] * 8, {"session": 1, "challenge_count": 2, "challenge_seed": 7}),
    ]


def portrait() -> Bytes:
    return selfie(308, 320)
