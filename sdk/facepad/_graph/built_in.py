"""Builds a built-in model, given its recipe and a path as arguments. A failure is one sentence on standard output."""

import sys
from pathlib import Path

from facepad._graph.assemble import build
from facepad._runtime.engine import Engine
from facepad._runtime.manifest import CHECKSUM_LENGTH, checksum
from facepad.errors import FacepadError, ModelError
from facepad.files import replacing


def _write(recipe: str, path: Path) -> None:
    model = build(recipe)
    with replacing(path.with_suffix(".ort")) as draft:
        try:
            Engine(model.content, optimized_copy=draft)
        except ModelError as error:  # the model itself has just been loaded
            raise OSError("the disk may be full") from error
        copy = draft.read_bytes()
        draft.write_bytes(copy + checksum(copy + bytes(CHECKSUM_LENGTH)))
    model.save(path)


if __name__ == "__main__":
    try:
        _write(sys.argv[1], Path(sys.argv[2]))
    except FacepadError as error:
        sys.stdout.buffer.write(str(error).encode(errors="replace"))
        sys.exit(1)
