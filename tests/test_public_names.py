"""Every name that a released manual has shown stays where it is."""

import pkgutil

import pytest

NAMES = {
    "facepad": "Action Challenge DetectedFace FacepadError Frame Gallery Pipeline Reason Result Session Verdict build "
    "evaluation train",
    "facepad.evaluation": "Extras MatchingMethod Method Report Runner calibrate calibrate_matcher evaluate_device "
    "evaluate_matching evaluate_oulu_npu evaluate_pad evaluate_scores evaluate_uhdb11 metrics simulate_oulu_npu "
    "simulate_uhdb11 write_uhdb11_manifest",
    "facepad.plugin": "GESTURE_LANDMARKS POINT_NAMES Booleans Choice Classifier Detections Detector "
    "EstimatorClassifier Face Feature Floats InputError Matcher NumpyFeature PluginError Recipe Region RegisterCommand "
    "RegisterRecipe RegisterStage Registry Sampler Scan Tensor Thresholds Weights argument branch compile_function "
    "concat const from_url from_wheel hookimpl length map_rows maximum minimum network op scan_while stack to_model "
    "where",
    "facepad.simulation": "simulate_attack simulate_camera",
    "facepad.testing": "check_plugin portrait run_checks",
}


@pytest.mark.parametrize("module", NAMES)
def test_the_manuals_names_can_be_imported(module):
    assert [name for name in NAMES[module].split() if not hasattr(pkgutil.resolve_name(module), name)] == []
