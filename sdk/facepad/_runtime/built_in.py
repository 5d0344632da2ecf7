"""The built-in models: built on first use, then cached, so that a warm load imports no plugin."""

import hashlib
import importlib.util
import json
import logging
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from facepad._runtime.engine import MACHINE
from facepad._runtime.manifest import checksum_ok
from facepad._runtime.optimized import drop_old, is_intact
from facepad._runtime.weight_files import weights_path
from facepad.errors import FacepadError, InputError, ModelError
from facepad.files import cache_folder, remove_drafts

RECIPES = ("default", "small")
MATCHERS = ("mobilefacenet", "relight3d", "sface")
_PACKAGES = ("facepad", "facepad_plugins")
_NOT_IN_THE_MODEL = {
    "_cli",
    "_data",
    "_gallery",
    "_scans",
    "_training",
    "_verifier",
    "command",
    "evaluation",
    "simulation",
    "starters",
    "testing",
}


class BuiltIn(NamedTuple):
    content: bytes
    optimized: Path
    stands_in_for: str | None
    """The recipe's own matcher, if the model has its fallback for lack of weights."""


class MatcherChoice(NamedTuple):
    """Which matcher a recipe was built with. It is cached beside the models."""

    name: str
    wanted: str
    missing: list[tuple[str, str]]
    """The name and SHA-256 of each weights file that the wanted one lacked."""


def built_in_model(recipe: str, matcher: str | None = None) -> BuiltIn:
    """With no `matcher`, it has the recipe's own, or the fallback until that one's weights have come."""
    if recipe not in RECIPES:
        raise InputError(
            f"The built-in models are {' and '.join(RECIPES)}, not {recipe!r}; make any other with `facepad build`."
        )
    if matcher not in (None, *MATCHERS):
        raise InputError(
            f"The built-in matchers are {', '.join(MATCHERS)}, not {matcher!r}; add any other with `facepad build`."
        )
    stem = cache_folder() / "models" / f"{recipe}-{_fingerprint()}"
    try:
        return _cached(stem, matcher) or _build(recipe, stem, matcher)
    except OSError as error:
        raise FacepadError(
            f"Cannot use the cache {stem.parent}: {error.strerror}; set FACEPAD_CACHE to a folder that can be written."
        ) from error


def announce_fallback(wanted: str, used: str) -> None:
    logging.getLogger("facepad").warning(
        f"The matcher is {used}, which is less accurate, as {wanted}'s weights could not be downloaded; "
        "`facepad weights fetch` tries again."
    )


def model_path(stem: Path, matcher: str) -> Path:
    return stem.with_name(f"{stem.name}-{matcher}.onnx")


def _cached(stem: Path, matcher: str | None) -> BuiltIn | None:
    choice = _read_choice(stem.with_suffix(".json"))
    if not (name := matcher or (choice and choice.name)):
        return None
    path = model_path(stem, name)
    content = _read_intact(path)
    stands_in_for = choice.wanted if choice and choice.missing and not matcher else None
    return BuiltIn(content, path.with_suffix(".ort"), stands_in_for) if content else None


def _read_choice(path: Path) -> MatcherChoice | None:
    """None if it is missing or damaged, or if the weights that were missing have come."""
    try:
        choice = MatcherChoice(**json.loads(path.read_bytes()))
        return None if choice.missing and all(weights_path(*file).exists() for file in choice.missing) else choice
    except (FileNotFoundError, ValueError, TypeError):
        return None


def _read_intact(path: Path) -> bytes | None:
    """None if the model or its copy is missing or damaged."""
    content = path.read_bytes() if path.exists() else b""
    return content if checksum_ok(content) and is_intact(path.with_suffix(".ort")) else None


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


def _build(recipe: str, stem: Path, matcher: str | None) -> BuiltIn:
    from filelock import FileLock

    folder = stem.parent
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "build.lock"):
        if cached := _cached(stem, matcher):
            return cached
        remove_drafts(folder)
        # In a process of its own, so that the builder's libraries do not stay in the app's memory.
        command = [sys.executable, "-P", "-m", "facepad._graph.built_in", recipe, str(stem), matcher or ""]
        built = subprocess.run(command, stdout=subprocess.PIPE)
        if built.returncode or not (cached := _cached(stem, matcher)):
            raise ModelError(built.stdout.decode(errors="replace").strip() or "Cannot build the built-in model.")
        for suffix in (".onnx", ".ort", ".json"):
            drop_old(folder, f"{recipe}-*{suffix}")
        return cached
