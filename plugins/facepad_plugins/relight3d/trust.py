"""Which texels say something of the person. A map of them is (GRID, GRID), from 0 for unknown to 1."""

import onnx

from facepad.plugin import Tensor, network, op
from facepad_plugins.relight3d.algebra import blur, enlarge
from facepad_plugins.relight3d.face_model import GRID

_WHITE = 248
_SIGNAL_TO_NOISE = 10
"""The ratio of brightness to noise at which a texel counts half."""
_UMBRA, _PENUMBRA = 0.3, 0.7
_EVEN, _MARKED, _MOST_DISCOUNT = 0.03, 0.06, 0.4
_INNER = slice(GRID // 8, -GRID // 8)


def uncovered(model: onnx.ModelProto, colors: Tensor) -> Tensor:
    """Where the skin network sees no frame, mask or fringe, even in doubt. `colors` is (1, 3, SIDE, SIDE)."""
    [logits] = network(model, colors)
    widened = op.max_pool(logits, kernel_shape=[3, 3], pads=[1] * 4)[0]
    return op.hard_sigmoid(widened, alpha=-0.5, beta=0.0).reshape(GRID, GRID)


def inpainted(albedo: Tensor, uncovered: Tensor) -> Tensor:
    """(SIDE, SIDE), with the skin spread over what covers it. Gradient filters would carry its edges onto the skin."""
    kept = enlarge(uncovered)
    return albedo * kept + (1 - kept) * (blur(albedo * kept, 3) + 0.01) / (blur(kept, 3) + 0.01)


def well_exposed(texture: Tensor) -> Tensor:
    """Where the texture (SIDE, SIDE) is neither clipped nor lost in noise. Its smoothest part shows the noise."""
    detail, brightness = texture - blur(texture, 1), blur(texture, 1, GRID)
    noise = blur(detail * detail, 4, GRID)[_INNER, _INNER].min().clip(1)
    clipped = blur((texture > _WHITE).astype(texture.dtype), 1, GRID)
    return (1 - clipped) / (1 + noise * _SIGNAL_TO_NOISE**2 / (brightness * brightness + 1e-3))


def unshadowed(texture: Tensor, expected: Tensor) -> Tensor:
    """Where the texture is not far darker than the fitted light, which casts no shadows, would have it."""
    ratio = (blur(texture, 1.5) + 2) / (blur(expected, 1.5) + 2)
    return blur(((ratio - _UMBRA) / (_PENUMBRA - _UMBRA)).clip(0, 1), 1.5, GRID)


def discount(albedos: Tensor, seen: Tensor, average: Tensor) -> Tensor:
    """What two faces' similarity counts for: less if both keep marks of a hard light, on which strangers also agree.

    The marks are broad departures from the `average` albedo. `albedos` is (2, SIDE, SIDE), and `seen` (2, GRID, GRID).
    """
    departures = blur(op.log(albedos + 0.06), 2, GRID) - blur(op.log(average + 0.06), 1)
    probe, enrolled = (departures * departures * seen).sum([1, 2]) / (seen.sum([1, 2]) + 1e-3)
    marked = (op.sqrt(probe * enrolled) - _EVEN) / (_MARKED - _EVEN)
    return 1 - _MOST_DISCOUNT * marked.clip(0, 1)
