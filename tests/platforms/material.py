"""Pictures and altered model files for the hosts' tests."""

import shutil

import numpy as np
import onnx
from PIL import Image, ImageOps

from facepad._runtime.manifest import CHECKSUM_LENGTH, checksum
from facepad_export.self_test import self_test_files

LIVE = "bona_fide/specdiff_Example1_live_background.JPG"
LIVE_AGAIN = "bona_fide/specdiff_Example1_live_flash.JPG"
STRANGER = "bona_fide/specdiff_Example2_live_background.JPG"
PRINT = "print/specdiff_Example2_spoof_background.jpg"


def picture(path, longest=640):
    with Image.open(path) as opened:
        upright = ImageOps.exif_transpose(opened).convert("RGB")
    upright.thumbnail((longest, longest))
    return np.asarray(upright)


def handheld(rgb, count):
    """Frames that sway as a hand does."""
    height, width, _ = rgb.shape
    corners = ((round(4 + 4 * np.sin(index / 2)), round(4 + 4 * np.cos(index / 3))) for index in range(count))
    return [rgb[y : y + height - 8, x : x + width - 8] for x, y in corners]


def with_cases(exported, folder, pipeline, cases):
    """A copy of an exported folder, with another self-test."""
    shutil.copytree(exported, folder, dirs_exist_ok=True)
    for name, content in self_test_files(pipeline, cases).items():
        (folder / name).write_bytes(content)
    return folder


def altered(content, change):
    """A model file with a right checksum, after `change` has had its way with the graph."""
    model = onnx.load_model_from_string(content)
    change(model)
    changed = model.SerializeToString() + onnx.ModelProto(doc_string="0" * CHECKSUM_LENGTH).SerializeToString()
    return changed[:-CHECKSUM_LENGTH] + checksum(changed)


def with_metadata(content, name, change):
    def edit(model):
        entry = next(entry for entry in model.metadata_props if entry.key == f"facepad.{name}")
        entry.value = change(entry.value)

    return altered(content, edit)


def flipped(content):
    middle = len(content) // 2
    return content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]
