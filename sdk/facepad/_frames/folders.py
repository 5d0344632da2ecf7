"""Finds the pictures and videos in a folder."""

from collections.abc import Iterator
from pathlib import Path

from facepad._frames.media import as_media
from facepad._frames.pictures import PICTURE_SUFFIXES
from facepad._frames.videos import VIDEO_SUFFIXES
from facepad.files import real_path

_SOUND_SUFFIXES = frozenset({".m4a", ".mka", ".weba", ".wma"})
"""These files start as videos do."""


def media_in(folder: Path, *skipped: Path) -> Iterator[Path]:
    """At any depth, sorted. Links are followed, as data sets are often made of them, but never in a circle."""
    closed = {real_path(path) for path in (folder, *skipped)}
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "__MACOSX")):
            continue
        if not path.is_dir():
            if _is_media(path):
                yield path
        elif real_path(path) not in closed:
            yield from media_in(path, *closed)


def _is_media(path: Path) -> bool:
    """A damaged file with a picture's or a video's name counts, so that it is reported."""
    suffix = path.suffix.lower()
    return suffix in PICTURE_SUFFIXES | VIDEO_SUFFIXES or (
        suffix not in _SOUND_SUFFIXES and bool(as_media(path).kind())
    )
