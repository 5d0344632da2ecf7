"""From photos, videos and scans to templates."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from facepad._frames.frame import Frame
from facepad._frames.media import as_media
from facepad._frames.videos import is_video
from facepad._runtime.pipeline import Pipeline, Source, named_frame
from facepad._runtime.templates import matcher_of, wrap
from facepad._scans import is_scan
from facepad._scans.landmarks import read_face_points
from facepad.errors import InputError
from facepad.files import PathLike


class Capture(NamedTuple):
    """A photo, or the picture of a scan's front, and the template made from it."""

    label: str
    frame: Frame
    points: Any
    template: bytes


def capture(
    pipeline: Pipeline,
    source: Source,
    landmarks: PathLike | None = None,
    texture: PathLike | None = None,
    *,
    ignore_quality: bool = False,
) -> Capture:
    if isinstance(source, str | os.PathLike) and is_scan(label := str(source)):
        from facepad._scans.enrolment import enroll_scan

        scan, template = enroll_scan(pipeline, Path(label), landmarks, texture)
        return Capture(label, scan.front, scan.points, wrap(template, pipeline.manifest))
    photo = source if isinstance(source, Frame) else as_media(source, "the photo")
    if not isinstance(photo, Frame) and is_video(photo):
        raise InputError(f"{photo} is a video; enrol from photos or a scan.")
    (frame, label), points = named_frame(photo, "the frame"), read_face_points(landmarks, 2) if landmarks else None
    template, _ = pipeline._enrolled(frame, label, points=points, ignore_quality=ignore_quality)
    return Capture(label, frame, points, template)


def require_one_person(pipeline: Pipeline, captures: Sequence[Capture], name: str, enrolled: Sequence[bytes]) -> None:
    """Each capture must be linked by matches to the templates that are `enrolled`, or with none, to the first."""
    linked, waiting = (list(enrolled), list(captures)) if enrolled else ([captures[0].template], list(captures[1:]))
    threshold = matcher_of(pipeline.manifest)["threshold"]
    while linked and waiting:
        results = [pipeline.check(other.frame, points=other.points, templates=linked, enroll=True) for other in waiting]
        matches = [any(similarity > threshold for similarity in result.similarities) for result in results]
        linked = [other.template for other, matched in zip(waiting, matches, strict=True) if matched]
        waiting = [other for other, matched in zip(waiting, matches, strict=True) if not matched]
    if waiting:
        first = f"the face enrolled as {name!r}" if enrolled else captures[0].label
        raise InputError(
            f"{waiting[0].label} does not seem to show the same person as {first}, so nothing was enrolled; leave it "
            "out, or add --force if it does."
        )
