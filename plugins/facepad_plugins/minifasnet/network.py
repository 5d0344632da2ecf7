"""MiniFASNet's layers. The widths, and which blocks have squeeze-and-excite, are read from the tensors."""

from dataclasses import dataclass

import numpy as np

from facepad.plugin import Floats, Tensor, op

_RUNS = (("conv_23", "conv_3", 4), ("conv_34", "conv_4", 6), ("conv_45", "conv_5", 2))


@dataclass
class MiniFasNet:
    tensors: dict[str, Floats]

    def logits(self, bgr: Tensor) -> Tensor:
        """(N, 3, 80, 80) in 0..255 -> (N, 3). Class 1 is live."""
        return self.classify(self.embed(bgr))

    def classify(self, embedding: Tensor) -> Tensor:
        return embedding @ self.tensors["prob.weight"].T

    def embed(self, bgr: Tensor) -> Tensor:
        x = self._unit(self._unit(bgr, "conv1", stride=2), "conv2_dw")
        for reduction, run, blocks in _RUNS:
            x = self._bottleneck(x, reduction, stride=2)
            for index in range(blocks):
                x = x + self._bottleneck(x, f"{run}.model.{index}")
        x = self._unit(self._unit(x, "conv_6_sep"), "conv_6_dw", padded=False)
        scale, shift = self._batch_norm("bn")
        return op.flatten(x) @ (self.tensors["linear.weight"].T * scale) + shift

    def _bottleneck(self, x: Tensor, name: str, stride: int = 1) -> Tensor:
        x = self._unit(self._unit(self._unit(x, f"{name}.conv"), f"{name}.conv_dw", stride), f"{name}.project")
        gate = f"{name}.se_module"
        if f"{gate}.fc1.weight" not in self.tensors:
            return x
        squeezed = op.relu(self._convolve(op.global_average_pool(x), f"{gate}.fc1", f"{gate}.bn1"))
        return x * op.sigmoid(self._convolve(squeezed, f"{gate}.fc2", f"{gate}.bn2"))

    def _unit(self, x: Tensor, name: str, stride: int = 1, padded: bool = True) -> Tensor:
        x = self._convolve(x, f"{name}.conv", f"{name}.bn", stride, padded)
        slopes = self.tensors.get(f"{name}.prelu.weight")
        return x if slopes is None else op.prelu(x, slopes.reshape(-1, 1, 1))

    def _convolve(self, x: Tensor, name: str, norm: str, stride: int = 1, padded: bool = True) -> Tensor:
        kernel, (scale, shift) = self.tensors[f"{name}.weight"], self._batch_norm(norm)
        pads = [kernel.shape[-1] // 2 * padded] * 4
        groups = x.shape[1] // kernel.shape[1]
        return op.conv(x, kernel * scale.reshape(-1, 1, 1, 1), shift, group=groups, strides=[stride] * 2, pads=pads)

    def _batch_norm(self, name: str) -> tuple[Floats, Floats]:
        scale = self.tensors[f"{name}.weight"] / np.sqrt(self.tensors[f"{name}.running_var"] + 1e-5)
        return scale, self.tensors[f"{name}.bias"] - self.tensors[f"{name}.running_mean"] * scale
