"""DINOv2's vision transformer (Oquab et al., 2023), written with tensors. Its sizes are read from the weights."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from facepad.plugin import Floats, Tensor, concat, const, op

PATCH, HEAD_WIDTH = 14, 64
_MEAN, _DEVIATION = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]]).reshape(2, 3, 1, 1) * 255


@dataclass
class VisionTransformer:
    tensors: dict[str, Floats]
    """Named as in the makers' checkpoint."""

    def block_outputs(self, rgb: Tensor) -> Iterator[Tensor]:
        """(1, 3, S, S) in 0..255 -> the normalised tokens (1 + patches, width) after each block, class token first."""
        tokens = self._embed((rgb - _MEAN) * (1 / _DEVIATION))
        for index in itertools.count():
            block = f"encoder.layer.{index}"
            if f"{block}.norm1.weight" not in self.tensors:
                return
            tokens += self._attention(self._normalize(tokens, f"{block}.norm1"), block)
            tokens += self._feed_forward(self._normalize(tokens, f"{block}.norm2"), block)
            yield self._normalize(tokens, "layernorm")

    def _embed(self, image: Tensor) -> Tensor:
        cells = image.shape[-1] // PATCH
        patches = image.reshape(3, cells, PATCH, cells, PATCH).transpose(1, 3, 0, 2, 4).reshape(cells * cells, -1)
        projected = self._linear(patches, "embeddings.patch_embeddings.projection")
        positions = self.tensors["embeddings.position_embeddings"][0]
        trained_cells = math.isqrt(len(positions) - 1)
        planes = positions[1:].T.reshape(-1, trained_cells, trained_cells)
        resized = np.array([cv2.resize(plane, (cells, cells), interpolation=cv2.INTER_CUBIC) for plane in planes])
        class_token = self.tensors["embeddings.cls_token"][0] + positions[:1]
        return concat([class_token, projected + resized.reshape(len(planes), -1).T])

    def _attention(self, tokens: Tensor, block: str) -> Tensor:
        count = tokens.shape[0]
        query, key, value = (
            self._linear(tokens, f"{block}.attention.attention.{part}", gain).reshape(count, -1, HEAD_WIDTH)
            for part, gain in (("query", HEAD_WIDTH**-0.5), ("key", 1.0), ("value", 1.0))
        )
        weights = op.softmax(query.transpose(1, 0, 2) @ key.transpose(1, 2, 0))
        mixed = (weights @ value.transpose(1, 0, 2)).transpose(1, 0, 2).reshape(count, -1)
        return self._linear(mixed, f"{block}.attention.output.dense", self.tensors[f"{block}.layer_scale1.lambda1"])

    def _feed_forward(self, tokens: Tensor, block: str) -> Tensor:
        hidden = self._linear(tokens, f"{block}.mlp.fc1")
        gelu = hidden * (op.erf(hidden / math.sqrt(2)) + 1) * 0.5
        return self._linear(gelu, f"{block}.mlp.fc2", self.tensors[f"{block}.layer_scale2.lambda1"])

    def _normalize(self, tokens: Tensor, name: str) -> Tensor:
        scale, shift = self.tensors[f"{name}.weight"], self.tensors[f"{name}.bias"]
        return op.layer_normalization(tokens, scale, shift, epsilon=1e-6)[0].reshape(*tokens.shape)

    def _linear(self, rows: Tensor, name: str, gain: Floats | float = 1.0) -> Tensor:
        """The matrix is stored as int8, and the runtime turns it to float32 as it loads.

        Integer arithmetic would be faster, but its rounding moves the score by up to 0.1 between platforms.
        """
        bias = self.tensors[f"{name}.bias"]
        matrix = self.tensors[f"{name}.weight"].reshape(len(bias), -1).T
        steps = np.abs(matrix).max(0) / 127 + 1e-12
        stored = const(np.round(matrix / steps), np.int8)
        return op.gemm(rows, stored.astype(np.float32) * (steps * gain), bias * gain)
