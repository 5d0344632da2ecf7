"""Builds the built-in model: `python -m facepad.graph.default FILE`. A failure is one sentence on standard output."""

import sys

from facepad.errors import FacepadError
from facepad.graph.join import build

if __name__ == "__main__":
    try:
        build().save(sys.argv[1])
    except FacepadError as error:
        sys.stdout.buffer.write(str(error).encode(errors="replace"))
        sys.exit(1)
