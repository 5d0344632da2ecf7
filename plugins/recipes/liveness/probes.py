"""facepad's own detector, crops and networks, so that training sees what the model file will."""

from collections.abc import Callable
from functools import cache

import numpy as np

from facepad import Frame
from facepad._graph.ops.inputs import Inputs
from facepad._graph.stages.loaded import LoadedStage
from facepad._graph.vision.bars import bar_widths
from facepad._graph.vision.probe import face_probe
from facepad._runtime.engine import Arrays, Engine
from facepad._runtime.inputs import frame_inputs
from facepad.plugin import Face, Sampler, Tensor, argument, concat, const, to_model
from facepad.simulation.paint import Box, Field, Picture
from facepad_plugins.dinov2 import DinoV2
from facepad_plugins.mediapipe_face import MediapipeFace
from facepad_plugins.minifasnet import SilentFace
from facepad_plugins.minifasnet.checkpoint import read_checkpoint
from facepad_plugins.minifasnet.network import MiniFasNet
from facepad_plugins.padnet import PadNet

SUREST_LOGIT = 8


def find_face(rgb: Picture) -> tuple[Box, Field] | None:
    """The largest face's box and mesh."""
    found: Arrays = _detector().run(frame_inputs(Frame.from_rgb(rgb)))
    return (tuple(found["box"].tolist()), found["mesh"]) if found["confidence"] >= 0.5 else None


def without_bars(rgb: Picture) -> Picture:
    left, top, right, bottom = _at_box(_bars)(rgb, (0, 0, 1, 1)).astype(int)
    return np.ascontiguousarray(rgb[top : rgb.shape[0] - bottom, left : rgb.shape[1] - right])


def silent_face(rgb: Picture, box: Box) -> Field:
    """The two networks' embeddings, then the mean of their logits of live."""
    embeddings, logits = np.split(_at_box(_silent_face)(rgb, box), [-3], 1)
    odds = logits[:, 1] - np.logaddexp(logits[:, 0], logits[:, 2])
    return np.append(embeddings, odds.clip(-SUREST_LOGIT, SUREST_LOGIT).mean())


def dinov2_embedding(rgb: Picture, box: Box) -> Field:
    return _at_box(_dinov2)(rgb, box)


def padnet_crop(rgb: Picture, box: Box) -> Field:
    return _at_box(_padnet)(rgb, box)


def _bars(frame: Sampler, _: Face) -> Tensor:
    return bar_widths(frame)


def _silent_face(frame: Sampler, face: Face) -> Tensor:
    bgr, rows = SilentFace().crop(frame, face)[:, ::-1], []
    for index, weights in enumerate(SilentFace.weights):
        network = MiniFasNet(read_checkpoint(weights.read()))
        embedding = network.embed(bgr[index : index + 1])
        rows.append(concat([embedding, network.classify(embedding)], 1))
    return concat(rows)


def _dinov2(frame: Sampler, face: Face) -> Tensor:
    return DinoV2().embed(DinoV2().crop(frame, face))


def _padnet(frame: Sampler, face: Face) -> Tensor:
    return PadNet().crop(frame, face)


@cache
def _detector() -> Engine:
    def outputs(_: Sampler, face: Face) -> dict[str, Tensor]:
        return {"box": face.box, "mesh": face.landmarks, "confidence": face.confidence}

    return Engine(face_probe(LoadedStage(MediapipeFace(), "mediapipe-face", "facepad", ""), outputs))


@cache
def _at_box(compute: Callable[[Sampler, Face], Tensor]) -> Callable[[Picture, Box], Field]:
    inputs, box = Inputs.declare(), argument(np.float32, 4)
    face = Face(box, const(1.0), const(np.zeros((5, 2))), const(np.zeros((0, 3))))
    model = to_model(inputs._asdict() | {"box": box}, {"out": compute(inputs.open_frame()[0], face)})
    engine = Engine(model.SerializeToString())
    return lambda rgb, at: engine.run(frame_inputs(Frame.from_rgb(rgb)) | {"box": np.array(at, np.float32)})["out"]
