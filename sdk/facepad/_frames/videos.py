"""Reads video files into frames. The decoder's own planes are used in place wherever they can be."""

import math
import struct
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np

from facepad._frames.frame import Frame, Orientation
from facepad._frames.media import MediaSource, as_media
from facepad.errors import InputError

if TYPE_CHECKING:
    import av
    from av.container import InputContainer

VIDEO_SUFFIXES = frozenset(
    {".3gp", ".avi", ".m2ts", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts", ".webm", ".wmv", ".y4m"}
)

# Naming the containers keeps out playlists, which make FFmpeg open other files and addresses.
_CONTAINERS = "mov,avi,matroska,mpeg,mpegts,asf,yuv4mpegpipe"
_FFMPEG_BT709, _FFMPEG_FULL_RANGE = 1, 2


def is_video(source: MediaSource) -> bool:
    """By its content or, where that does not say, by its name, so that a damaged video is reported as one."""
    media = as_media(source)
    return kind == "video" if (kind := media.kind()) else Path(media.name).suffix.lower() in VIDEO_SUFFIXES


@contextmanager
def open_video(source: MediaSource) -> Iterator["InputContainer"]:
    """The file's container, which has a video stream. FFmpeg's errors in the block become `InputError`."""
    import av

    media = as_media(source)
    try:
        with (
            nullcontext(f"file:{media.content}") if isinstance(media.content, Path) else media.open() as file,
            av.open(file, "r", options={"format_whitelist": _CONTAINERS}) as container,
        ):
            if not container.streams.video:
                raise InputError(f"{media} has no video stream.")
            yield container
    except av.FFmpegError as error:
        if media.kind() == "picture":
            raise InputError(f"{media} is a picture, not a video.") from error
        raise InputError(f"Cannot read the video {media}: {error.strerror}; copy or export it again.") from error


def read_video(source: MediaSource) -> Iterator[tuple[Frame, float]]:
    """Each frame that decodes, with its time in milliseconds. The header's frame count is not used."""
    import av

    with open_video(media := as_media(source)) as container:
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
            raise InputError(f"No frame of the video {media} can be decoded; copy or export it again.")


def frame_of(picture: "av.VideoFrame") -> Frame:
    """A decoded picture as a frame, turned and mirrored as a player shows it."""
    orientation = orientation_of(picture)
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


def orientation_of(picture: "av.VideoFrame") -> Orientation:
    """From its display matrix, which takes (x, y) to (ax + cy, bx + dy)."""
    from av.sidedata.sidedata import SideDataContainer, Type

    # `picture.side_data` would make a reference cycle, which keeps each frame's pixels until a collection.
    matrix = SideDataContainer(picture).get(Type.DISPLAYMATRIX)  # type: ignore[call-arg]
    a, b, _, c, d = struct.unpack_from("=5i", bytes(matrix)) if matrix else (1, 0, 0, 0, 1)
    mirrored = a * d < b * c
    quarter_turns = math.atan2(b, -a if mirrored else a) / (math.pi / 2)
    return {"rotation": round(quarter_turns) % 4 * 90, "mirrored": mirrored}
