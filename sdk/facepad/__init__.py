"""Tells a live face from a print or a screen, and checks whose face it is."""

from facepad.codes import Action, Reason, Verdict
from facepad.errors import FacepadError
from facepad.frames.frame import Frame
from facepad.runtime.pipeline import Pipeline
from facepad.runtime.results import DetectedFace, Result

__version__ = "0.1.0"

__all__ = [
    "Action",
    "DetectedFace",
    "FacepadError",
    "Frame",
    "Pipeline",
    "Reason",
    "Result",
    "Verdict",
]
