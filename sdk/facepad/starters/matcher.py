"""A matcher for facepad. It only correlates aligned thumbnails: replace it before you rely on it."""

import numpy as np

from facepad.plugin import Face, Matcher, Region, RegisterStage, Sampler, Tensor, hookimpl, op

SIDE = 32


class MyPlugin(Matcher):
    """Correlates grey thumbnails of the face."""

    template_bytes = SIDE * SIDE
    threshold = 0.95

    def describe(self, frame: Sampler, face: Face) -> tuple[Tensor, ...]:
        """What `enroll` and `compare` need from the frame. To run a network here, see `facepad.plugin.network`."""
        rgb = frame.crop(Region.around(face.box, 0.8, face.direction), SIDE, supersample=2)
        return (rgb.reshape(3, -1).mean(0),)

    def enroll(self, description: tuple[Tensor, ...]) -> Tensor:
        """(template_bytes,) uint8."""
        return op.round(description[0]).astype(np.uint8)

    def compare(self, description: tuple[Tensor, ...], templates: Tensor) -> Tensor:
        """(N, template_bytes) uint8 -> (N,), higher for the same person."""
        return (_unit(templates.astype(np.float32)) * _unit(description[0][None])).sum(1)


def _unit(rows: Tensor) -> Tensor:
    centered = rows - rows.mean(1, keepdims=True)
    return centered / (centered.norm(1, keepdims=True) + 1e-3)


@hookimpl
def facepad_stages(register: RegisterStage) -> None:
    register("my-plugin", MyPlugin, api_version=1)
