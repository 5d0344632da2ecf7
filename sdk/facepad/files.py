"""Where facepad keeps files, and writing them so that none is left half done, or lost to a mistyped name."""

import mmap
import os
import re
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import platformdirs

from facepad.errors import FacepadError

PathLike = str | os.PathLike[str]


class FileKind(NamedTuple):
    name: str
    pattern: bytes
    """A regular expression that the content of such a file starts with."""


ANY_FILE = FileKind("a file of the kind to be written", rb"(?!SQLite format 3\0)")
"""All but a gallery, which nothing may replace."""
MODEL_FILE = FileKind("a facepad model file", rb"\x08.*\n\x10facepad\.manifest\x12")
PICTURE_FILE = FileKind("a PNG or JPEG picture", rb"\x89PNG|\xff\xd8\xff")


def cache_folder() -> Path:
    return Path(os.environ.get("FACEPAD_CACHE") or platformdirs.user_cache_dir("facepad"))


def real_path(path: PathLike) -> Path:
    """Return `path` with its links followed. Unlike `Path.resolve`, it does not fail on a loop of them."""
    return Path(os.path.realpath(path))


def require_replaceable(path: PathLike, kind: FileKind = ANY_FILE) -> None:
    """Refuse a `path` that holds anything but an empty file or one of this `kind`."""
    with _writing(path):
        try:
            status = real_path(path).stat()
        except FileNotFoundError:
            return
        if not stat.S_ISREG(status.st_mode):
            raise OSError("it is a folder or a device; give the name of a file")
        if status.st_size:
            with real_path(path).open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
                is_of_kind = bool(re.match(kind.pattern, content, re.DOTALL))
            if not is_of_kind:
                raise OSError(f"it exists, and is not {kind.name}; choose another name, or delete it first")


@contextmanager
def replacing(path: PathLike, kind: FileKind = ANY_FILE, *, private: bool = False) -> Iterator[Path]:
    """Yield a draft path, which takes the place of `path` only when the block succeeds.

    Only a file of the same `kind` is replaced. A `private` file, and its draft, can be read by the owner alone.
    """
    require_replaceable(path, kind)
    target = real_path(path)
    draft = target.with_name(f".{secrets.token_hex(6)}.draft{Path(path).suffix}")
    with _writing(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.touch(0o600 if private else 0o666, exist_ok=False)
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def write_atomically(path: PathLike, content: bytes | str, kind: FileKind = ANY_FILE, *, private: bool = False) -> None:
    with replacing(path, kind, private=private) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)


def remove_drafts(folder: Path) -> None:
    """Delete what a killed writer left in a `folder` that no other process is writing to."""
    for draft in folder.glob(f".{'[0-9a-f]' * 12}.draft*"):
        draft.unlink(missing_ok=True)


@contextmanager
def _writing(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FacepadError(f"Cannot write {path}: {error.strerror or error}.") from error
