"""padnet's network, and its ONNX file."""

import io

import numpy as np
import onnx
import timm
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from facepad_plugins.padnet import SIDE

BACKBONE = "mobilenetv4_conv_small.e2400_r224_in1k"
EMBEDDING = 128
HINT = 64
"""How many principal components of each teacher's embedding it learns to predict."""
MIX = {"dinov2": 0.4, "silent_face": 0.2, "label": 0.4}
"""Each of its three logits' share in the final one: two imitate the teachers, and one learns the true label."""


class Student(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        backbone = timm.create_model(BACKBONE, pretrained=True)
        self.trunk = nn.Sequential(
            backbone.conv_stem,
            backbone.bn1,
            *backbone.blocks[:3],
            backbone.blocks[3][:2],  # the other four blocks are half the weights, and see only 4 x 4 cells
            backbone.blocks[4],
            nn.AdaptiveAvgPool2d(1),
            nn.Flatten(),
        )
        self.embedding = nn.Sequential(nn.Dropout(0.1), nn.Linear(backbone.num_features, EMBEDDING), nn.Hardswish())
        self.logits = nn.Linear(EMBEDDING, len(MIX))
        self.hints = nn.Linear(backbone.num_features, 2 * HINT)

    def outputs(self, crops: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """RGB in 0..255 -> the embedding, the logits, and the guesses at the teachers' embeddings."""
        pooled = self.trunk((crops - 115) / 58)
        embedding = self.embedding(pooled)
        return embedding, self.logits(embedding) * 2, self.hints(pooled)

    def forward(self, crops: Tensor) -> Tensor:
        """The plugin's vector: the embedding, then the logit of live."""
        embedding, logits, _ = self.outputs(crops)
        return torch.cat([embedding, logits @ torch.tensor([*MIX.values()])[:, None]], 1)


def to_onnx(student: Student) -> bytes:
    content = io.BytesIO()
    example = (torch.zeros(1, 3, SIDE, SIDE),)
    torch.onnx.export(
        student.eval(), example, content, input_names=["crop"], output_names=["vector"], opset_version=17, dynamo=False
    )
    model = onnx.load_from_string(content.getvalue())
    _store_as_float16(model.graph)
    return model.SerializeToString()


def _store_as_float16(graph: onnx.GraphProto) -> None:
    """Halve the file. ONNX Runtime folds the casts as it loads, so the arithmetic stays float32."""
    for tensor in graph.initializer:
        if tensor.data_type == onnx.TensorProto.FLOAT and len(tensor.dims) > 1:
            name = tensor.name
            tensor.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(tensor).astype(np.float16), f"{name}.half"))
            graph.node.insert(0, onnx.helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT))
