"""Where pretrained files are kept."""

import os
from pathlib import Path

from facepad.files import cache_folder

OFFLINE_FOLDER = "FACEPAD_WEIGHTS"
"""An environment variable: a folder in which weights are looked for first, and in each of its own folders."""


def weights_path(file_name: str, sha256: str) -> Path:
    """Where the file is, or will be once it has been fetched."""
    if folder := os.environ.get(OFFLINE_FOLDER):
        if (offline := Path(folder, file_name)).exists():
            return offline
        if below := sorted(Path(folder).glob(f"*/{file_name}")):
            return below[0]
    return cache_folder() / "weights" / sha256[:16] / file_name
