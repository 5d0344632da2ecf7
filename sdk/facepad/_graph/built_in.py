"""Builds a built-in model, given its recipe, its path's stem and any matcher. A failure is one sentence on stdout."""

import json
import logging
import sys
from pathlib import Path

from facepad._graph.assemble import build
from facepad._graph.stages.registry import Registry
from facepad._runtime.built_in import MatcherChoice, model_path
from facepad._runtime.optimized import write_copy
from facepad._runtime.pipeline import Pipeline
from facepad.errors import FacepadError, ModelError
from facepad.files import write_atomically


def _build(recipe: str, stem: Path, matcher: str) -> None:
    registry = Registry()
    model = build(recipe, matcher=matcher or None, registry=registry)
    [name] = (stage["name"] for stage in model.manifest.stages if stage["kind"] == "matcher")
    _write(model, model_path(stem, name))
    if not matcher and (wanted := registry.recipe(recipe).matcher):
        files = registry.create("matcher", wanted).weights if name != wanted.name else ()
        choice = MatcherChoice(name, wanted.name, [(file.file_name, file.sha256) for file in files])
        write_atomically(stem.with_suffix(".json"), json.dumps(choice._asdict()))


def _write(model: Pipeline, path: Path) -> None:
    try:
        write_copy(model.content, path.with_suffix(".ort"))
    except ModelError as error:  # the model itself has just been loaded
        raise FacepadError(f"Cannot write {path.with_suffix('.ort')}: the disk may be full.") from error
    write_atomically(path, model.content)


if __name__ == "__main__":
    logging.getLogger("facepad").disabled = True  # a fallback is announced when the model is used to match
    try:
        _build(sys.argv[1], Path(sys.argv[2]), sys.argv[3])
    except FacepadError as error:
        sys.stdout.buffer.write(str(error).encode(errors="replace"))
        sys.exit(1)
