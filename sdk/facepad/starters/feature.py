"""A feature for facepad: how much detail the face has, in each colour and at three scales."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from facepad.plugin import Face, Feature, Floats, Region, RegisterStage, Sampler, Tensor, concat, hookimpl, op

STEPS = (1, 2, 4)


@dataclass
class MyPlugin(Feature):
    """Prints and screens lose fine detail."""

    side: Annotated[int, Field(ge=8, le=256)] = 64
    """An option: `--feature my-plugin:side=32`."""

    def crop(self, frame: Sampler, face: Face) -> Tensor:
        """(3, side, side), RGB in 0..255."""
        return frame.crop(Region.around(face.box, 1.0, face.direction), self.side, supersample=2)[0]

    def describe(self, crop: Tensor) -> Tensor:
        """(9,). Tensors work like NumPy arrays, but build the graph that runs on the phone."""
        return op.log(concat([abs(crop[..., step:] - crop[..., :-step]).mean((1, 2)) for step in STEPS]) + 1)

    def reference(self, crop: Floats) -> Floats:
        """Optional: the same in NumPy, which `facepad plugins check` compares with the graph."""
        return np.log(np.concatenate([abs(crop[..., step:] - crop[..., :-step]).mean((1, 2)) for step in STEPS]) + 1)


@hookimpl
def facepad_stages(register: RegisterStage) -> None:
    register("my-plugin", MyPlugin, api_version=1)
