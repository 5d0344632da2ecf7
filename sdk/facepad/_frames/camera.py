"""Reads a webcam, and records clips."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction

import numpy as np

from facepad._frames.frame import Bytes, Frame
from facepad.errors import InputError
from facepad.files import PathLike, replacing


def read_camera(number: int) -> Iterator[tuple[Frame, float]]:
    """Each frame, with its time in milliseconds."""
    import cv2

    camera = cv2.VideoCapture(number)
    try:
        has_frame, bgr = camera.read()
        if not has_frame:
            raise InputError(f"Cannot open camera {number}; check that it is plugged in, allowed, and not in use.")
        while has_frame:
            yield Frame.from_bgr(np.asarray(bgr, np.uint8)), time.perf_counter() * 1000
            has_frame, bgr = camera.read()
    finally:
        camera.release()


@contextmanager
def recording(path: PathLike) -> Iterator[Callable[[Bytes, float], None]]:
    """Yields `add(rgb, timestamp_ms)`. The clip is barely compressed, as texture is what tells attacks apart."""
    import av

    with replacing(path) as draft, av.open(f"file:{draft}", "w") as container:
        stream = container.add_stream("libx264", rate=30, options={"crf": "12", "preset": "ultrafast"})
        encoder = stream.codec_context
        encoder.time_base = millisecond = Fraction(1, 1000)
        start_ms: float | None = None

        def add(rgb: Bytes, timestamp_ms: float) -> None:
            nonlocal start_ms
            if start_ms is None:
                start_ms = timestamp_ms
                encoder.height, encoder.width = (side // 2 * 2 for side in rgb.shape[:2])  # H.264 needs even sides
            picture = av.VideoFrame.from_ndarray(np.ascontiguousarray(rgb[: encoder.height, : encoder.width]), "rgb24")
            picture.pts, picture.time_base = round(timestamp_ms - start_ms), millisecond
            container.mux(stream.encode(picture))

        yield add
        container.mux(stream.encode())
