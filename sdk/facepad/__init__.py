"""Tells a live face from a print or a screen, and checks whose face it is."""

import importlib
from typing import TYPE_CHECKING, Any

from facepad._frames.frame import Frame
from facepad._runtime.comparison import Comparison
from facepad._runtime.pipeline import Pipeline
from facepad._runtime.results import DetectedFace, Result
from facepad._runtime.session import Challenge, Session
from facepad.codes import Action, Reason, Verdict
from facepad.errors import FacepadError

if TYPE_CHECKING:
    from facepad import evaluation
    from facepad._gallery.gallery import Gallery
    from facepad._graph.assemble import build
    from facepad._training.train import train
    from facepad._verifier.refusal import EvidenceError
    from facepad._verifier.verifier import ServerResult, Verifier

__version__ = "0.1.0"

__all__ = [
    "Action",
    "Challenge",
    "Comparison",
    "DetectedFace",
    "EvidenceError",
    "FacepadError",
    "Frame",
    "Gallery",
    "Pipeline",
    "Reason",
    "Result",
    "ServerResult",
    "Session",
    "Verdict",
    "Verifier",
    "build",
    "evaluation",
    "train",
]

# These need heavy libraries, which an app that only checks frames should not load.
_LAZY = {
    "EvidenceError": "facepad._verifier.refusal",
    "Gallery": "facepad._gallery.gallery",
    "ServerResult": "facepad._verifier.verifier",
    "Verifier": "facepad._verifier.verifier",
    "build": "facepad._graph.assemble",
    "evaluation": "facepad.evaluation",
    "train": "facepad._training.train",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'facepad' has no attribute {name!r}")
    module = importlib.import_module(_LAZY[name])
    return module if module.__name__ == f"facepad.{name}" else getattr(module, name)
