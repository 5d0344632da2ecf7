"""Evaluation protocols, their metrics and their reports. docs/evaluation.md is the manual."""

from facepad.evaluation import metrics
from facepad.evaluation.device import evaluate_device
from facepad.evaluation.method import Method
from facepad.evaluation.oulu_npu.evaluate import evaluate_oulu_npu
from facepad.evaluation.oulu_npu.simulate import simulate_oulu_npu
from facepad.evaluation.pad import evaluate_pad
from facepad.evaluation.report import Report
from facepad.evaluation.run import Extras
from facepad.evaluation.scores import evaluate_scores
from facepad.training.calibrate import calibrate
from facepad.training.runner import Runner

__all__ = [
    "Extras",
    "Method",
    "Report",
    "Runner",
    "calibrate",
    "evaluate_device",
    "evaluate_oulu_npu",
    "evaluate_pad",
    "evaluate_scores",
    "metrics",
    "simulate_oulu_npu",
]
