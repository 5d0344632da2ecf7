"""A picture as the cameras of each platform would hand it over."""

from typing import Literal, NamedTuple, get_args

import cv2
import numpy as np

from facepad._frames.frame import Bytes, Frame, Strides
from facepad.codes import Color

Format = Literal["camera2", "camera2-planar", "nv21", "ios-nv12", "ios-bgra", "rgba"]
FORMATS: tuple[Format, ...] = get_args(Format)


class Buffer(NamedTuple):
    """A frame as one block of bytes, with the layout that describes it."""

    data: bytes
    layout: tuple[int, ...]
    """The model file's `layout`, with `data` given for all three planes."""

    def to_frame(self) -> Frame:
        """Return the same pixels as a `Frame`."""
        width, height, rotation, mirrored, color, *rest = self.layout
        first, second, third = (np.frombuffer(self.data, np.uint8)[offset:] for offset in rest[4:])
        strides = Strides(*rest[:2]), Strides(*rest[2:4])
        return Frame((first, second, third), width, height, list(Color)[color], strides, rotation, bool(mirrored))


def camera_buffer(rgb: Bytes, kind: Format, rotation: int = 0, mirrored: bool = False) -> Buffer:
    """Lay a picture out as a platform's camera would.

    Args:
        rgb: An upright uint8 picture of shape (height, width, 3).
        kind: "camera2", "camera2-planar", "nv21", "ios-nv12", "ios-bgra" or "rgba".
        rotation: The clockwise degrees that will turn the buffer upright.
        mirrored: Store a mirror image.

    Returns:
        The buffer, whose layout undoes the rotation and the mirroring.
    """
    stored = np.ascontiguousarray(np.rot90(rgb[:, ::-1] if mirrored else rgb, rotation // 90))
    height, width, _ = stored.shape
    data, *rest = _interleaved(stored, kind) if kind in ("rgba", "ios-bgra") else _yuv(stored, kind)
    return Buffer(data, (width, height, rotation, int(mirrored), *rest))


def _interleaved(rgb: Bytes, kind: Format) -> tuple[bytes, *tuple[int, ...]]:
    is_ios = kind == "ios-bgra"
    pixels = cv2.cvtColor(rgb, cv2.COLOR_RGB2BGRA if is_ios else cv2.COLOR_RGB2RGBA)
    data, row = _rows(np.asarray(pixels), padded=is_ios)
    return data, Color.RGB.code, row, 4, row, 4, *((2, 1, 0) if is_ios else (0, 1, 2))


def _yuv(rgb: Bytes, kind: Format) -> tuple[bytes, *tuple[int, ...]]:
    yvu, color = np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2YCrCb), np.uint8), Color.BT601_FULL
    if kind == "ios-nv12":
        limited = (yvu - [0.0, 128, 128]) * [219, 224, 224] / 255 + [16, 128, 128]
        yvu, color = limited.round().astype(np.uint8), Color.BT601_LIMITED
    luma, luma_row = _rows(yvu[..., 0], padded=kind != "nv21")
    vu, start = yvu[::2, ::2, 1:], len(luma)
    if kind == "camera2-planar":
        (u, row), (v, _) = _rows(vu[..., 1], padded=True), _rows(vu[..., 0], padded=True)
        return luma + u + v, color.code, luma_row, 1, row, 1, 0, start, start + len(u)
    u_first = kind == "ios-nv12"
    chroma, row = _rows(vu[..., ::-1] if u_first else vu, padded=kind != "nv21")
    return luma + chroma, color.code, luma_row, 1, row, 2, 0, start + (not u_first), start + u_first


def _rows(plane: Bytes, *, padded: bool) -> tuple[bytes, int]:
    """The bytes and the row stride. As on Android, the last row has no padding."""
    rows = plane.reshape(len(plane), -1)
    padding = 64 - rows.shape[1] % 64 if padded else 0
    data = np.pad(rows, ((0, 0), (0, padding))).tobytes()
    return data[: len(data) - padding], rows.shape[1] + padding
