"""Reads evidence, which anyone may have written. docs/backend.md describes the format."""

import io
import re
import struct
from typing import NamedTuple

import numpy as np
from PIL.JpegImagePlugin import JpegImageFile

from facepad._frames.frame import Bytes, Frame
from facepad._runtime.tickets import (
    EVIDENCE_HEAD,
    MAX_EVIDENCE_BYTES,
    MAX_FRAME_PIXELS,
    MAX_FRAME_SIDE,
    MAX_FRAMES,
    SHORTEST_GAP_MS,
)
from facepad._verifier.refusal import EvidenceError, Refusal
from facepad.errors import InputError

_FRAME_HEAD = struct.Struct(">II")
# Only the segments that the model writes, so the decoder never meets metadata, a second size or a progressive scan.
_JPEG_HEAD = re.compile(
    rb"\xff\xd8\xff\xc0\x00\x11\x08(?P<size>.{4})\x03\x01\x22\x00\x02\x11\x00\x03\x11\x00"
    rb"\xff\xdb\x00\x43\x00.{64}\xff\xc4\x00\xd2.{208}\xff\xda\x00\x0c\x03\x01\x00\x02\x00\x03\x00\x00\x3f\x00",
    re.DOTALL,
)
_MARKER, _END_OF_IMAGE = re.compile(rb"\xff[^\x00]"), b"\xff\xd9"


class RecordedFrame(NamedTuple):
    timestamp_ms: int
    jpeg: bytes

    def decode(self) -> Frame:
        """The planes as they were coded, which are those that the device judged."""
        try:
            luma = self._decode("L", 1)
            chroma = self._decode("YCbCr", 2).ravel()  # at half the size, libjpeg does not interpolate chroma
        except (OSError, SyntaxError) as error:
            raise _damaged("a frame cannot be decoded") from error
        height, width = luma.shape
        return Frame.from_yuv420(luma, chroma[1:], chroma[2:], width, height, uv_pixel_stride=3)

    def _decode(self, mode: str, reduction: int) -> Bytes:
        picture = JpegImageFile(io.BytesIO(self.jpeg))
        picture.draft(mode, (picture.width // reduction, picture.height // reduction))
        return np.asarray(picture)


class Evidence(NamedTuple):
    ticket: str
    frames: list[RecordedFrame]

    @property
    def span_ms(self) -> int:
        return self.frames[-1].timestamp_ms - self.frames[0].timestamp_ms if self.frames else 0


def read_evidence(content: bytes) -> Evidence:
    """Every limit is checked before a pixel is decoded."""
    if not isinstance(content, bytes | bytearray | memoryview):
        raise InputError(f"Evidence is the bytes from `session.evidence()`, not {type(content).__name__}.")
    if memoryview(content).nbytes > MAX_EVIDENCE_BYTES:
        raise _too_large(f"{MAX_EVIDENCE_BYTES:,} bytes")
    stream = io.BytesIO(content)
    magic, version, ticket_length = struct.unpack("4sBB", _read(stream, 6))
    if magic != EVIDENCE_HEAD[:4]:
        raise _damaged("it does not start with FPEV")
    if version != EVIDENCE_HEAD[4]:
        raise EvidenceError(Refusal.DAMAGED, f"The evidence has format {version}, which is unknown; upgrade facepad.")
    ticket = _read(stream, ticket_length).decode("ascii", "replace")

    frames: list[RecordedFrame] = []
    while first := stream.read(1):
        if len(frames) == MAX_FRAMES:
            raise _too_large(f"{MAX_FRAMES} frames")
        timestamp_ms, size = _FRAME_HEAD.unpack(first + _read(stream, _FRAME_HEAD.size - 1))
        if frames and timestamp_ms < frames[-1].timestamp_ms + SHORTEST_GAP_MS:
            raise _damaged(f"its frames are out of order, or less than {SHORTEST_GAP_MS} ms apart")
        frames.append(RecordedFrame(timestamp_ms, _checked_jpeg(_read(stream, size))))
    return Evidence(ticket, frames)


def _checked_jpeg(jpeg: bytes) -> bytes:
    head = _JPEG_HEAD.match(jpeg)
    if not head or not jpeg.endswith(_END_OF_IMAGE) or _MARKER.search(jpeg, head.end(), len(jpeg) - 1):
        raise _damaged("a frame is not a JPEG as the model writes it")
    height, width = struct.unpack(">HH", head["size"])
    if width * height > MAX_FRAME_PIXELS or max(width, height) > MAX_FRAME_SIDE:
        raise _too_large(f"{MAX_FRAME_PIXELS:,} pixels a frame, and {MAX_FRAME_SIDE:,} a side")
    if not all(side and side % 16 == 0 for side in (width, height)):
        raise _damaged("a frame's sides are not multiples of 16")
    return jpeg


def _read(stream: io.BytesIO, count: int) -> bytes:
    if len(content := stream.read(count)) < count:
        raise _damaged("it is cut short")
    return content


def _damaged(problem: str) -> EvidenceError:
    return EvidenceError(Refusal.DAMAGED, f"The evidence is damaged: {problem}; send the session's bytes unchanged.")


def _too_large(limit: str) -> EvidenceError:
    return EvidenceError(Refusal.TOO_LARGE, f"The evidence is over the limit of {limit}, which no session passes.")
