"""The crop that `onnx-cnn` takes, and that `facepad crops` writes."""

from facepad._graph.ops.sampler import Region, Sampler
from facepad._graph.ops.tensor import Tensor
from facepad._graph.stages.faces import Face


def box_crop(frame: Sampler, face: Face, scale: float, size: int | tuple[int, int]) -> Tensor:
    """Return the `face`'s box in the `frame`, grown by `scale`, as (1, 3, H, W). `size` is a side, or (W, H)."""
    return frame.crop(Region.around(face.box, scale), size, supersample=2)
