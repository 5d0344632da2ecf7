"""Any ONNX image network as a feature."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from facepad.plugin import (
    Face,
    Feature,
    PluginError,
    RegisterStage,
    Sampler,
    Tensor,
    Thresholds,
    box_crop,
    hookimpl,
    op,
)
from facepad_plugins import padnet
from facepad_plugins.onnx_network import AnyCase, OnnxNetwork, Positive


@dataclass(kw_only=True)
class OnnxCnn(OnnxNetwork, Feature):  # type: ignore[misc]
    """Your own network's output as the vector. It is given (pixel × scale − mean) / std, from pixels in 0..255."""

    crop_scale: Positive
    """The crop's side, as a multiple of the face's box."""
    live: Annotated[int | None, Field(ge=0)] = None
    """The place of the live class in that output. With it, the model needs no training."""
    activation: Annotated[Literal["softmax", "sigmoid", "none"], AnyCase] = "softmax"
    """What turns the output into probabilities."""
    maps: Annotated[int | None, Field(ge=1)] = None
    """The output is this many maps, such as 1 for a depth map. The vector is then the mean of each."""

    example_options: ClassVar[Mapping[str, Any]] = {
        "path": padnet.PadNet.weights[0].path(),
        "crop_scale": 3,
        "size": padnet.SIDE,
        "channels": "rgb",
        "scale": 1,
    }

    @property
    def thresholds(self) -> Thresholds | None:  # type: ignore[override]
        return None if self.live is None else Thresholds(0.5, 0.5, "The middle of the network's scale; not calibrated.")

    def crop(self, frame: Sampler, face: Face) -> Tensor:
        return box_crop(frame, face, self.crop_scale, (self.size[0], self.size[-1]))

    def describe(self, crop: Tensor) -> Tensor:
        size = self.maps or self.output_size
        if self.output_size % size:
            raise PluginError(f"{self.path} gives {self.output_size} numbers, which are not {size} maps of one size.")
        if (self.live or 0) >= size:
            what = "maps" if self.maps else "numbers"
            raise PluginError(f"The option live is {self.live}, but {self.path} gives only {size} {what}, from 0.")
        output, cells = self.run(crop), self.output_size // size
        if not self.maps:
            return output.reshape(size)
        maps = output.reshape(cells, size) if self.layout == "nhwc" else output.reshape(size, cells).transpose(1, 0)
        return (maps if self.live is None else self._activated(maps)).mean(0)

    def own_score(self, vector: Tensor) -> Tensor:
        if not self.maps:
            return self._activated(vector)[self.live]
        # A map that was regressed may stray outside 0..1. The product keeps NaN and infinity from becoming a score.
        return vector[self.live].clip(0, 1) + vector[self.live] * 0

    def _activated(self, outputs: Tensor) -> Tensor:
        """The last axis holds the classes."""
        if self.activation == "softmax" and outputs.shape[-1] == 1:
            raise PluginError(
                f"{self.path} gives one number, whose softmax is always 1; set activation=sigmoid or none."
            )
        activate = {"softmax": op.softmax, "sigmoid": op.sigmoid, "none": op.identity}[self.activation]
        return activate(outputs)


@hookimpl
def facepad_stages(register: RegisterStage) -> None:
    register("onnx-cnn", OnnxCnn, api_version=1)
