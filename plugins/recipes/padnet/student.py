"""The network, and its ONNX file."""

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
TEACHER_SHARE = 0.5
"""How much of the final logit is the head that imitates the teacher, and not the one that learns true labels."""


class Student(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        backbone = timm.create_model(BACKBONE, pretrained=True)
        # The first layers stay as real photographs made them.
        self.frozen = nn.Sequential(backbone.conv_stem, backbone.bn1, backbone.blocks[0]).requires_grad_(False)
        self.body = nn.Sequential(
            *backbone.blocks[1:3],
            backbone.blocks[3][:2],  # the other four blocks are half the weights, and see only 3 x 3 cells
            backbone.blocks[4],
            nn.AdaptiveAvgPool2d(1),
            nn.Flatten(),
            nn.Dropout(0.1),
            nn.Linear(backbone.num_features, EMBEDDING),
            nn.Hardswish(),
        )
        self.heads = nn.Linear(EMBEDDING, 2)
        self.mix = torch.tensor([[1 - TEACHER_SHARE], [TEACHER_SHARE]])

    def embed(self, crops: Tensor) -> Tensor:
        """RGB in 0..255."""
        return self.body(self.frozen.eval()((crops - 115) / 58))

    def forward(self, crops: Tensor) -> Tensor:
        """The plugin's vector: the embedding, then the logit of live."""
        embedding = self.embed(crops)
        return torch.cat([embedding, self.heads(embedding) @ self.mix], 1)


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
