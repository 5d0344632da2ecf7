"""Evaluation protocols, their metrics and their reports. docs/evaluation.md is the manual."""

from facepad._data.runner import Runner
from facepad._training.calibrate import calibrate
from facepad.evaluation import metrics
from facepad.evaluation.device.evaluate import evaluate_device
from facepad.evaluation.matching.calibrate import calibrate_matcher
from facepad.evaluation.matching.evaluate import MatchingMethod, evaluate_matching
from facepad.evaluation.matching.uhdb11 import evaluate_uhdb11
from facepad.evaluation.pad.crops import write_crops
from facepad.evaluation.pad.cross import evaluate_cross
from facepad.evaluation.pad.evaluate import evaluate_pad
from facepad.evaluation.pad.method import Method
from facepad.evaluation.pad.oulu_npu import evaluate_oulu_npu
from facepad.evaluation.pad.run import Extras
from facepad.evaluation.pad.scores import evaluate_scores
from facepad.evaluation.protocols.oulu_npu.simulate import simulate_oulu_npu
from facepad.evaluation.protocols.uhdb11.manifest import write_uhdb11_manifest
from facepad.evaluation.protocols.uhdb11.simulate import simulate_uhdb11
from facepad.evaluation.reports.report import Report

__all__ = [
    "Extras",
    "MatchingMethod",
    "Method",
    "Report",
    "Runner",
    "calibrate",
    "calibrate_matcher",
    "evaluate_cross",
    "evaluate_device",
    "evaluate_matching",
    "evaluate_oulu_npu",
    "evaluate_pad",
    "evaluate_scores",
    "evaluate_uhdb11",
    "metrics",
    "simulate_oulu_npu",
    "simulate_uhdb11",
    "write_crops",
    "write_uhdb11_manifest",
]
