"""Copies of models that ONNX Runtime has optimised for this machine. They load several times as fast."""

import contextlib
import hashlib
from pathlib import Path

from facepad._runtime.engine import MACHINE, Engine
from facepad._runtime.manifest import CHECKSUM_LENGTH, checksum_ok
from facepad.errors import FacepadError
from facepad.files import cache_folder, replacing

_KEPT = 3


def write_copy(content: bytes, path: Path) -> None:
    """It ends with its own checksum."""
    with replacing(path) as draft:
        Engine(content, optimized_copy=draft)
        digest = _digest(draft, draft.stat().st_size)
        with draft.open("ab") as file:
            file.write(digest)


def is_intact(path: Path) -> bool:
    if not path.exists() or (size := path.stat().st_size - CHECKSUM_LENGTH) < 0:
        return False
    with path.open("rb") as file:
        file.seek(size)
        return file.read() == _digest(path, size)


def cached_copy(content: bytes) -> Path | None:
    """A model file's copy, made on first use. None if it cannot be: the file itself then loads, or says why not."""
    key = hashlib.sha256(MACHINE.encode() + content[-CHECKSUM_LENGTH:]).hexdigest()[:32]
    path = cache_folder() / "models" / f"file-{key}.ort"
    with contextlib.suppress(OSError, FacepadError):
        if not is_intact(path):
            if not checksum_ok(content):
                return None
            drop_old(path.parent, "file-*.ort")
            write_copy(content, path)
        return path
    return None


def drop_old(folder: Path, pattern: str) -> None:
    for old in sorted(folder.glob(pattern), key=lambda old: old.stat().st_mtime)[:-_KEPT]:
        with contextlib.suppress(PermissionError):  # Windows keeps a file that another process has mapped
            old.unlink(missing_ok=True)


def _digest(path: Path, size: int) -> bytes:
    """Of its first `size` bytes, in pieces, as a copy is four times its model's size."""
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while piece := file.read(min(size - file.tell(), 1 << 20)):
            digest.update(piece)
    return digest.hexdigest().encode()
