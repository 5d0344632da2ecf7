"""Any ONNX recognition network as a matcher."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar

from pydantic import Field

from facepad.plugin import EmbeddingMatcher, PluginError, RegisterStage, Tensor, hookimpl
from facepad_plugins.onnx_cnn import OnnxCnn
from facepad_plugins.onnx_network import OnnxNetwork

MAX_DIMENSIONS = 65_536
Cosine = Annotated[float, Field(gt=-1, lt=1)]


@dataclass(kw_only=True)
class OnnxEmbedding(OnnxNetwork, EmbeddingMatcher):  # type: ignore[misc]
    """The cosine between your own network's outputs for faces that are aligned to ArcFace's five points."""

    threshold: Cosine = field(compare=False)  # type: ignore[misc]
    """A cosine above this is a match."""
    stranger_similarity: Cosine = field(default=0.0, compare=False)  # type: ignore[misc]
    """The typical cosine of two people."""

    example_options: ClassVar[Mapping[str, Any]] = {
        name: value for name, value in OnnxCnn.example_options.items() if name != "crop_scale"
    } | {"threshold": 0.9}

    def __post_init__(self) -> None:
        if self.size[0] != self.size[-1]:
            raise PluginError(f"An aligned face is square, so size cannot be {self.size[0]}x{self.size[-1]}.")

    @property
    def side(self) -> int:  # type: ignore[override]
        return self.size[0]

    @property
    def template_bytes(self) -> int:  # type: ignore[override]
        if not 1 < self.output_size <= MAX_DIMENSIONS:
            raise PluginError(
                f"An embedding has 2 to {MAX_DIMENSIONS:,} numbers, and {self.path} gives {self.output_size:,}; "
                "choose another output."
            )
        return self.output_size

    def embed(self, crop: Tensor) -> Tensor:
        return self.run(crop)


@hookimpl
def facepad_stages(register: RegisterStage) -> None:
    register("onnx-embedding", OnnxEmbedding, api_version=1)
