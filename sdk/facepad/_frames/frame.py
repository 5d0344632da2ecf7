"""A camera frame: three strided byte planes, a colour matrix and an orientation. No pixel is copied or converted."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self, TypedDict, Unpack

import numpy as np
from numpy.typing import NDArray

from facepad.codes import Color
from facepad.errors import InputError

Bytes = NDArray[np.uint8]
"""A NumPy array of uint8."""
Buffer = Bytes | bytes | bytearray | memoryview

MAX_SIDE = 32_768
MAX_PLANE_BYTES = 2**31 - 1


class Orientation(TypedDict, total=False):
    rotation: int
    """Degrees clockwise that turn the buffer upright: 0, 90, 180 or 270."""
    mirrored: bool
    """The upright buffer is a mirror image, as a selfie preview is."""


class YuvOptions(Orientation, total=False):
    full_range: bool
    """True (the default, and Android's) for 0..255, False for video's 16..235."""
    matrix: Literal["bt601", "bt709"]


class Strides(NamedTuple):
    row: int
    pixel: int


@dataclass(frozen=True, eq=False, repr=False)
class Frame:
    """A camera frame or a picture. Make one with a `from_*` method; contiguous pixels are not copied.

    Every such method takes `rotation`, the clockwise degrees (0, 90, 180 or 270) that turn the buffer upright, and
    `mirrored`, which says that the upright buffer is a mirror image. Results are in pixels of the upright, unmirrored
    picture. A buffer that does not fit its size or type raises `InputError`.

    Its three `planes` hold what `color` names. `width` and `height` are the buffer's, before it is rotated.
    """

    planes: tuple[Bytes, Bytes, Bytes]
    width: int
    height: int
    color: Color
    strides: tuple[Strides, Strides]
    """The strides of the first plane, and those of the other two."""
    rotation: int = 0
    mirrored: bool = False
    scale: float = 1.0
    """Pixels of the original for each pixel here, when a large file was decoded at reduced size."""

    def __post_init__(self) -> None:
        if self.rotation not in (0, 90, 180, 270):
            raise InputError(f"The rotation must be 0, 90, 180 or 270 degrees clockwise, not {self.rotation}.")
        if not (0 < self.width <= MAX_SIDE and 0 < self.height <= MAX_SIDE):
            raise InputError(f"A frame's sides must be 1 to {MAX_SIDE} pixels, not {self.width}×{self.height}.")
        is_rgb = self.color is Color.RGB
        for index, (name, plane) in enumerate(zip("RGB" if is_rgb else "YUV", self.planes, strict=True)):
            row, pixel = self.strides[min(index, 1)]
            step = 1 if is_rgb or index == 0 else 2
            row_bytes = (self.width - 1) // step * pixel + 1
            if pixel < 1 or row < row_bytes:
                raise InputError(f"The {name} plane's strides (row {row}, pixel {pixel}) do not fit its width.")
            needed = (self.height - 1) // step * row + row_bytes
            if plane.size < needed:
                raise InputError(f"The {name} plane has {plane.size} bytes, but its size and strides need {needed}.")
            if max(plane.size, row, pixel) > MAX_PLANE_BYTES:
                raise InputError(f"The {name} plane is over the limit of 2 GiB; reduce the picture.")

    def __repr__(self) -> str:
        return f"Frame({self.width}×{self.height} {self.color}, rotation={self.rotation}, mirrored={self.mirrored})"

    @property
    def layout(self) -> NDArray[np.int32]:
        """The model file's `layout` input."""
        first, others = self.strides
        head = self.width, self.height, self.rotation, bool(self.mirrored), self.color.code
        return np.array([*head, *first, *others, 0, 0, 0], np.int32)

    @classmethod
    def from_rgb(cls, array: Bytes, **orientation: Unpack[Orientation]) -> Self:
        """Make a frame from an RGB array.

        Args:
            array: uint8 pixels of shape (height, width, 3).
            **orientation: `rotation` and `mirrored`.
        """
        return cls._interleaved(array, "RGB", orientation)

    @classmethod
    def from_bgr(cls, array: Bytes, **orientation: Unpack[Orientation]) -> Self:
        """Make a frame from a BGR array, as OpenCV gives.

        Args:
            array: uint8 pixels of shape (height, width, 3).
            **orientation: `rotation` and `mirrored`.
        """
        return cls._interleaved(array, "BGR", orientation)

    @classmethod
    def from_rgba(cls, array: Bytes, **orientation: Unpack[Orientation]) -> Self:
        """Make a frame from an RGBA array, ignoring alpha.

        Args:
            array: uint8 pixels of shape (height, width, 4).
            **orientation: `rotation` and `mirrored`.
        """
        return cls._interleaved(array, "RGBA", orientation)

    @classmethod
    def from_bgra(cls, array: Bytes, **orientation: Unpack[Orientation]) -> Self:
        """Make a frame from a BGRA array, ignoring alpha.

        Args:
            array: uint8 pixels of shape (height, width, 4).
            **orientation: `rotation` and `mirrored`.
        """
        return cls._interleaved(array, "BGRA", orientation)

    @classmethod
    def from_gray(cls, array: Bytes, **orientation: Unpack[Orientation]) -> Self:
        """Make a frame from a greyscale array.

        Args:
            array: uint8 pixels of shape (height, width).
            **orientation: `rotation` and `mirrored`.
        """
        return cls._interleaved(array[..., None] if np.ndim(array) == 2 else array, "L", orientation)

    @classmethod
    def from_nv21(cls, data: Buffer, width: int, height: int, **options: Unpack[YuvOptions]) -> Self:
        """Make a frame from an NV21 buffer.

        Args:
            data: The Y plane, then interleaved V and U, with no padding.
            width: The buffer's width in pixels.
            height: The buffer's height in pixels.
            **options: As for `from_yuv420`.
        """
        y, chroma = _split_packed(data, width, height)
        return cls.from_yuv420(y, chroma[1:], chroma, width, height, uv_pixel_stride=2, **options)

    @classmethod
    def from_nv12(cls, data: Buffer, width: int, height: int, **options: Unpack[YuvOptions]) -> Self:
        """Make a frame from an NV12 buffer.

        Args:
            data: The Y plane, then interleaved U and V, with no padding.
            width: The buffer's width in pixels.
            height: The buffer's height in pixels.
            **options: As for `from_yuv420`.
        """
        y, chroma = _split_packed(data, width, height)
        return cls.from_yuv420(y, chroma, chroma[1:], width, height, uv_pixel_stride=2, **options)

    @classmethod
    def from_i420(cls, data: Buffer, width: int, height: int, **options: Unpack[YuvOptions]) -> Self:
        """Make a frame from an I420 buffer.

        Args:
            data: The Y plane, then U, then V, with no padding.
            width: The buffer's width in pixels.
            height: The buffer's height in pixels.
            **options: As for `from_yuv420`.
        """
        y, chroma = _split_packed(data, width, height)
        return cls.from_yuv420(y, chroma, chroma[chroma.size // 2 :], width, height, **options)

    @classmethod
    def from_yuv420(
        cls,
        y: Buffer,
        u: Buffer,
        v: Buffer,
        width: int,
        height: int,
        *,
        y_row_stride: int | None = None,
        uv_row_stride: int | None = None,
        uv_pixel_stride: int = 1,
        **options: Unpack[YuvOptions],
    ) -> Self:
        """Make a frame from three strided planes, as Android's YUV_420_888 gives them.

        Args:
            y: The luma plane.
            u: The U plane, at half the width and height.
            v: The V plane, with the same strides as U.
            width: The buffer's width in pixels.
            height: The buffer's height in pixels.
            y_row_stride: Bytes from one luma row to the next. By default rows have no padding.
            uv_row_stride: The same for U and V.
            uv_pixel_stride: Bytes from one U or V sample to the next: 1 if planar, 2 if interleaved.
            **options: `rotation`, `mirrored`, `matrix` ("bt601", the default, or "bt709") and `full_range` (True, the
                default, for 0..255; False for 16..235).
        """
        rest: dict[str, Any] = dict(options)
        matrix, full_range = rest.pop("matrix", "bt601"), rest.pop("full_range", True)
        if matrix not in ("bt601", "bt709"):
            raise InputError(f"The colour matrix must be 'bt601' or 'bt709', not {matrix!r}.")
        color = Color(f"{matrix}_{'full' if full_range else 'limited'}")
        luma = Strides(y_row_stride or width, 1)
        chroma = Strides(uv_row_stride or (width + 1) // 2 * uv_pixel_stride, uv_pixel_stride)
        return cls((_flat(y), _flat(u), _flat(v)), width, height, color, (luma, chroma), **rest)

    @classmethod
    def _interleaved(cls, array: Bytes, order: str, orientation: Orientation) -> Self:
        if not isinstance(array, np.ndarray) or array.shape[2:] != (len(order),):
            found = f"shape {array.shape}" if isinstance(array, np.ndarray) else type(array).__name__
            raise InputError(f"Expected a NumPy array of shape (height, width, {len(order)}), not {found}.")
        height, width, channels = array.shape
        flat, strides = _flat(array), Strides(width * channels, channels)
        red, green, blue = (flat[max(order.find(channel), 0) :] for channel in "RGB")
        return cls((red, green, blue), width, height, Color.RGB, (strides, strides), **orientation)


def _flat(data: Buffer) -> Bytes:
    array = data if isinstance(data, np.ndarray) else np.asarray(memoryview(data))
    if array.dtype != np.uint8:
        raise InputError(f"Pixels must be uint8 in 0..255, not {array.dtype}; scale and convert them first.")
    return array.ravel()


def _split_packed(data: Buffer, width: int, height: int) -> tuple[Bytes, Bytes]:
    flat = _flat(data)
    expected = width * height + 2 * ((width + 1) // 2) * ((height + 1) // 2)
    if flat.size != expected:
        raise InputError(
            f"A packed {width}×{height} YUV frame has {expected} bytes, not {flat.size}; "
            "for padded rows use Frame.from_yuv420."
        )
    return flat[: width * height], flat[width * height :]
