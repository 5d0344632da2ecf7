"""facepad's own small network. docs/model-card.md describes it, and plugins/recipes/liveness makes it."""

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

SIDE, CROP_SCALE = 112, 3.6
NETWORK = Weights(
    "padnet.onnx",
    "2bdd9a99df23e496bfeef82e7ab5470a9b34fd3972e7de6c7a1c54cc9abe7891",
    "facepad's own recipe",
    "Apache-2.0",
    Path(__file__).with_name("padnet.onnx"),
)


class PadNet(Feature):
    """A 128-d embedding of the face and what surrounds it, then the logit of live."""

    weights = (NETWORK,)
    thresholds = Thresholds(
        0.79,
        0.21,
        "On sources left out of training, 3% of each type of attack come out live, and 2% of live frames attack.",
    )

    def crop(self, frame: Sampler, face: Face) -> Tensor:
        """(1, 3, SIDE, SIDE). It stays inside the frame, as padding would look like a bezel."""
        return frame.crop(Region.around(face.box, CROP_SCALE).kept_inside(frame.size), SIDE, supersample=2)

    def describe(self, crop: Tensor) -> Tensor:
        [vector] = network(onnx.load_from_string(NETWORK.read()), crop)
        return vector.reshape(-1)

    def own_score(self, vector: Tensor) -> Tensor:
        return op.sigmoid(vector[-1])


@hookimpl
def facepad_stages(register: RegisterStage) -> None:
    register("padnet", PadNet, api_version=1)
