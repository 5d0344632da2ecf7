"""Joins stages into one model file."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from facepad._graph.model_file import THRESHOLDS, serialize
from facepad._graph.ops.compose import argument, branch, to_model
from facepad._graph.ops.inputs import Inputs
from facepad._graph.ops.tidy import tidy
from facepad._graph.session import recording, settings
from facepad._graph.session.outcome import Outcome
from facepad._graph.session.session import SessionGraph
from facepad._graph.stages.interfaces import NumpyFeature
from facepad._graph.stages.loaded import Stages, describe, identity
from facepad._graph.stages.recipe import Recipe, StageSpec, Thresholds
from facepad._graph.stages.registry import Registry
from facepad._graph.vision.judge import judge
from facepad._graph.vision.locate import locate
from facepad._graph.vision.reasons import verdict_of
from facepad._runtime.manifest import Manifest, code_names
from facepad._runtime.pipeline import Pipeline
from facepad.files import PathLike


def build(
    recipe: Recipe | PathLike | None = None,
    *,
    detector: StageSpec | None = None,
    features: Sequence[StageSpec] | None = None,
    matcher: StageSpec | None = None,
    gates: Sequence[StageSpec] | None = None,
    steps: Sequence[StageSpec] | None = None,
    registry: Registry | None = None,
) -> Pipeline:
    """Make a model from stages that need no training. A stage is written `name` or `name:option=value`.

    Args:
        recipe: A recipe's name, such as `default` or `small`, a TOML file, or a `Recipe`.
        detector: In place of the recipe's.
        features: In place of the recipe's. Each needs its own score, and several are fused.
        matcher: In place of the recipe's, or `none`.
        gates: Quality gates to run after the built-in ones.
        steps: Session steps to run after the built-in ones.
        registry: Where the stages are found; by default, among the installed plugins.

    Returns:
        The model, which `Pipeline.save` writes.
    """
    registry = registry or Registry()
    chosen = registry.recipe(recipe).changed(detector, features, matcher=matcher, gates=gates, steps=steps)
    stages = Stages.create(chosen, registry)
    require_exportable(stages)
    return Pipeline(join(stages))


def require_exportable(stages: Stages) -> None:
    """Refuses a feature in NumPy by name, before any file is read."""
    for loaded in stages.features:
        if isinstance(loaded.stage, NumpyFeature):
            describe(loaded, argument(np.float32, 1))


@contextmanager
def _without_collections() -> Iterator[None]:
    """A graph is many small objects that all stay alive, so looking for garbage would add a quarter to the time."""
    thresholds = gc.get_threshold()
    gc.set_threshold(0)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


@_without_collections()
def join(stages: Stages, thresholds: Thresholds | None = None, training: dict[str, Any] | None = None) -> bytes:
    """The model file's bytes. Trained stages come with their `thresholds`, and a record of the `training`."""
    manifest = _manifest(stages, thresholds or stages.own_thresholds(), training)
    inputs, limits = Inputs.declare(), argument(np.float32, 3)
    in_session, session = settings.ask_for_session(inputs), SessionGraph(stages, inputs, limits)

    take = session.take()
    frame, frame_is_valid = take.open_frame(inputs)
    glanced = branch(in_session, session.glance(take, frame, frame_is_valid))
    steps = in_session & ~glanced.is_skipped
    resumed = branch(steps, session.resume(take, glanced, frame, frame_is_valid))
    is_readable = frame_is_valid & ~(resumed.is_over | glanced.is_skipped)
    located = locate(stages.detector, frame, is_readable, inputs.given_points, resumed.following.track)
    judgement = judge(stages, inputs, frame, frame_is_valid, located, resumed.score_plan, limits)
    advanced = session.advance(take, resumed, frame, located, judgement)
    outcome = branch(steps, session.conclude(take, advanced), Outcome.of_still(judgement))
    face = recording.in_camera_pixels(located.face, inputs, take)

    outputs = {
        "verdict": verdict_of(outcome.reason),
        "reason": outcome.reason,
        "score": judgement.score.value,
        "face_found": located.found.astype(np.int32),
        "box": face.box,
        "points": face.points,
        "confidence": face.confidence,
        "landmarks": face.landmarks,
        "quality": judgement.quality,
        "final": outcome.is_final.astype(np.int32),
        "finish_reason": outcome.finish_reason,
        "cause": outcome.cause,
        "step": outcome.status.step.astype(np.int32),
        "step_count": outcome.status.step_count.astype(np.int32),
        "time_left_ms": outcome.status.time_left_ms,
        "is_best_frame": advanced.handed.is_best_frame.astype(np.int32),
        "progress": outcome.progress,
        "best_timestamp_ms": outcome.best_timestamp_ms,
        "similarities": judgement.matching.similarities,
        "matched": judgement.matched.astype(np.int32),
        "template": advanced.handed.template,
        "keeps_template": advanced.handed.keeps_template.astype(np.int32),
        "evidence": advanced.handed.recorded.evidence,
        "restarts_evidence": advanced.handed.recorded.restarts_evidence.astype(np.int32),
    }
    outputs = session.answer(glanced, steps, outcome, outputs)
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
    records, guidance = [loaded.record() for loaded in stages.all()], stages.guidance()
    return Manifest(records, thresholds._asdict(), matcher, training, codes=code_names(guidance), guidance=guidance)
