"""A frame as an ordinary picture, for drawing and recording."""

import functools

import numpy as np

from facepad._frames.frame import Bytes, Frame
from facepad._graph.ops.compose import to_model
from facepad._graph.ops.inputs import Inputs
from facepad._graph.ops.sampler import Region
from facepad._graph.ops.tensor import op
from facepad._runtime.engine import Engine
from facepad._runtime.inputs import frame_inputs


def upright_rgb(frame: Frame) -> Bytes:
    """(H, W, 3), as the model sees it."""
    size = (frame.height, frame.width) if frame.rotation % 180 else (frame.width, frame.height)
    return _converter(size).run(frame_inputs(frame))["rgb"]


@functools.lru_cache(maxsize=2)
def _converter(size: tuple[int, int]) -> Engine:
    inputs = Inputs.declare()
    frame, _ = inputs.open_frame()
    rgb = op.round(frame.crop(Region(frame.size * 0.5, frame.size), size)).astype(np.uint8)
    return Engine(to_model(inputs._asdict(), {"rgb": rgb[0].transpose(1, 2, 0)}).SerializeToString())
