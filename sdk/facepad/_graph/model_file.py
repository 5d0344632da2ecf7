"""Turns a graph into a model file's bytes, and changes the thresholds in one. Neither needs a plugin."""

import dataclasses
from typing import Any

import numpy as np
import onnx

from facepad._graph.stages.recipe import Thresholds
from facepad._runtime.manifest import CHECKSUM_KEY, CHECKSUM_LENGTH, Manifest, checksum
from facepad.errors import InputError

THRESHOLDS = "thresholds"
"""The name of the initialiser that holds the thresholds for live, for attack, and for a match."""


def serialize(model: onnx.ModelProto, manifest: Manifest) -> bytes:
    """The manifest's thresholds go into the graph here, so the two cannot disagree."""
    live, attack = manifest.thresholds["live"], manifest.thresholds["attack"]
    if not 0 <= attack <= live <= 1:
        raise InputError(f"Thresholds must have 0 ≤ attack ≤ live ≤ 1, not attack {attack} and live {live}.")
    values = np.array([live, attack, manifest.matcher["threshold"] if manifest.matcher else np.inf], np.float32)
    for declared in (model.graph.input, model.graph.initializer):
        for item in [item for item in declared if item.name == THRESHOLDS]:
            declared.remove(item)
    model.graph.initializer.append(onnx.numpy_helper.from_array(values, THRESHOLDS))
    model.producer_name = "facepad"
    onnx.helper.set_model_props(model, manifest.to_metadata())
    # Protocol buffers merge when they are joined, which puts the checksum's value at the very end of the file.
    closing = onnx.ModelProto()
    onnx.helper.set_model_props(closing, {CHECKSUM_KEY: "0" * CHECKSUM_LENGTH})
    content = model.SerializeToString() + closing.SerializeToString()
    return content[:-CHECKSUM_LENGTH] + checksum(content)


def with_thresholds(content: bytes, pad: Thresholds | None = None, match: tuple[float, str] | None = None) -> bytes:
    """The same model with other thresholds. `match` is the matcher's threshold, and how it was set."""
    model = onnx.load_model_from_string(content)
    manifest = Manifest.from_json(next(item.value for item in model.metadata_props if item.key == "facepad.manifest"))
    changes: dict[str, Any] = {"thresholds": pad._asdict()} if pad else {}
    if match and manifest.matcher:
        changes["matcher"] = manifest.matcher | {"threshold": match[0], "method": match[1]}
    return serialize(model, dataclasses.replace(manifest, **changes))
