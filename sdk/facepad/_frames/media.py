"""A picture or a video as a caller holds it: a path, bytes or an open file. Its content says which it is."""

import inspect
import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Literal

from facepad.errors import InputError
from facepad.files import PathLike

MAX_STREAM_BYTES = 2**30
"""The most that is read into memory from a file that cannot seek."""

_HEAD_BYTES = 800
# HEIC and AVIF are MP4's container with a picture's brand. TIFF is left out, as cameras' raw files start like it.
_PICTURE = re.compile(
    rb"\xff\xd8\xff|\x89PNG|GIF8[79]a|RIFF....WEBP|....ftyp(?:....){0,8}?(?:mif1|msf1|hei[cx]|avi[fs])", re.DOTALL
)
_VIDEO = re.compile(
    rb"\0...(?:ftyp(?!M4[ABP] |crx )|moov|mdat|wide|free)|RIFF....AVI |\x1a\x45\xdf\xa3|\0\0\x01\xba|\x30\x26\xb2\x75"
    rb"|YUV4MPEG2|(?:G.{187}){4}|(?:....G.{187}){4}",  # the last two are MPEG-TS, plain and as camcorders write it
    re.DOTALL,
)


@dataclass(frozen=True)
class Media:
    """It can be read more than once."""

    name: str
    """What messages call it."""
    content: Path | BinaryIO

    def __str__(self) -> str:
        return self.name

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        """At its start. A caller's file stays open."""
        if isinstance(self.content, Path):
            with self.content.open("rb") as file:
                yield file
        else:
            self.content.seek(0)
            yield self.content

    def kind(self) -> Literal["picture", "video"] | None:
        """None if its first bytes do not say, or cannot be read. A pipe is left unread."""
        try:
            if isinstance(self.content, Path) and not self.content.is_file():
                return None
            with self.open() as file:
                head = file.read(_HEAD_BYTES)
        except OSError:
            return None
        return "picture" if _PICTURE.match(head) else "video" if _VIDEO.match(head) else None


MediaSource = PathLike | bytes | bytearray | memoryview | BinaryIO | Media
"""A file's path, its bytes, or the file itself, open in binary mode."""


def as_media(source: MediaSource, name: str = "the given data") -> Media:
    """`name` is for a source that has none of its own."""
    if isinstance(source, Media):
        return source
    if isinstance(source, str | os.PathLike):
        return Media(str(source), Path(source))
    if isinstance(source, bytes | bytearray | memoryview):
        return Media(name, io.BytesIO(source))
    if not hasattr(source, "read"):
        raise InputError(
            f"Expected a path, a file's bytes, an open file or a Frame, not {type(source).__name__}: an array does not "
            "say its channel order, so wrap it with Frame.from_bgr (OpenCV) or Frame.from_rgb."
        )
    if isinstance(own_name := getattr(source, "name", None), str):
        name = own_name
    if inspect.iscoroutinefunction(source.read):
        raise InputError(f"Cannot read {name}, which is asynchronous; give its bytes, or an upload's `.file`.")
    try:
        is_binary, can_seek = isinstance(source.read(0), bytes), hasattr(source, "seekable") and source.seekable()
    except (OSError, ValueError) as error:  # it is closed, or open only for writing
        raise InputError(f"Cannot read {name} ({error}); open it with the mode 'rb'.") from error
    if not is_binary:
        raise InputError(f"Cannot read {name} as text; open it with the mode 'rb'.")
    return Media(name, source if can_seek else _in_memory(source, name))


def _in_memory(stream: BinaryIO, name: str) -> BinaryIO:
    copy = io.BytesIO()
    while block := stream.read(2**20):
        copy.write(block)
        if copy.tell() > MAX_STREAM_BYTES:
            raise InputError(f"{name} is over the limit of 1 GiB for a stream; save it as a file first.")
    return copy
