"""The built-in model: built on first use, then cached, so that a warm load imports no plugin."""

import hashlib
import importlib.util
import subprocess
import sys
from pathlib import Path

from facepad._runtime.engine import MACHINE
from facepad.errors import FacepadError, ModelError
from facepad.files import cache_folder

_PACKAGES = ("facepad", "facepad_plugins")
_NOT_IN_THE_MODEL = {
    "_cli",
    "_data",
    "_gallery",
    "_scans",
    "_training",
    "command",
    "evaluation",
    "simulation",
    "starters",
    "testing",
}
_KEPT_MODELS = 4


def default_model_path() -> Path:
    """Beside it is its optimised copy, with the suffix .ort and a checksum at its end."""
    path = cache_folder() / "models" / f"default-{_fingerprint()}.onnx"
    if not path.exists():
        _build(path)
    return path


def _fingerprint() -> str:
    """Changes with the code and weights that make the model. The pins of downloaded weights are in that code."""
    digest = hashlib.sha256(MACHINE.encode())
    for package in _PACKAGES:
        spec = importlib.util.find_spec(package)
        for folder in (spec and spec.submodule_search_locations) or ():
            for part in sorted(part for part in Path(folder).iterdir() if part.name not in _NOT_IN_THE_MODEL):
                for file in sorted(part.rglob("*")) if part.is_dir() else [part]:
                    if file.is_file() and file.parent.name != "__pycache__":
                        status = file.stat()
                        digest.update(f"{file} {status.st_size} {status.st_mtime_ns}\n".encode(errors="replace"))
    return digest.hexdigest()[:16]


def _build(path: Path) -> None:
    from filelock import FileLock

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_name("build.lock")):
            if path.exists():
                return
            for draft in path.parent.glob(".*.draft.*"):  # of a build that was killed
                draft.unlink(missing_ok=True)
            # In a process of its own, so that the builder's libraries do not stay in the app's memory.
            built = subprocess.run([sys.executable, "-P", "-m", "facepad._graph.default", path], stdout=subprocess.PIPE)
            if built.returncode:
                raise ModelError(built.stdout.decode(errors="replace").strip() or "Cannot build the built-in model.")
            for old in sorted(path.parent.glob("default-*.onnx"), key=lambda old: old.stat().st_mtime)[:-_KEPT_MODELS]:
                old.unlink(missing_ok=True)
                old.with_suffix(".ort").unlink(missing_ok=True)
    except OSError as error:
        raise FacepadError(
            f"Cannot use the cache {path.parent}: {error.strerror}; set FACEPAD_CACHE to a folder that can be written."
        ) from error
