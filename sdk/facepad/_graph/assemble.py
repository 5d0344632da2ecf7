"""Joins stages into one model file."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from facepad._graph.model_file import THRESHOLDS, serialize
from facepad._graph.ops.compose import argument, branch, to_model
from facepad._graph.ops.inputs import Inputs
from facepad._graph.ops.tidy import tidy
from facepad._graph.session import session, settings
from facepad._graph.stages.interfaces import NumpyFeature, Thresholds
from facepad._graph.stages.loaded import Stages, describe, identity
from facepad._graph.stages.recipe import Recipe, Written
from facepad._graph.stages.registry import Registry
from facepad._graph.vision.judge import judge
from facepad._graph.vision.locate import locate
from facepad._graph.vision.reasons import verdict_of
from facepad._runtime.manifest import Manifest
from facepad._runtime.pipeline import Pipeline
from facepad.files import PathLike


def build(
    recipe: Recipe | PathLike | None = None,
    *,
    detector: Written | None = None,
    features: Sequence[Written] | None = None,
    matcher: Written | None = None,
    registry: Registry | None = None,
) -> Pipeline:
    """A model from stages that need no training: those of `recipe`, except the ones that are given."""
    registry = registry or Registry()
    chosen = registry.recipe(recipe).changed(detector, features, matcher=matcher)
    stages = Stages.create(chosen, registry)
    require_exportable(stages)
    return Pipeline(join(stages))


def require_exportable(stages: Stages) -> None:
    """Refuses a feature in NumPy by name, before any file is read."""
    for named in stages.features:
        if isinstance(named.stage, NumpyFeature):
            describe(named, argument(np.float32, 1))


def join(stages: Stages, thresholds: Thresholds | None = None, training: dict[str, Any] | None = None) -> bytes:
    """The model file's bytes. Trained stages come with their `thresholds`, and a record of the `training`."""
    manifest = _manifest(stages, thresholds or stages.own_thresholds(), training)
    inputs, limits = Inputs.declare(), argument(np.float32, 3)
    in_session = settings.ask_for_session(inputs)

    frame, frame_is_sound = inputs.open_frame()
    before = branch(in_session, session.resume(stages.detector.stage, inputs, frame, frame_is_sound))
    located = locate(stages.detector, frame, frame_is_sound & ~before.is_over, inputs.given_points, before.track)
    judgement = judge(stages, inputs, frame, frame_is_sound, located, before.track, limits)
    advanced = session.advance(stages.detector.stage, inputs, before, frame, located, judgement, limits)
    outcome = branch(in_session, advanced, session.Outcome.of_still(judgement))

    outputs = {
        "verdict": verdict_of(outcome.reason),
        "reason": outcome.reason,
        "score": judgement.score,
        "face_found": located.found.astype(np.int32),
        "box": located.face.box,
        "points": located.face.points,
        "confidence": located.face.confidence,
        "landmarks": located.face.landmarks,
        "quality": judgement.quality,
        "final": outcome.is_final.astype(np.int32),
        "progress": outcome.progress,
        "best_timestamp_ms": outcome.best_timestamp_ms,
        "next_state": outcome.next_state,
        "similarities": judgement.matching.similarities,
        "matched": judgement.matched.astype(np.int32),
        "template": judgement.matching.template,
    }
    return serialize(tidy(to_model(inputs._asdict() | {THRESHOLDS: limits}, outputs)), manifest)


def _manifest(stages: Stages, thresholds: Thresholds, training: dict[str, Any] | None) -> Manifest:
    matcher = (
        None
        if stages.matcher is None
        else {
            "id": f"{stages.matcher.name}-{identity(stages.detector, stages.matcher)}",
            "template_bytes": stages.matcher.stage.template_bytes,
            "shortlist_bytes": stages.matcher.stage.shortlist_bytes,
            "stranger_similarity": stages.matcher.stage.stranger_similarity,
            "threshold": stages.matcher.stage.threshold,
            "method": "The matcher's own.",
        }
    )
    return Manifest([named.record() for named in stages.all()], thresholds._asdict(), matcher, training)
