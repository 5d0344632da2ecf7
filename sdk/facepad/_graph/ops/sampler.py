"""The one piece that reads pixels. It gathers only the bytes that a crop needs, so frame size does not add cost."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from facepad._frames.frame import MAX_PLANE_BYTES, MAX_SIDE
from facepad._graph.ops.compose import branch
from facepad._graph.ops.tensor import Operand, Tensor, concat, const, maximum, minimum, op, stack, where
from facepad.codes import Color

_SNAPS = np.array([8, 8, 8, 8, 1024, 1024])
"""Steps to the unit for a region's centre, size and direction. Platforms differ in a network's last bits, and on a
region that is not snapped those would pick other nearest pixels, and move the score."""


class Region(NamedTuple):
    """A rectangle in the upright frame, in pixels."""

    center: Tensor
    """(2,): x, y."""
    size: Tensor
    """(2,): width, height."""
    direction: Tensor | None = None
    """(2,): the unit vector along its rows. None means upright, which is cheaper to sample."""

    @classmethod
    def around(cls, box: Tensor, grow: Operand = 1.0, direction: Tensor | None = None) -> Self:
        """Make a region from a `box` (x, y, width, height), `grow` times as large, with rows along `direction`."""
        return cls(box[:2] + box[2:] * 0.5, box[2:] * grow, direction)

    def kept_inside(self, frame_size: Tensor) -> Self:
        """Return an upright region, cut to `frame_size` and slid inside the frame, so that a crop needs no padding."""
        size = minimum(self.size, frame_size)
        return self._replace(center=minimum(maximum(self.center, size * 0.5), frame_size - size * 0.5), size=size)

    def to_frame(self, points: Tensor) -> Tensor:
        """Return `points` (..., 2) in the frame's pixels, given in the region's own coordinates, 0..1 each way."""
        offsets = (points - 0.5) * self.size
        if self.direction is not None:
            offsets = offsets @ (self.direction[[[0, 1], [1, 0]]] * [[1, 1], [-1, 1]])
        return offsets + self.center


class _Axis(NamedTuple):
    """How an upright x or y moves through the planes. Rotating and mirroring only swap and negate the strides."""

    first: Tensor
    last: Tensor
    stride: Tensor
    chroma_stride: Tensor
    chroma_scale: Tensor
    chroma_shift: Tensor

    def offsets(self, position: Tensor) -> tuple[Tensor, Tensor]:
        """Byte offsets into the first plane, and into the other two. Integers, as floats are wrong past 2²⁴."""
        inside = (position + self.first).clip(self.first, self.last)
        chroma = inside * self.chroma_scale + self.chroma_shift
        return inside.astype(np.int32) * self.stride, chroma.astype(np.int32) * self.chroma_stride


class Sampler(NamedTuple):
    """The frame as a stage sees it: upright, unmirrored RGB in 0..255. Pixel i covers coordinates i to i + 1."""

    size: Tensor
    """(2,): the upright width and height."""
    planes: tuple[Tensor, ...]
    origins: tuple[Tensor, ...]
    axes: tuple[_Axis, ...]
    color_matrix: Tensor
    color_shift: Tensor
    stand_in: tuple[Tensor, ...] = ()
    """A condition, and one buffer that is read in place of all three planes when it holds."""

    def crop(
        self,
        region: Region,
        pixels: int | tuple[int, int],
        *,
        bilinear: bool = False,
        supersample: int = 1,
        black_outside: bool = False,
    ) -> Tensor:
        """Resample a part of the frame.

        Args:
            region: What to crop.
            pixels: The result's side, or its width and height.
            bilinear: A sample blends four pixels. By default it reads the nearest.
            supersample: Each pixel is the mean of this many samples each way, so that a shrunken crop does not alias.
            black_outside: Outside the frame is black. By default the frame's edge repeats.

        Returns:
            (1, 3, height, width), RGB in 0..255.
        """
        width, height = (pixels, pixels) if isinstance(pixels, int) else pixels
        numbers = _finite(concat([part for part in region if part is not None]))
        count = 4 if region.direction is None else 6
        if not bilinear:
            numbers = op.round(numbers * _SNAPS[:count]) / _SNAPS[:count]
        x, y, across, down, *direction = op.split(numbers, outputs_count=count)
        across, down = across * _centers(width * supersample)[None, :], down * _centers(height * supersample)[:, None]
        if not direction:
            x, y = x + across, y + down
        else:
            cos, sin = direction
            x, y = (x + across * cos) - down * sin, (y + across * sin) + down * cos
        samples = (self._blend(x, y) if bilinear else self._read(x, y))[None]
        if supersample > 1:
            samples = op.average_pool(samples, kernel_shape=[supersample] * 2, strides=[supersample] * 2)
        rgb = self._to_rgb(samples, 1, 3, height, width)
        if black_outside:
            inside = self._covers(x, 0) * self._covers(y, 1)
            rgb = rgb * inside[supersample // 2 :: supersample, supersample // 2 :: supersample]
        return rgb

    def sample(self, points: Tensor, *, bilinear: bool = True) -> Tensor:
        """Return the colours (3, ...) at `points` (..., 2), of fixed shape. Unless `bilinear`, the nearest pixel's."""
        points = _finite(points)
        x, y = points[..., 0], points[..., 1]
        return self._to_rgb(self._blend(x, y) if bilinear else self._read(x, y), 3, *x.shape)

    def part(self, corner: Tensor, size: Tensor) -> Self:
        """Return the rectangle of whole pixels with this `corner` (x, y) and `size`, as a frame of its own."""
        axes = (
            axis._replace(first=axis.first + start, last=axis.first + end)
            for axis, start, end in zip(self.axes, corner, corner + size - 1, strict=True)
        )
        return self._replace(size=size, axes=tuple(axes))

    def resample(self, region: Region, pixels: Tensor) -> Tensor:
        """Return an upright `region` as RGB (3, height, width), at a size in `pixels` (2,) that need not be fixed."""
        quarters = [op.range(const(0.25), count, const(0.5)) / count - 0.5 for count in pixels]
        x, y = (center + side * at for center, side, at in zip(region.center, region.size, quarters, strict=True))
        shape = concat([[1, 3], pixels[[1, 0]].astype(np.int64)])
        samples = op.reshape(self._gather(x[None, :], y[:, None]), shape * [1, 1, 2, 2])
        rgb = self._to_rgb(op.average_pool(samples, kernel_shape=[2, 2], strides=[2, 2]), -1)
        return op.reshape(rgb, shape[1:])

    def _read(self, x: Tensor, y: Tensor) -> Tensor:
        return self._gather(x, y).reshape(3, *np.broadcast_shapes(x.shape, y.shape))

    def _gather(self, x: Tensor, y: Tensor) -> Tensor:
        across, down = self.axes[0].offsets(x), self.axes[1].offsets(y)
        addresses = [((across[i > 0] + origin) + down[i > 0]).reshape(-1) for i, origin in enumerate(self.origins)]
        samples = concat([op.gather_elements(*pair) for pair in zip(self.planes, addresses, strict=True)])
        if self.stand_in:  # chosen here, as a branch around the planes would copy them
            is_used, buffer = self.stand_in
            samples = branch(is_used, op.gather_elements(buffer, concat(addresses)), samples)
        return samples.astype(np.float32)

    def _blend(self, x: Tensor, y: Tensor) -> Tensor:
        x, y = x - 0.5, y - 0.5
        left, top = op.floor(x), op.floor(y)
        corners = self._read(stack([left, left + 1])[None], stack([top, top + 1])[:, None])
        upper, lower = corners[:, 0], corners[:, 1]
        rows = upper + (lower - upper) * (y - top)
        first, second = rows[:, 0], rows[:, 1]
        return first + (second - first) * (x - left)

    def _to_rgb(self, samples: Tensor, *shape: int) -> Tensor:
        return op.gemm(self.color_matrix, samples.reshape(3, -1), self.color_shift).clip(0, 255).reshape(*shape)

    def _covers(self, position: Tensor, axis: int) -> Tensor:
        return ((position >= 0) & (position < self.size[axis])).astype(np.float32)


def open_frame(planes: tuple[Tensor, ...], layout: Tensor) -> tuple[Sampler, Tensor]:
    """The sampler for the model's inputs, and whether they are valid. It must not be used when they are not."""
    numbers = layout.astype(np.float64)  # exact, where products of int32 could overflow
    buffer_size, rotation, mirrored, color = numbers[:2], numbers[2], numbers[3], numbers[4]
    strides = numbers[[[6, 5], [8, 7], [8, 7]]]  # (plane, axis of the buffer)
    offsets = numbers[9:]
    chroma_scale = where(color.equals(Color.RGB.code), const(1, np.float64), 0.5)
    scales = stack([1, chroma_scale, chroma_scale])[:, None]
    spans = op.floor((buffer_size - 1) * scales) * strides
    lengths = concat([op.shape(plane) for plane in planes]).astype(np.float64)
    lowest = [1, 1, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0]
    highest = [MAX_SIDE, MAX_SIDE, 270, 1, len(Color) - 1] + [MAX_PLANE_BYTES] * 7
    ends = offsets + spans.sum(1)
    is_valid = concat(
        [
            (numbers >= lowest) & (numbers <= highest),
            (ends < lengths) & (ends < MAX_PLANE_BYTES),
            (op.floor(rotation / 90) * 90).equals(rotation)[None],
        ]
    ).all()

    orientation = (rotation / 90 + mirrored * 4).clip(0, 7).astype(np.int64)
    source_axes, flipped = const(_SOURCE_AXES)[orientation], const(_FLIPPED, np.float64)[orientation]
    size = buffer_size[source_axes]
    signed = (strides[:, source_axes] * (1 - flipped * 2)).astype(np.int32)
    origins = (offsets + (spans[:, source_axes] * flipped).sum(1)).astype(np.int32)
    # Read from its far end, an odd side starts with a chroma sample that covers one pixel.
    halved = size * chroma_scale
    shifts = ((halved - op.floor(halved)) * flipped).astype(np.float32)
    size, chroma_scale = size.astype(np.float32), chroma_scale.astype(np.float32)
    last = size - 1
    axes = tuple(_Axis(const(0.0), last[i], signed[0, i], signed[1, i], chroma_scale, shifts[i]) for i in (0, 1))
    to_rgb = const(_TO_RGB)[color.clip(0, len(Color) - 1).astype(np.int64)]
    return Sampler(size, planes, tuple(origins), axes, to_rgb[:, :3], to_rgb[:, 3:]), is_valid


def _finite(values: Tensor) -> Tensor:
    """NaN casts to a different integer on each platform, and products of huge values make NaN."""
    return where(abs(values) < 1e7, values, 0)


def _centers(count: int) -> NDArray[np.float64]:
    return (np.arange(count) + 0.5) / count - 0.5


def _yuv_to_rgb(red: float, blue: float, full_range: bool) -> NDArray[np.float64]:
    """(3, 4): the matrix and its shift, from the standard's luma weights for red and blue."""
    luma = np.array([red, 1 - red - blue, blue])
    to_yuv = np.array([luma, (np.eye(3)[2] - luma) / (2 - 2 * blue), (np.eye(3)[0] - luma) / (2 - 2 * red)])
    gains, zeros = ([1, 1, 1], [0, 128, 128]) if full_range else ([255 / 219, 255 / 224, 255 / 224], [16, 128, 128])
    matrix = np.linalg.inv(to_yuv) * gains
    return np.column_stack([matrix, -matrix @ zeros])


_TO_RGB = np.array(
    [np.eye(3, 4)]
    + [_yuv_to_rgb(*weights, full) for weights in ((0.299, 0.114), (0.2126, 0.0722)) for full in (True, False)]
)
# For 0°, 90°, 180° and 270°, then the same mirrored: the buffer's axis under upright x and y, and which run backwards.
_SOURCE_AXES = [[0, 1], [1, 0]] * 4
_FLIPPED = [[0, 0], [1, 0], [1, 1], [0, 1], [1, 0], [0, 0], [0, 1], [1, 1]]
