"""The OpenCV Zoo's SFace, a 2D recognition network. Its training data is undocumented, so commercial use is unclear."""

from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray

from facepad.plugin import (
    EmbeddingMatcher,
    RegisterStage,
    Tensor,
    Weights,
    const,
    from_hugging_face,
    hookimpl,
    op,
    prelu,
)


def _from_the_zoo(file_name: str, sha256: str, original: Weights | None = None) -> Weights:
    source = from_hugging_face("opencv/face_recognition_sface", "main", file_name)
    licence = "Apache-2.0; its training data is undocumented"
    return Weights(file_name, sha256, "the OpenCV Zoo", licence, source, original=original)


NETWORK = _from_the_zoo(
    "face_recognition_sface_2021dec_int8bq.onnx",
    "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
    _from_the_zoo(
        "face_recognition_sface_2021dec.onnx", "0ba9fbfa01b5270c96627c4ef784da859931e02f04419c829e83484087c34e79"
    ),
)


class SFace(EmbeddingMatcher):
    """The cosine between 128-d embeddings of the aligned faces. It adds 11 MB to a model file."""

    weights = (NETWORK,)
    template_bytes = 128
    threshold = 0.45
    stranger_similarity = 0.12

    def embed(self, crop: Tensor) -> Tensor:
        """The published graph, node by node, so that its PRelus and its operators of opset 21 can be replaced."""
        graph = onnx.load_from_string(NETWORK.read()).graph
        values: dict[str, Any] = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
        values["data"] = crop
        operators: dict[str, Any] = {"Sub": op.sub, "Mul": op.mul, "Conv": op.conv, "Gemm": op.gemm, "PRelu": prelu}
        operators |= {"Flatten": op.flatten, "Reshape": op.reshape}
        operators |= {"BatchNormalization": _batch_norm, "DequantizeLinear": _dequantize}
        for node in graph.node:
            if node.op_type == "Dropout":
                values[node.output[0]] = values[node.input[0]]
            elif node.op_type != "Constant":  # only Dropout's rate is one
                attributes = {item.name: onnx.helper.get_attribute_value(item) for item in node.attribute}
                values[node.output[0]] = operators[node.op_type](*(values[name] for name in node.input), **attributes)
        return values[graph.output[0].name]


def _dequantize(integers: NDArray[np.int8], scales: Any, zeros: Any, block_size: int, **_: Any) -> Tensor:
    """The blocks run along the last axis. The integers stay in the file, and the runtime unpacks them as it loads."""
    size = integers.shape[-1]
    padded = np.pad(integers, [(0, 0)] * (integers.ndim - 1) + [(0, -size % block_size)])
    blocks, zeros = (const(part.reshape(scales.size, -1)).astype(np.float32) for part in (padded, zeros))
    return ((blocks - zeros) * scales.reshape(-1, 1)).reshape(*padded.shape)[..., :size]


def _batch_norm(x: Tensor, gamma: Any, beta: Any, mean: Any, variance: Any, epsilon: float, **_: Any) -> Tensor:
    scale, per_channel = gamma / np.sqrt(variance + epsilon), (-1, *[1] * (len(x.shape) - 2))
    return x * scale.reshape(per_channel) + (beta - mean * scale).reshape(per_channel)


@hookimpl
def facepad_stages(register: RegisterStage) -> None:
    register("sface", SFace, api_version=1)
