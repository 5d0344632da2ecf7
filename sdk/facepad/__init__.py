"""Tells a live face from a print or a screen, and checks whose face it is."""

import importlib
from typing import TYPE_CHECKING, Any

from facepad.codes import Action, Reason, Verdict
from facepad.errors import FacepadError
from facepad.frames.frame import Frame
from facepad.runtime.pipeline import Pipeline
from facepad.runtime.results import DetectedFace, Result
from facepad.runtime.session import Challenge, Session

if TYPE_CHECKING:
    from facepad import evaluation
    from facepad.gallery.gallery import Gallery
    from facepad.graph.join import build
    from facepad.training.train import train

__version__ = "0.1.0"

__all__ = [
    "Action",
    "Challenge",
    "DetectedFace",
    "FacepadError",
    "Frame",
    "Gallery",
    "Pipeline",
    "Reason",
    "Result",
    "Session",
    "Verdict",
    "build",
    "evaluation",
    "train",
]

# These need heavy libraries, which an app that only checks frames should not load.
_LAZY = {
    "Gallery": "facepad.gallery.gallery",
    "build": "facepad.graph.join",
    "evaluation": "facepad.evaluation",
    "train": "facepad.training.train",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'facepad' has no attribute {name!r}")
    module = importlib.import_module(_LAZY[name])
    return module if module.__name__ == f"facepad.{name}" else getattr(module, name)
