"""From a scan to a template."""

from pathlib import Path

from facepad._graph.stages.installed import installed_stage
from facepad._runtime.pipeline import Pipeline
from facepad._scans.posing import PosedScan, pose_scan
from facepad.errors import InputError, PluginError
from facepad.files import PathLike


def enroll_scan(
    pipeline: Pipeline, path: Path, landmarks: PathLike | None = None, texture: PathLike | None = None
) -> tuple[PosedScan, bytes]:
    matcher = installed_stage(pipeline.manifest, "matcher").stage
    scan = pose_scan(pipeline, path, landmarks, texture)
    try:
        template = matcher.enroll_scan(scan) or pipeline.check(scan.front, points=scan.points, enroll=True).template
    except InputError as error:
        raise InputError(f"Cannot enrol {path}: {error}") from error
    if template is None or len(template) != pipeline.manifest.template_bytes:
        raise PluginError(f"The matcher must make a template of {pipeline.manifest.template_bytes} bytes of a scan.")
    return scan, template
