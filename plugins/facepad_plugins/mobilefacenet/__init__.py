"""Espressif's MobileFaceNet, a 2D recognition network. Its training data is undocumented."""

from facepad.plugin import EmbeddingMatcher, RegisterStage, Tensor, Weights, from_url, hookimpl
from facepad_plugins.mobilefacenet.espdl import run_espdl

_FILE = "human_face_feat_mbf_s8_v1.espdl"
NETWORK = Weights(
    _FILE,
    "0cd2629f7111b821f419531d0d3ff33d81018391fa57039acd1022a4531cfd48",
    "Espressif's ESP-DL",
    "MIT, copyright (c) 2021 Espressif Systems (Shanghai) Co., Ltd.; its training data is undocumented",
    from_url(
        "https://raw.githubusercontent.com/espressif/esp-dl/12c0616de145b704e1149c474b9a1e852e631d67/"
        f"models/human_face_recognition/models/p4/{_FILE}"
    ),
)


class MobileFaceNet(EmbeddingMatcher):
    """The cosine between 512-d embeddings of the aligned faces. It adds 3.5 MB to a model file."""

    weights = (NETWORK,)
    template_bytes = 512
    threshold = 0.40
    stranger_similarity = 0.03

    def embed(self, crop: Tensor) -> Tensor:
        return run_espdl(NETWORK.read(), crop / 127.5 - 1)


@hookimpl
def facepad_stages(register: RegisterStage) -> None:
    register("mobilefacenet", MobileFaceNet, api_version=1)
