"""Builds the built-in model: `python -m facepad.graph.default FILE`. A failure is one sentence on standard output."""

import sys

from facepad.errors import FacepadError
from facepad.files import write_atomically
from facepad.graph.join import join
from facepad.graph.stages import Stages
from facepad.interfaces.registry import Registry

if __name__ == "__main__":
    try:
        registry = Registry()
        write_atomically(sys.argv[1], join(Stages.create(registry.recipe(), registry)))
    except FacepadError as error:
        sys.stdout.buffer.write(str(error).encode(errors="replace"))
        sys.exit(1)
