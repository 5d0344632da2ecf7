"""facepad's own network, and the default. docs/model-card.md describes it; plugins/recipes/padnet makes it."""

from pathlib import Path

import onnx

from facepad.plugin import (
    Face,
    Feature,
    Region,
    RegisterStage,
    Sampler,
    Tensor,
    Thresholds,
    Weights,
    hookimpl,
    network,
    op,
)

SIDE = 96
CROP_SCALE = 3.6
_SHA256 = "999839dce2f25992fce77d0f8148c06f6e48e242600ff0ddceb07d0c9294ac99"
_FILE = Path(__file__).with_name("padnet.onnx")


class PadNet(Feature):
    """A small network that sees the face and what surrounds it: 128 learnt numbers, then its logit of live."""

    weights = (Weights(_FILE.name, _SHA256, "facepad's own recipe", "Apache-2.0", _FILE),)
    thresholds = Thresholds(
        0.71,
        0.35,
        "On real webcam captures, at most 2% of attacks come out live and 1% of live frames come out attack.",
    )

    def crop(self, frame: Sampler, face: Face) -> Tensor:
        """(1, 3, SIDE, SIDE). It stays inside the frame, as padding would look like a bezel."""
        return frame.crop(Region.around(face.box, CROP_SCALE).kept_inside(frame.size), SIDE, supersample=2)

    def describe(self, crop: Tensor) -> Tensor:
        [vector] = network(onnx.load_from_string(self.weights[0].read()), crop)
        return vector.reshape(-1)

    def own_score(self, vector: Tensor) -> Tensor:
        return op.sigmoid(vector[-1])


@hookimpl
def facepad_stages(register: RegisterStage) -> None:
    register("padnet", PadNet, api_version=1)
