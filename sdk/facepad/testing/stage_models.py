"""Each kind of stage in a small model of its own, which has a model file's inputs."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike

from facepad._frames.frame import Frame
from facepad._frames.samples import portrait
from facepad._graph.ops.compose import isolated, to_model
from facepad._graph.ops.inputs import Inputs
from facepad._graph.ops.sampler import Region, Sampler
from facepad._graph.ops.tensor import Tensor, as_tensor, concat, const, stack
from facepad._graph.session.state import flatten
from facepad._graph.session.steps import PluginStep, initial_states
from facepad._graph.stages.faces import Face
from facepad._graph.stages.findings import Observation
from facepad._graph.stages.interfaces import (
    Classifier,
    Detector,
    Feature,
    Matcher,
    NumpyFeature,
    QualityGate,
    SessionStep,
)
from facepad._graph.stages.loaded import LoadedStage, Stages, describe
from facepad._graph.vision.locate import locate
from facepad._graph.vision.probe import compile_function, face_probe
from facepad._graph.vision.quality import check_gate
from facepad._runtime.engine import Arrays, Engine
from facepad._runtime.inputs import frame_inputs
from facepad._training.fitting import fit_stage, stand_in_samples
from facepad.errors import PluginError

_LIVE_FRAME = {
    "is_usable": True,
    "score": 0.9,
    "looks_live": True,
    "looks_like_attack": False,
    "is_mismatch": False,
    "similarity": 1.0,
    "eyes_are_shut": False,
    "has_second_look": False,
}
_PORTRAIT_NOSE = np.array([267, 240])


@dataclass
class StageModel:
    content: bytes
    find_fault: Callable[[Arrays], str | None]
    """Given the outputs on the portrait, what makes no sense in them."""
    reference: Callable[[Arrays], tuple[ArrayLike, ArrayLike] | None] = lambda outputs: None
    """Given the same, what the graph and what Python compute, if there is a Python version."""
    in_python: Callable[[Arrays], Arrays] = field(default=lambda outputs: {})
    """Further outputs, for a stage that is not a graph."""


def detector_model(loaded: LoadedStage[Detector], _: LoadedStage[Detector]) -> StageModel:
    inputs = Inputs.declare()
    frame, is_valid = inputs.open_frame()
    located = locate(loaded, frame, is_valid, inputs.given_points)
    # `locate` would hide a NaN among these. Their own label keeps them out of the stage's time.
    found = isolated("detections", loaded.stage.detect, frame)
    outputs = located.face._asdict() | {
        f"detected {name}": part for name, part in zip(found._fields, found, strict=True)
    }

    def find_fault(outputs: Arrays) -> str | None:
        corner, size = outputs["box"].reshape(2, 2)
        if outputs["confidence"] < 0.5 or not ((corner < _PORTRAIT_NOSE) & (corner + size > _PORTRAIT_NOSE)).all():
            return "it does not find the face in facepad.testing.portrait(); give x, y, width and height in pixels"
        if outputs["points"][0, 0] >= outputs["points"][1, 0]:
            return "its eyes are swapped; put the one on the picture's left first"
        return _outside_unit_range("confidences", outputs["detected confidences"])

    return StageModel(to_model(inputs._asdict(), outputs).SerializeToString(), find_fault)


def feature_model(loaded: LoadedStage[Feature], detector: LoadedStage[Detector]) -> StageModel:
    stage = loaded.stage

    def crop(frame: Sampler, face: Face) -> dict[str, Tensor]:
        return {"crop": loaded.build(stage.crop, frame, face)}

    def compute(frame: Sampler, face: Face) -> dict[str, Tensor]:
        outputs = crop(frame, face)
        outputs["vector"] = describe(loaded, outputs["crop"])
        if stage.thresholds:
            outputs["score"] = loaded.expect("a score", loaded.build(stage.own_score, outputs["vector"]), ())
        return outputs

    def in_python(outputs: Arrays) -> Arrays:
        return {"vector": np.asarray(stage.reference(outputs["crop"]), np.float32)}

    def reference(outputs: Arrays) -> tuple[ArrayLike, ArrayLike] | None:
        expected = stage.reference(outputs["crop"])
        return None if expected is None else (outputs["vector"], expected)

    def find_fault(outputs: Arrays) -> str | None:
        if outputs["vector"].ndim != 1 or not outputs["vector"].size:
            return f"its vector has the shape {outputs['vector'].shape}; make it (D,) with reshape(-1)"
        return _outside_unit_range("score", outputs.get("score", 0))

    if stage.learns:
        cropper, live = Engine(face_probe(detector, crop)), [np.roll(portrait(), shift, 1) for shift in range(8)]
        attacks = [np.asarray(cv2.GaussianBlur(rgb, (0, 0), 2.5) // 2 + 60, np.uint8) for rgb in live]
        crops = np.stack([cropper.run(frame_inputs(Frame.from_rgb(rgb)))["crop"] for rgb in (*live, *attacks)])
        fit_stage(loaded, crops, stand_in_samples(np.arange(len(crops)) < len(live)), 0)
    if isinstance(stage, NumpyFeature):
        return StageModel(face_probe(detector, crop), find_fault, in_python=in_python)
    return StageModel(face_probe(detector, compute), find_fault, reference)


def classifier_model(loaded: LoadedStage[Classifier], detector: LoadedStage[Detector]) -> StageModel:
    """It is fitted on two simulated clouds of vectors, and then given a thumbnail of the face."""
    is_live = np.arange(200) % 2 == 0
    vectors = (np.random.default_rng(0).normal(0.4, 0.1, (200, 12)) + 0.2 * is_live[:, None]).astype(np.float32)
    fit_stage(loaded, vectors, stand_in_samples(is_live), 0)

    def score(vector: Tensor) -> Tensor:
        return loaded.expect("a score", loaded.build(loaded.stage.score, vector), ())

    def compute(frame: Sampler, face: Face) -> dict[str, Tensor]:
        return {"score": score(frame.crop(Region.around(face.box), 2).reshape(12) / 255)}

    def scores() -> Any:
        return np.array(list(map(compile_function(score, vectors[0]), vectors)))

    def find_fault(_: Arrays) -> str | None:
        fitted = scores()
        if np.mean(fitted[is_live]) <= np.mean(fitted[~is_live]):
            return "it does not score live vectors above attacks; a higher score must mean more likely live"
        return _outside_unit_range("scores", fitted)

    def reference(_: Arrays) -> tuple[ArrayLike, ArrayLike] | None:
        expected = loaded.stage.reference(vectors)
        return None if expected is None else (scores(), expected)

    return StageModel(face_probe(detector, compute), find_fault, reference)


def matcher_model(loaded: LoadedStage[Matcher], detector: LoadedStage[Detector]) -> StageModel:
    """The face is compared with its own template, and with one of random bytes."""
    size = getattr(loaded.stage, "template_bytes", None)
    if not isinstance(size, int) or not hasattr(loaded.stage, "threshold"):
        raise PluginError(f"The {loaded} must set the class attributes template_bytes and threshold.")
    noise = np.random.default_rng(0).integers(0, 256, (1, size), np.uint8)

    def compute(frame: Sampler, face: Face) -> dict[str, Tensor]:
        description = loaded.build(loaded.stage.describe, frame, face)
        template = loaded.expect("a template", loaded.build(loaded.stage.enroll, description), (size,), np.uint8)
        similarities = loaded.build(loaded.stage.compare, description, concat([template[None], noise]))
        return {"template": template, "similarities": loaded.expect("similarities", similarities, ("N",))}

    def find_fault(outputs: Arrays) -> str | None:
        if outputs["similarities"].shape != (2,):
            return f"it gives {outputs['similarities'].size} similarities for 2 templates; give one for each row"
        own, other = outputs["similarities"]
        if not own > loaded.stage.threshold:
            return f"a face scores {own:.3g} with its own template, under the threshold; higher must mean more alike"
        return (
            f"a template of random bytes matches, at {other:.3g}; raise the threshold"
            if other > loaded.stage.threshold
            else None
        )

    return StageModel(face_probe(detector, compute), find_fault)


def gate_model(loaded: LoadedStage[QualityGate], detector: LoadedStage[Detector]) -> StageModel:
    Stages(detector, (), gates=(loaded,)).guidance()

    def find_fault(outputs: Arrays) -> str | None:
        failed = [reason for reason, passed in outputs.items() if not passed]
        return (
            f"it refuses facepad.testing.portrait() as {failed[0]}; true must mean that a frame passes"
            if failed
            else None
        )

    return StageModel(face_probe(detector, lambda frame, face: check_gate(loaded, frame, face)), find_fault)


def step_model(loaded: LoadedStage[SessionStep], detector: LoadedStage[Detector]) -> StageModel:
    """It is shown one live frame three times, from its initial state."""
    Stages(detector, (), steps=(loaded,)).guidance()
    step = PluginStep(loaded)

    def compute(frame: Sampler, face: Face) -> dict[str, Tensor]:
        [state], live = initial_states([step]), {name: const(value) for name, value in _LIVE_FRAME.items()}
        outputs: dict[str, Tensor] = {}
        for index in range(3):
            now_ms, span_ms, is_same_face = const(100.0 * index), const(100.0 * bool(index)), const(bool(index))
            seen = Observation(frame, face, now_ms, span_ms, span_ms, is_same_face, **live)
            state, finding = step.step(state, seen)
            numbers = {"state": state, "finding": finding}
            outputs |= {f"{name} after frame {index + 1}": flatten(tree) for name, tree in numbers.items()}
        return outputs | {"ending": stack([as_tensor(finding.for_attack) >= 1, *finding.veto.values()]).any()}

    def find_fault(outputs: Arrays) -> str | None:
        return "it ends a session within 200 ms of a live face; give the user time" if outputs["ending"] else None

    return StageModel(face_probe(detector, compute), find_fault)


def _outside_unit_range(what: str, values: ArrayLike) -> str | None:
    is_inside = np.all((np.asarray(values) >= 0) & (np.asarray(values) <= 1))
    return None if is_inside else f"its {what} must lie in 0 to 1; end with op.sigmoid"


STAGE_MODELS: dict[str, Callable[[LoadedStage[Any], LoadedStage[Detector]], StageModel]] = {
    "detector": detector_model,
    "feature": feature_model,
    "classifier": classifier_model,
    "matcher": matcher_model,
    "gate": gate_model,
    "step": step_model,
}
