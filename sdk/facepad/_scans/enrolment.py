"""From a scan to a template."""

from pathlib import Path

import numpy as np

from facepad._graph.ops.tensor import stack
from facepad._graph.stages.embedding import EmbeddingMatcher, embedding_in, template_of
from facepad._graph.stages.installed import installed_stage
from facepad._graph.vision.probe import compile_function
from facepad._runtime.pipeline import Pipeline
from facepad._runtime.templates import matcher_of, unwrap
from facepad._scans.posing import PosedScan, pose_scan
from facepad._scans.views import rendered_views
from facepad.errors import InputError, PluginError
from facepad.files import PathLike


def enroll_scan(
    pipeline: Pipeline, path: Path, landmarks: PathLike | None = None, texture: PathLike | None = None
) -> tuple[PosedScan, bytes]:
    """The scan, and its raw template."""
    matcher = installed_stage(pipeline.manifest, "matcher").stage
    scan = pose_scan(pipeline, path, landmarks, texture)
    try:
        template = matcher.enroll_scan(scan) or _from_pictures(pipeline, scan, isinstance(matcher, EmbeddingMatcher))
    except InputError as error:
        raise InputError(f"Cannot enrol {path}: {error}") from error
    if len(template) != pipeline.manifest.template_bytes:
        raise PluginError(f"The matcher must make a template of {pipeline.manifest.template_bytes} bytes of a scan.")
    return scan, template


def _from_pictures(pipeline: Pipeline, scan: PosedScan, can_average: bool) -> bytes:
    front = pipeline.check(scan.front, points=scan.points, enroll=True, ignore_quality=True).template
    if front is None:
        raise InputError("its front shows no single face.")
    templates, threshold = [front], matcher_of(pipeline.manifest)["threshold"]
    for frame, eyes in rendered_views(scan) if can_average else ():
        view = pipeline.check(frame, points=eyes, templates=[front], enroll=True, ignore_quality=True)
        if view.template and view.similarities[0] > threshold:  # a view into a hole of the scan is left out
            templates.append(view.template)
    rows = np.array([np.frombuffer(unwrap(template, pipeline.manifest), np.uint8) for template in templates])
    if len(rows) == 1:
        return rows.tobytes()
    mean = compile_function(lambda rows: template_of(stack([embedding_in(row) for row in rows]).sum(0)), rows)
    return mean(rows).tobytes()
