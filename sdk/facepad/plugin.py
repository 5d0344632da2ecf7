"""Everything that a plugin needs. docs/plugin-api.md is the reference."""

from facepad._graph.ops.algebra import least_squares
from facepad._graph.ops.compose import argument, branch, map_rows, network, scan_while, to_model
from facepad._graph.ops.layers import prelu
from facepad._graph.ops.sampler import Region, Sampler
from facepad._graph.ops.tensor import Tensor, concat, const, length, maximum, minimum, op, stack, where
from facepad._graph.session.gestures import GESTURE_LANDMARKS
from facepad._graph.stages.captures import Capture, find_media
from facepad._graph.stages.crops import box_crop
from facepad._graph.stages.downloads import from_hugging_face, from_url, from_wheel
from facepad._graph.stages.embedding import ARCFACE_POINTS, EmbeddingMatcher, aligned
from facepad._graph.stages.estimators import EstimatorClassifier
from facepad._graph.stages.faces import POINT_NAMES, Detections, Face
from facepad._graph.stages.findings import Finding, Observation
from facepad._graph.stages.hooks import RegisterCommand, RegisterDataSet, RegisterRecipe, RegisterStage, hookimpl
from facepad._graph.stages.interfaces import (
    Booleans,
    Classifier,
    Detector,
    Feature,
    Floats,
    Matcher,
    NumpyFeature,
    QualityGate,
    Scan,
    SessionStep,
)
from facepad._graph.stages.recipe import Choice, Recipe, Thresholds
from facepad._graph.stages.registry import Registry
from facepad._graph.stages.weights import Weights
from facepad._graph.vision.probe import compile_function
from facepad.errors import InputError, PluginError

__all__ = [
    "ARCFACE_POINTS",
    "GESTURE_LANDMARKS",
    "POINT_NAMES",
    "Booleans",
    "Capture",
    "Choice",
    "Classifier",
    "Detections",
    "Detector",
    "EmbeddingMatcher",
    "EstimatorClassifier",
    "Face",
    "Feature",
    "Finding",
    "Floats",
    "InputError",
    "Matcher",
    "NumpyFeature",
    "Observation",
    "PluginError",
    "QualityGate",
    "Recipe",
    "Region",
    "RegisterCommand",
    "RegisterDataSet",
    "RegisterRecipe",
    "RegisterStage",
    "Registry",
    "Sampler",
    "Scan",
    "SessionStep",
    "Tensor",
    "Thresholds",
    "Weights",
    "aligned",
    "argument",
    "box_crop",
    "branch",
    "compile_function",
    "concat",
    "const",
    "find_media",
    "from_hugging_face",
    "from_url",
    "from_wheel",
    "hookimpl",
    "least_squares",
    "length",
    "map_rows",
    "maximum",
    "minimum",
    "network",
    "op",
    "prelu",
    "scan_while",
    "stack",
    "to_model",
    "where",
]
