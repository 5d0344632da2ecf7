"""A user's own ONNX image network: its options, and how a crop is fed to it."""

import hashlib
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
import onnx
from google.protobuf.message import DecodeError
from pydantic import BeforeValidator, Field

from facepad.plugin import PluginError, Tensor, Weights, compile_function, network


def _several(written: Any) -> Any:
    """On a command line, where commas part the options, numbers are parted by spaces or by x."""
    if isinstance(written, str):
        return written.lower().replace("x", " ").split()
    return written if isinstance(written, list | tuple) else [written]


def _fraction(written: Any) -> Any:
    return float(Fraction(written)) if isinstance(written, str) and not written.endswith("/0") else written


Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Side = Annotated[int, Field(ge=1, le=2048)]
AnyCase = BeforeValidator(lambda written: str(written).lower())
_Several = BeforeValidator(_several)
_FROM_RGB = {"rgb": np.eye(3), "bgr": np.eye(3)[::-1], "gray": np.array([[0.299, 0.587, 0.114]])}


@dataclass
class OnnxNetwork:
    """It is given (pixel × scale − mean) / std, from pixels in 0..255."""

    path: Path
    size: Annotated[tuple[Side] | tuple[Side, Side], _Several]
    """The network's side, or its width and height."""
    channels: Annotated[Literal["rgb", "bgr", "gray"], AnyCase]
    scale: Annotated[Positive, BeforeValidator(_fraction)]
    """Such as 1, or 1/255."""
    mean: Annotated[tuple[float] | tuple[float, float, float], _Several] = (0,)
    std: Annotated[tuple[Positive] | tuple[Positive, Positive, Positive], _Several] = (1,)
    layout: Annotated[Literal["nchw", "nhwc"], AnyCase] = "nchw"
    output: Annotated[int, Field(ge=0)] = 0
    """Which of the network's outputs to take."""

    @cached_property
    def _model(self) -> onnx.ModelProto:
        try:
            return onnx.load(self.path, format="protobuf")
        except (OSError, DecodeError, onnx.checker.ValidationError) as error:
            raise PluginError(f"Cannot read the network {self.path}, which must be an ONNX file: {error}.") from error

    @property
    def weights(self) -> list[Weights]:
        sha256 = hashlib.sha256(self._model.SerializeToString()).hexdigest()
        return [Weights(self.path.name, sha256, "supplied by whoever built the model", "not stated", self.path)]

    @cached_property
    def output_size(self) -> int:
        """It is found by running the network, as a file need not declare it."""
        black = np.zeros((1, 3, self.size[-1], self.size[0]), np.float32)
        return int(compile_function(self.run, black)(black).size)

    def run(self, crop: Tensor) -> Tensor:
        """(1, 3, H, W) RGB in 0..255 -> the chosen output, flattened."""
        graph, (_, _, height, width) = self._model.graph, crop.shape
        inputs = [item for item in graph.input if item.name not in {tensor.name for tensor in graph.initializer}]
        if len(inputs) != 1 or self.output >= len(graph.output):
            raise PluginError(
                f"{self.path} has {len(inputs)} inputs and {len(graph.output)} outputs; it needs one input, "
                f"and an output number {self.output}."
            )
        pixels = (_FROM_RGB[self.channels] * self.scale) @ crop.reshape(3, -1)
        image = ((pixels - np.array(self.mean)[:, None]) / np.array(self.std)[:, None]).reshape(1, -1, height, width)
        image = image.transpose(0, 2, 3, 1) if self.layout == "nhwc" else image
        declared = inputs[0].type.tensor_type
        wanted = tuple(size.dim_value or given for size, given in zip(declared.shape.dim, image.shape, strict=False))
        if declared.HasField("shape") and (wanted != image.shape or len(declared.shape.dim) != 4):
            raise PluginError(
                f"{self.path} takes the shape {wanted}, but the options give {image.shape}; "
                "correct size, channels or layout."
            )
        image = image.astype(onnx.helper.tensor_dtype_to_np_dtype(declared.elem_type))
        return network(self._model, image)[self.output].astype(np.float32).reshape(-1)
