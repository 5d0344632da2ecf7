"""Reads video files into frames. The decoder's own planes are used in place wherever they can be."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np

from facepad._frames.frame import Frame, Orientation
from facepad.errors import InputError
from facepad.files import PathLike

if TYPE_CHECKING:
    import av
    from av.container import InputContainer

VIDEO_SUFFIXES = frozenset({".3gp", ".avi", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".webm", ".wmv", ".y4m"})

# Naming the containers keeps out playlists, which make FFmpeg open other files and addresses.
_CONTAINERS = "mov,avi,matroska,mpeg,mpegts,asf,yuv4mpegpipe"
_FFMPEG_BT709, _FFMPEG_FULL_RANGE = 1, 2


def is_video(path: PathLike) -> bool:
    return Path(path).suffix.lower() in VIDEO_SUFFIXES


@contextmanager
def open_video(path: PathLike) -> Iterator["InputContainer"]:
    """The file's container, which has a video stream. FFmpeg's errors in the block become `InputError`."""
    import av

    try:
        with av.open(f"file:{path}", options={"format_whitelist": _CONTAINERS}) as container:
            if not container.streams.video:
                raise InputError(f"{path} has no video stream.")
            yield container
    except av.FFmpegError as error:
        raise InputError(f"Cannot read the video {path}: {error.strerror}; copy or export it again.") from error


def read_video(path: PathLike) -> Iterator[tuple[Frame, float]]:
    """Each frame that decodes, with its time in milliseconds. The header's frame count is not used."""
    import av

    with open_video(path) as container:
        stream = container.streams.video[0]
        count = 0
        for packet in container.demux(stream):
            try:
                pictures = packet.decode()
            except av.InvalidDataError:
                continue
            for picture in pictures:
                seconds = count / float(stream.guessed_rate or 30) if picture.time is None else picture.time
                yield frame_of(picture), seconds * 1000
                count += 1
        if count == 0:
            raise InputError(f"No frame of the video {path} can be decoded; copy or export it again.")


def frame_of(picture: "av.VideoFrame") -> Frame:
    """A decoded picture as a frame, with its rotation tag applied."""
    orientation = _orientation(picture)
    if picture.format.name not in ("yuv420p", "yuvj420p"):
        return Frame.from_rgb(picture.to_ndarray(format="rgb24").astype(np.uint8, copy=False), **orientation)
    y, u, v = (np.frombuffer(memoryview(plane), np.uint8) for plane in picture.planes)
    matrix: Literal["bt601", "bt709"] = "bt709" if picture.colorspace == _FFMPEG_BT709 else "bt601"
    return Frame.from_yuv420(
        y,
        u,
        v,
        picture.width,
        picture.height,
        y_row_stride=picture.planes[0].line_size,
        uv_row_stride=picture.planes[1].line_size,
        full_range=picture.color_range == _FFMPEG_FULL_RANGE or picture.format.name == "yuvj420p",
        matrix=matrix,
        **orientation,
    )


def _orientation(picture: "av.VideoFrame") -> Orientation:
    # FFmpeg's angle is anticlockwise.
    return {"rotation": round(-picture.rotation / 90) % 4 * 90}
