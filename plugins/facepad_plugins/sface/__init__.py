"""The OpenCV Zoo's SFace, a 2D recognition network. Its training data is undocumented, so commercial use is unclear."""

from typing import Any

import numpy as np
import onnx

from facepad.plugin import (
    Face,
    Matcher,
    Region,
    RegisterStage,
    Sampler,
    Tensor,
    Weights,
    const,
    from_url,
    hookimpl,
    op,
    prelu,
    stack,
)

SIDE, DIMENSIONS = 112, 128
_FILE = "face_recognition_sface_2021dec.onnx"
_URL = f"https://huggingface.co/opencv/face_recognition_sface/resolve/main/{_FILE}"
_SHA256 = "0ba9fbfa01b5270c96627c4ef784da859931e02f04419c829e83484087c34e79"
# Where ArcFace's crop has the five points, in pixels whose centres are whole numbers.
_POINTS = np.array([[38.2946, 51.6963], [73.5318, 51.5014], [56.0252, 71.7366], [41.5493, 92.3655], [70.7299, 92.2041]])


class SFace(Matcher):
    """The cosine between embeddings of the aligned faces. It adds 39 MB to a model file."""

    weights = (
        Weights(_FILE, _SHA256, "the OpenCV Zoo", "Apache-2.0; its training data is undocumented", from_url(_URL)),
    )
    template_bytes = shortlist_bytes = DIMENSIONS
    threshold = 0.45
    stranger_similarity = 0.12

    def describe(self, frame: Sampler, face: Face) -> tuple[Tensor, ...]:
        crop = frame.crop(_aligned(face.points), SIDE, supersample=2, black_outside=True)
        embedding = _embed(onnx.load_from_string(self.weights[0].read()), crop).reshape(DIMENSIONS)
        return (embedding / (embedding.norm() + 1e-9),)

    def enroll(self, description: tuple[Tensor, ...]) -> Tensor:
        [embedding] = description
        return op.round(embedding * 127 / (abs(embedding).max() + 1e-9) + 128).astype(np.uint8)

    def compare(self, description: tuple[Tensor, ...], templates: Tensor) -> Tensor:
        enrolled = templates.astype(np.float32) - 128
        return enrolled @ description[0] / (enrolled.norm(1) + 1e-9)


def _aligned(points: Tensor) -> Region:
    """By the turn, scale and shift that take the face's points nearest to the crop's."""
    middle, wanted = points.mean(0), _POINTS - _POINTS.mean(0)
    spread = points - middle
    turn = stack([(spread * wanted).sum(), (spread * (wanted @ [[0, 1], [-1, 0]])).sum()])
    side = (spread * spread).sum() / (turn.norm() + 1e-9) * SIDE
    around_points = Region(middle, side * [1, 1], turn / (turn.norm() + 1e-9))
    center = around_points.to_frame(const(1 - (_POINTS.mean(0, keepdims=True) + 0.5) / SIDE))[0]
    return around_points._replace(center=center)


def _embed(model: onnx.ModelProto, crop: Tensor) -> Tensor:
    """The published graph, node by node, so that its PRelus can be replaced."""
    values: dict[str, Any] = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
    values["data"] = crop
    operators: dict[str, Any] = {"Sub": op.sub, "Mul": op.mul, "Conv": op.conv, "Gemm": op.gemm, "Flatten": op.flatten}
    operators |= {"Reshape": np.reshape, "BatchNormalization": _batch_norm, "PRelu": prelu}
    for node in model.graph.node:
        if node.op_type in ("Dropout", "Identity"):
            values[node.output[0]] = values[node.input[0]]
        elif node.op_type != "Constant":  # only Dropout's rate is one
            attributes = {attribute.name: onnx.helper.get_attribute_value(attribute) for attribute in node.attribute}
            values[node.output[0]] = operators[node.op_type](*(values[name] for name in node.input), **attributes)
    return values[model.graph.output[0].name]


def _batch_norm(x: Tensor, gamma: Any, beta: Any, mean: Any, variance: Any, epsilon: float, **_: Any) -> Tensor:
    scale, per_channel = gamma / np.sqrt(variance + epsilon), (-1, *[1] * (len(x.shape) - 2))
    return x * scale.reshape(per_channel) + (beta - mean * scale).reshape(per_channel)


@hookimpl
def facepad_stages(register: RegisterStage) -> None:
    register("sface", SFace, api_version=1)
