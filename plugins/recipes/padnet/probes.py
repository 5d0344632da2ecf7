"""facepad's own detector, teacher and crop, so that training sees what the model file will."""

from collections.abc import Callable
from functools import cache

import numpy as np

from facepad import Frame
from facepad.graph.inputs import Inputs
from facepad.graph.probe import face_probe
from facepad.graph.stages import Named
from facepad.plugin import Face, Sampler, Tensor, argument, const, to_model
from facepad.runtime.engine import Arrays, Engine
from facepad.runtime.inputs import frame_inputs
from facepad.simulation.paint import Box, Field, Picture
from facepad_plugins.mediapipe_face import MediapipeFace
from facepad_plugins.minifasnet import SilentFace
from facepad_plugins.padnet import PadNet

SUREST_LOGIT = 8


def find_face(rgb: Picture) -> tuple[Box, Field] | None:
    """The largest face's box and mesh."""
    found: Arrays = _detector().run(frame_inputs(Frame.from_rgb(rgb)))
    return (tuple(found["box"].tolist()), found["mesh"]) if found["face_found"] else None


def teacher_logit(rgb: Picture, box: Box) -> float:
    """The mean of the two Silent-Face networks' log odds of live."""
    logits = _at_box(_teacher)(rgb, box).reshape(2, 3)
    odds = logits[:, 1] - np.logaddexp(logits[:, 0], logits[:, 2])
    return float(odds.clip(-SUREST_LOGIT, SUREST_LOGIT).mean())


def student_crop(rgb: Picture, box: Box) -> Field:
    return _at_box(_student)(rgb, box)


def _teacher(frame: Sampler, face: Face) -> Tensor:
    return SilentFace().describe(SilentFace().crop(frame, face))


def _student(frame: Sampler, face: Face) -> Tensor:
    return PadNet().crop(frame, face)


@cache
def _detector() -> Engine:
    detector = Named(MediapipeFace(), "mediapipe-face", "facepad", "")
    return Engine(face_probe(detector, lambda _, face: {"box": face.box, "mesh": face.landmarks}))


@cache
def _at_box(compute: Callable[[Sampler, Face], Tensor]) -> Callable[[Picture, Box], Field]:
    inputs, box = Inputs.declare(), argument(np.float32, 4)
    face = Face(box, const(1.0), const(np.zeros((5, 2))), const(np.zeros((0, 3))))
    model = to_model(inputs._asdict() | {"box": box}, {"out": compute(inputs.open_frame()[0], face)})
    engine = Engine(model.SerializeToString())
    return lambda rgb, at: engine.run(frame_inputs(Frame.from_rgb(rgb)) | {"box": np.array(at, np.float32)})["out"]
