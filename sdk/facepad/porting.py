"""What a port to another platform needs: the model file's inputs, operators and formats, and camera layouts."""

from facepad._frames.buffers import Buffer, camera_buffer
from facepad._frames.frame import Bytes
from facepad._frames.samples import selfie
from facepad._graph.ops.portability import check_portability, operator_list
from facepad._runtime.inputs import settings, template_rows
from facepad._runtime.manifest import Manifest
from facepad._runtime.migration import model_upgrades
from facepad._runtime.weight_files import OFFLINE_FOLDER

__all__ = [
    "OFFLINE_FOLDER",
    "Buffer",
    "Bytes",
    "Manifest",
    "camera_buffer",
    "check_portability",
    "model_upgrades",
    "operator_list",
    "selfie",
    "settings",
    "template_rows",
]
