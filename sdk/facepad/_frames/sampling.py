"""Takes evenly spaced frames from a file, and decodes as little else as the codec allows."""

from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from facepad._frames.frame import Bytes, Frame
from facepad._frames.pictures import read_picture, read_rgb
from facepad._frames.videos import frame_of, is_video, open_video, orientation_of
from facepad.errors import InputError
from facepad.files import PathLike

if TYPE_CHECKING:
    import av
    from av.container import InputContainer


class _Packet(NamedTuple):
    time: int | None
    is_key: bool


def sample_frames(
    path: PathLike, count: int | None, among: Collection[int] | None = None
) -> Iterator[tuple[int, Frame | None]]:
    """`count` frames of a video (None for all), each with its number from 0; a picture is its own frame 0.

    With `among`, only frames with those numbers are taken. A frame that does not decode comes as None.
    """
    if not is_video(path):
        yield 0, read_picture(path)
        return
    for number, picture in _sample_video(path, count, among):
        yield number, picture and frame_of(picture)


def sample_rgb(path: PathLike, count: int | None) -> Iterator[tuple[int, Bytes]]:
    """Those of the same frames that decode, as upright (H, W, 3) arrays."""
    if not is_video(path):
        yield 0, read_rgb(path)[0]
        return
    for number, picture in _sample_video(path, count, None):
        if picture:
            orientation = orientation_of(picture)
            upright = np.rot90(picture.to_ndarray(format="rgb24"), -orientation["rotation"] // 90)
            yield number, np.ascontiguousarray(upright[:, ::-1] if orientation["mirrored"] else upright, np.uint8)


def _spread(total: int, count: int | None, among: Collection[int] | None) -> list[int]:
    """The middles of `count` equal parts."""
    numbers = [number for number in range(total) if among is None or number in among]
    if count is None or count >= len(numbers):
        return numbers
    return [numbers[(2 * part + 1) * len(numbers) // (2 * count)] for part in range(count)]


def _sample_video(
    path: PathLike, count: int | None, among: Collection[int] | None
) -> Iterator[tuple[int, "av.VideoFrame | None"]]:
    with open_video(path) as container:
        stream = container.streams.video[0]
        if stream.codec_context is None:
            raise InputError(f"The video {path} has an unknown codec; export it again as H.264.")
        stream.codec_context.thread_count = 1  # files are worked on side by side
        if stream.codec_context.codec.intra_only and 0 < len(stream.index_entries) == stream.frames:
            wanted = _spread(stream.frames, count, among)
            pictures = _by_seeking(container, wanted)
        else:  # the header's count may be wrong, so the packets are counted
            packets = [_Packet(packet.pts, packet.is_keyframe) for packet in _packets(container)]
            wanted = _spread(len(packets), count, among if packets else None)
            pictures = _from_key_frames(path, packets, wanted)
        missing = set(wanted)
        for number, picture in pictures:
            if number in missing:
                missing.remove(number)
                yield number, picture
        if len(missing) == len(wanted) and (wanted or among is None):
            raise InputError(f"No sampled frame of the video {path} can be decoded; copy or export it again.")
        yield from ((number, None) for number in sorted(missing))


def _by_seeking(container: "InputContainer", wanted: Sequence[int]) -> Iterator[tuple[int, "av.VideoFrame"]]:
    """When every frame stands alone and is in the index, as in MJPEG, the others are not even read from disk."""
    stream = container.streams.video[0]
    for number in wanted:
        container.seek(stream.index_entries[number].timestamp, stream=stream, any_frame=True)
        if packet := next(_packets(container), None):
            yield from ((number, picture) for picture in _decode(stream, packet) or _decode(stream, None))


def _from_key_frames(
    path: PathLike, packets: Sequence[_Packet], wanted: Sequence[int]
) -> Iterator[tuple[int, "av.VideoFrame"]]:
    """Decodes from the key frame before each wanted frame."""
    times = [packet.time for packet in packets]
    shown = np.arange(len(times)) if None in times else np.argsort(np.array(times), kind="stable")
    numbers, keys = np.argsort(shown), np.flatnonzero([packet.is_key for packet in packets])
    needed = np.zeros(len(packets) + 1, bool)
    for number in wanted:
        # A frame that is stored after a key frame but shown before it also needs the frames before that one.
        starts = keys[(keys <= shown[number]) & (numbers[keys] <= number)]
        needed[starts.max(initial=0) : shown[number] + 1] = True
    with open_video(path) as container:
        stream = container.streams.video[0]
        for place, packet in zip(range(len(packets)), _packets(container), strict=False):
            if needed[place]:
                packet.pts = int(numbers[place])  # the decoder hands it on to the picture
                pictures = _decode(stream, packet)
                if not needed[place + 1]:
                    pictures += _decode(stream, None)
                    stream.codec_context.flush_buffers()
                yield from ((picture.pts, picture) for picture in pictures if picture.pts is not None)


def _packets(container: "InputContainer") -> Iterator["av.Packet[Any]"]:
    return (packet for packet in container.demux(container.streams.video[0]) if packet.size)


def _decode(stream: "av.VideoStream", packet: "av.Packet[Any] | None") -> list["av.VideoFrame"]:
    import av

    try:
        return stream.decode(packet)
    except av.FFmpegError:
        return []
