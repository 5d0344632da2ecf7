"""Everything that a plugin needs. docs/plugin-api.md is the reference."""

from facepad.errors import InputError, PluginError
from facepad.graph.compose import argument, branch, map_rows, network, scan_while, to_model
from facepad.graph.faces import POINT_NAMES, Detections, Face
from facepad.graph.gestures import GESTURE_LANDMARKS
from facepad.graph.probe import compile_function
from facepad.graph.sampler import Region, Sampler
from facepad.graph.tensor import Tensor, concat, const, length, maximum, minimum, op, stack, where
from facepad.interfaces.estimators import EstimatorClassifier
from facepad.interfaces.hooks import RegisterCommand, RegisterRecipe, RegisterStage, hookimpl
from facepad.interfaces.recipe import Choice, Recipe
from facepad.interfaces.registry import Registry
from facepad.interfaces.stages import (
    Booleans,
    Classifier,
    Detector,
    Feature,
    Floats,
    Matcher,
    NumpyFeature,
    Scan,
    Thresholds,
)
from facepad.weights import Weights, from_url, from_wheel

__all__ = [
    "GESTURE_LANDMARKS",
    "POINT_NAMES",
    "Booleans",
    "Choice",
    "Classifier",
    "Detections",
    "Detector",
    "EstimatorClassifier",
    "Face",
    "Feature",
    "Floats",
    "InputError",
    "Matcher",
    "NumpyFeature",
    "PluginError",
    "Recipe",
    "Region",
    "RegisterCommand",
    "RegisterRecipe",
    "RegisterStage",
    "Registry",
    "Sampler",
    "Scan",
    "Tensor",
    "Thresholds",
    "Weights",
    "argument",
    "branch",
    "compile_function",
    "concat",
    "const",
    "from_url",
    "from_wheel",
    "hookimpl",
    "length",
    "map_rows",
    "maximum",
    "minimum",
    "network",
    "op",
    "scan_while",
    "stack",
    "to_model",
    "where",
]
