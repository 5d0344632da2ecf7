"""The built-in models: built on first use, then cached, so that a warm load imports no plugin."""

import contextlib
import hashlib
import importlib.util
import subprocess
import sys
from pathlib import Path

from facepad._runtime.engine import MACHINE
from facepad._runtime.manifest import checksum_ok
from facepad.errors import FacepadError, InputError, ModelError
from facepad.files import cache_folder

RECIPES = ("default", "small")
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
_KEPT_MODELS = 3


def built_in_model(recipe: str) -> tuple[bytes, Path]:
    """The model file's bytes, and the path of its optimised copy."""
    if recipe not in RECIPES:
        raise InputError(
            f"The built-in models are {' and '.join(RECIPES)}, not {recipe!r}; make any other with `facepad build`."
        )
    path = cache_folder() / "models" / f"{recipe}-{_fingerprint()}.onnx"
    try:
        return _read_intact(path) or _build(recipe, path), path.with_suffix(".ort")
    except OSError as error:
        raise FacepadError(
            f"Cannot use the cache {path.parent}: {error.strerror}; set FACEPAD_CACHE to a folder that can be written."
        ) from error


def _read_intact(path: Path) -> bytes | None:
    """None if the model or its copy is missing or damaged."""
    content, copy = (file.read_bytes() if file.exists() else b"" for file in (path, path.with_suffix(".ort")))
    return content if checksum_ok(content) and checksum_ok(copy) else None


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


def _build(recipe: str, path: Path) -> bytes:
    from filelock import FileLock

    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name("build.lock")):
        if cached := _read_intact(path):
            return cached
        for draft in path.parent.glob(".*.draft.*"):  # of a build that was killed
            draft.unlink(missing_ok=True)
        # In a process of its own, so that the builder's libraries do not stay in the app's memory.
        command = [sys.executable, "-P", "-m", "facepad._graph.built_in", recipe, str(path)]
        if (built := subprocess.run(command, stdout=subprocess.PIPE)).returncode:
            raise ModelError(built.stdout.decode(errors="replace").strip() or "Cannot build the built-in model.")
        for old in sorted(path.parent.glob(f"{recipe}-*.onnx"), key=lambda old: old.stat().st_mtime)[:-_KEPT_MODELS]:
            with contextlib.suppress(PermissionError):  # Windows keeps a file that another process has mapped
                old.with_suffix(".ort").unlink(missing_ok=True)
                old.unlink(missing_ok=True)
        return path.read_bytes()
