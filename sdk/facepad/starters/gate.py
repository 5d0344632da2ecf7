"""A quality gate for facepad: it refuses a face that is lit from one side."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from facepad.plugin import Face, QualityGate, Region, RegisterStage, Sampler, Tensor, hookimpl


@dataclass
class MyPlugin(QualityGate):
    """A face that is half in shadow is hard to judge."""

    max_ratio: float = 4.0
    """An option: `--gate my-plugin:max_ratio=2`."""

    reasons: ClassVar[Mapping[str, str]] = {"uneven_light": "Turn towards the light"}

    def check(self, frame: Sampler, face: Face) -> dict[str, Tensor]:
        """True passes. Write each test that way round, and NaN fails it."""
        halves = frame.crop(Region.around(face.box, 0.6, face.direction), (2, 1), supersample=8)
        light = halves.mean((0, 1, 2)) + 5
        return {"uneven_light": light.max() <= light.min() * self.max_ratio}


@hookimpl
def facepad_stages(register: RegisterStage) -> None:
    register("my-plugin", MyPlugin, api_version=1)
