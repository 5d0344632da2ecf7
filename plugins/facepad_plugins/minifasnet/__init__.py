"""Minivision's Silent-Face pair of networks."""

import numpy as np

from facepad.plugin import (
    Face,
    Feature,
    Region,
    RegisterStage,
    Sampler,
    Tensor,
    Thresholds,
    Weights,
    concat,
    from_url,
    hookimpl,
    maximum,
    minimum,
    op,
)
from facepad_plugins.minifasnet.checkpoint import read_checkpoint
from facepad_plugins.minifasnet.network import MiniFasNet

SIDE = 80
CROP_SCALES = (2.7, 4.0)
_FOLDER = (
    "https://raw.githubusercontent.com/minivision-ai/Silent-Face-Anti-Spoofing/"
    "b6d5f04ad78778917853b25c778acef6d5626d15/resources/anti_spoof_models"
)
_SHA256 = {
    "2.7_80x80_MiniFASNetV2.pth": "a5eb02e1843f19b5386b953cc4c9f011c3f985d0ee2bb9819eea9a142099bec0",
    "4_0_0_80x80_MiniFASNetV1SE.pth": "84ee1d37d96894d5e82de5a57df044ef80a58be2b218b5ed7cdfd875ec2f5990",
}


class SilentFace(Feature):
    """The two networks' logits. Its own score is the mean of their probabilities of live."""

    weights = tuple(
        Weights(name, sha256, "Minivision's Silent-Face-Anti-Spoofing", "Apache-2.0", from_url(f"{_FOLDER}/{name}"))
        for name, sha256 in _SHA256.items()
    )
    thresholds = Thresholds(0.5, 0.5, "The middle of the networks' own scale; not calibrated.")

    def crop(self, frame: Sampler, face: Face) -> Tensor:
        """(2, 3, 80, 80) RGB, with no anti-aliasing, as the networks were trained."""
        return op.round(
            concat([frame.crop(_region(face.box, s, frame.size), SIDE, bilinear=True) for s in CROP_SCALES])
        )

    def describe(self, crop: Tensor) -> Tensor:
        bgr = crop[:, ::-1]
        networks = (MiniFasNet(read_checkpoint(weights.read())) for weights in self.weights)
        return concat([network.logits(bgr[i : i + 1]) for i, network in enumerate(networks)]).reshape(-1)

    def own_score(self, vector: Tensor) -> Tensor:
        return op.softmax(vector.reshape(2, 3))[:, 1].mean()


def _region(box: Tensor, scale: float, frame_size: Tensor) -> Region:
    """The box, grown as far as the frame allows, slid inside it, and cut on whole pixels with both ends included.

    It is in float64, as the makers' crop is: a rounding the other way shifts it by a pixel, and the score by 0.07.
    """
    box, last = box.astype(np.float64), frame_size.astype(np.float64) - 1
    center, half = box[:2] + box[2:] / 2, box[2:] * minimum((last / box[2:]).min(), scale) / 2
    low, high = maximum(center - half, 0), center + half - minimum(center - half, 0)
    low, high = maximum(low - maximum(high - last, 0), 0), minimum(high, last)
    low, high = op.floor(low).astype(np.float32), op.floor(high).astype(np.float32) + 1
    return Region((low + high) * 0.5, high - low)


@hookimpl
def facepad_stages(register: RegisterStage) -> None:
    register("minifasnet", SilentFace, api_version=1)
