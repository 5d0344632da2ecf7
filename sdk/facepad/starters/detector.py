"""A detector for facepad. It only finds the middle of the skin-coloured pixels: replace it before you rely on it."""

import numpy as np

from facepad.plugin import Detections, Detector, Region, RegisterStage, Sampler, concat, hookimpl, op

SIDE = 64
# Each pixel's place in the frame (SIDE², 2), and the five face points in a face's box (5, 2), as shares of them.
PLACES = (np.mgrid[:SIDE, :SIDE][::-1].reshape(2, -1).T + 0.5) / SIDE
POINTS = np.array([[0.3, 0.3], [0.7, 0.3], [0.5, 0.55], [0.35, 0.72], [0.65, 0.72]])


class MyPlugin(Detector):
    """One face, around the skin-coloured pixels."""

    def detect(self, frame: Sampler) -> Detections:
        """To run a network here, see `facepad.plugin.network`."""
        red, green, blue = frame.crop(Region(frame.size / 2, frame.size), SIDE).reshape(3, -1)
        is_skin = ((red > green * 1.12 + 5) & (red < green * 1.9) & (green > blue * 0.9)).astype(np.float32)
        count = is_skin.sum()
        center = (is_skin[None] @ PLACES)[0] / count.clip(1) * frame.size
        side = op.sqrt(count * frame.size[0] * frame.size[1]) / SIDE
        corner = center - side / 2
        return Detections(
            boxes=concat([corner, side * [1, 1]])[None],
            confidences=(count / 80).clip(0, 1)[None],
            points=(corner + side * POINTS)[None],
        )


@hookimpl
def facepad_stages(register: RegisterStage) -> None:
    register("my-plugin", MyPlugin, api_version=1)
