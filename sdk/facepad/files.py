"""Where facepad keeps files, and writing them so that none is ever left half done."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from facepad.errors import FacepadError

PathLike = str | os.PathLike[str]


def cache_folder() -> Path:
    return Path(os.environ.get("FACEPAD_CACHE") or platformdirs.user_cache_dir("facepad"))


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a draft path, which takes the place of `path` only when the block succeeds."""
    target = Path(path).resolve()
    draft = target.with_name(f".{secrets.token_hex(6)}.draft{target.suffix}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise FacepadError(f"Cannot write {path}: {error.strerror or error}.") from error


def write_atomically(path: PathLike, content: bytes | str) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
