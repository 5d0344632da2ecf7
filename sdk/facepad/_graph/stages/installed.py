"""The installed plugins behind a finished model file, for the few jobs that the file cannot do alone."""

import functools
import json
from typing import Any

from facepad._graph.stages.loaded import LoadedStage
from facepad._graph.stages.recipe import Choice
from facepad._graph.stages.registry import Registry
from facepad._runtime.manifest import Manifest
from facepad.errors import PluginError


def installed_stage(manifest: Manifest, kind: str) -> LoadedStage[Any]:
    """The model's detector or matcher, made again with its options."""
    return _create(json.dumps(next(record for record in manifest.stages if record["kind"] == kind)))


@functools.lru_cache(maxsize=4)
def _create(record_json: str) -> LoadedStage[Any]:
    record = json.loads(record_json)
    loaded: LoadedStage[Any] = LoadedStage.create(record["kind"], Choice(record["name"], record["options"]), Registry())
    recorded = {file["sha256"] for file in record["weights"]}
    needed = [file for file in loaded.stage.weights if file.identifies]
    if not all({file.sha256, (file.original or file).sha256} & recorded for file in needed):
        raise PluginError(
            f"The installed {loaded} has other weights than the model's; install {record['distribution']} "
            f"{record['version']}, or build the model again."
        )
    return loaded
