"""Finds the pictures and videos in a folder."""

from collections.abc import Iterator
from pathlib import Path

from facepad._frames.pictures import PICTURE_SUFFIXES
from facepad._frames.videos import VIDEO_SUFFIXES
from facepad.files import real_path


def media_in(folder: Path, *skipped: Path) -> Iterator[Path]:
    """At any depth, sorted. Links are followed, as data sets are often made of them, but never in a circle."""
    closed = {real_path(path) for path in (folder, *skipped)}
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "__MACOSX")):
            continue
        if not path.is_dir():
            if path.suffix.lower() in PICTURE_SUFFIXES | VIDEO_SUFFIXES:
                yield path
        elif real_path(path) not in closed:
            yield from media_in(path, *closed)
