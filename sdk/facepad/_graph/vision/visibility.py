"""Whether the face is covered, and whether its eyes are shut. plugins/recipes/visibility makes the network."""

from importlib.resources import files

import numpy as np
import onnx

from facepad._graph.ops.compose import network
from facepad._graph.ops.sampler import Region, Sampler
from facepad._graph.ops.tensor import Tensor, concat, op
from facepad._graph.stages.faces import Face

FACE_CROP, FACE_SIDE = 0.8, 48
EYE_CROP, EYE_SIZE = 0.3, (32, 24)
"""Each crop's width as a share of the face's box, and its size in pixels."""


def face_crop(frame: Sampler, face: Face) -> Tensor:
    """(1, 3, FACE_SIDE, FACE_SIDE): from the brows to the lips, with the eyes level."""
    return frame.crop(Region.around(face.box, FACE_CROP, face.direction), FACE_SIDE, supersample=2)


def eye_crops(frame: Sampler, face: Face) -> Tensor:
    """(2, 3, height, width)."""
    size, direction = face.box[2] * (EYE_CROP * np.array(EYE_SIZE) / EYE_SIZE[0]), face.direction
    return concat([frame.crop(Region(eye, size, direction), EYE_SIZE, supersample=2) for eye in face.points[:2]])


def covered_and_shut(face: Tensor, eyes: Tensor) -> tuple[Tensor, Tensor]:
    """From the crops, in 0..1: that an eye, the nose or the mouth is hidden, and that both eyes are shut."""
    model = onnx.load_from_string((files(__package__) / "visibility.onnx").read_bytes())
    hidden, shut = network(model, face, eyes)
    return op.sigmoid(hidden.max()), op.sigmoid(shut.min())
