"""A model file's inputs. docs/model-file.md describes them."""

from typing import NamedTuple, Self

import numpy as np

from facepad._graph.ops.compose import argument
from facepad._graph.ops.sampler import Sampler, open_frame
from facepad._graph.ops.tensor import Tensor
from facepad.codes import SETTING_SLOTS, Setting


class Inputs(NamedTuple):
    plane0: Tensor
    plane1: Tensor
    plane2: Tensor
    layout: Tensor
    settings: Tensor
    timestamp_ms: Tensor
    state: Tensor
    given_points: Tensor
    templates: Tensor

    @classmethod
    def declare(cls) -> Self:
        return cls(
            plane0=argument(np.uint8, "bytes0"),
            plane1=argument(np.uint8, "bytes1"),
            plane2=argument(np.uint8, "bytes2"),
            layout=argument(np.int32, 12),
            settings=argument(np.float64, SETTING_SLOTS),
            timestamp_ms=argument(np.float64, 1),
            state=argument(np.float64, "state_size"),
            given_points=argument(np.float32, "point_count", 2),
            templates=argument(np.uint8, "template_count", "template_bytes"),
        )

    def open_frame(self) -> tuple[Sampler, Tensor]:
        return open_frame((self.plane0, self.plane1, self.plane2), self.layout)

    def setting(self, setting: Setting) -> Tensor:
        return self.settings[setting.code]
