"""The built-in stages, each against something independent."""

import json
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from skimage import color, data, transform
from skimage.feature import local_binary_pattern
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import LinearSVC

from facepad import Frame
from facepad._frames.pictures import read_rgb
from facepad._frames.samples import portrait
from facepad._graph.ops.inputs import Inputs
from facepad._runtime.engine import Engine
from facepad._runtime.inputs import frame_inputs
from facepad.plugin import EstimatorClassifier, Face, argument, compile_function, const, to_model
from facepad_plugins.color_lbp import ColorLbp
from facepad_plugins.color_lbp.patterns import TIE
from facepad_plugins.minifasnet import SilentFace
from facepad_plugins.softmax import Softmax
from facepad_plugins.svm import Svm

UNIFORM = [
    code for code in range(256) if sum((code >> bit & 1) != (code >> (bit + 1) % 8 & 1) for bit in range(8)) <= 2
]


def on_a_face(compute):
    """`compute(frame, face)` as a function of a picture, a box and five points."""
    inputs, box, points = Inputs.declare(), argument(np.float32, 4), argument(np.float32, 5, 2)
    output = compute(inputs.open_frame()[0], Face(box, const(1.0), points, const(np.zeros((0, 3)))))
    engine = Engine(to_model(inputs._asdict() | {"box": box, "points": points}, {"out": output}).SerializeToString())

    def run(rgb, box=(0, 0, 1, 1), points=((0, 0),) * 5):
        return engine.run(frame_inputs(Frame.from_rgb(rgb)) | {"box": np.float32(box), "points": np.float32(points)})[
            "out"
        ]

    return run


@pytest.mark.parametrize("name", ["portrait", "landscape", "astronaut"])
def test_landmarks_agree_with_mediapipes_own(small, name):
    """The file has every sixth landmark, in pixels, from mediapipe 0.10.14's FaceMesh(static_image_mode=True)."""
    expected = json.loads(Path(__file__).with_name("mediapipe_landmarks.json").read_text())[name]
    rgb = {"portrait": portrait(), "landscape": portrait()[:384], "astronaut": data.astronaut()}[name]
    found = small.check(Frame.from_rgb(rgb)).face.landmarks[::6, :2]
    distances = np.linalg.norm(found - expected, axis=1)
    assert distances.mean() < 0.5 and np.mean(distances < 1) > 0.9


@pytest.fixture(scope="module")
def describe_lbp():
    return compile_function(ColorLbp().describe, np.zeros((3, 64, 64), np.float32))


def assert_equals_scikit_image(vector, rgb):
    """Only rounding ties may differ: a neighbour within `TIE` of the centre, or a YCbCr value that ends in .5."""
    planes = [*color.rgb2hsv(rgb).transpose(2, 0, 1), *np.floor(color.rgb2ycbcr(rgb) + 0.5).transpose(2, 0, 1) / 256]
    on_a_half = [0, 0, 0, *(abs(color.rgb2ycbcr(rgb) % 1 - 0.5) < 1e-4).sum((0, 1))]
    for plane, histogram, halves in zip(planes, vector.reshape(6, 59) * 62**2, on_a_half, strict=True):
        # Raising the neighbours by a hair, as lowering the centre does, settles true ties as the definition has them.
        codes, unsure = np.zeros((62, 62), int), np.zeros((62, 62), bool)
        for row, column in np.ndindex(3, 3):
            for lowered, into in ((1e-9, codes), (2 * TIE, None)):
                dipped = plane.copy()
                dipped[1 + row :: 3, 1 + column :: 3] -= lowered
                found = local_binary_pattern(dipped, 8, 1)[1:-1, 1:-1][row::3, column::3]
                if into is None:
                    unsure[row::3, column::3] = found != codes[row::3, column::3]
                else:
                    into[row::3, column::3] = found
        counts = np.bincount(codes.ravel(), minlength=256)
        expected = [*counts[UNIFORM], counts.sum() - counts[UNIFORM].sum()]
        assert unsure.mean() < 0.01
        assert np.abs(histogram - expected).sum() <= 2 * (unsure.sum() + 9 * halves) + 0.01


@pytest.mark.filterwarnings("ignore:Applying `local_binary_pattern`")
def test_colour_lbp_equals_scikit_image_on_real_crops(small, samples, describe_lbp):
    crop_of = on_a_face(ColorLbp().crop)
    for path in sorted(samples.glob("*/*"))[::6]:
        rgb = read_rgb(path)[0]
        points = np.array(small.check(Frame.from_rgb(rgb)).face.points)
        crop = crop_of(rgb, points=points)
        to_picture = transform.SimilarityTransform.from_estimate(np.array([[15, 23], [47, 23]]), points[:2] - 0.5)
        aligned = transform.warp(rgb, to_picture, output_shape=(64, 64), mode="edge", preserve_range=True)
        np.testing.assert_allclose(crop.transpose(1, 2, 0), aligned, atol=0.6)
        assert_equals_scikit_image(describe_lbp(crop), np.uint8(crop.transpose(1, 2, 0)))


@given(st.integers(0, 2**32), st.integers(1, 256))
def test_each_lbp_histogram_sums_to_one(describe_lbp, seed, levels):
    vector = describe_lbp(np.float32(np.random.default_rng(seed).integers(0, levels, (3, 64, 64))))
    assert vector.shape == (354,)
    np.testing.assert_allclose(vector.reshape(6, 59).sum(1), 1, atol=1e-5)


def test_minifasnet_reproduces_its_makers_outputs(shared):
    *pictures, (_, tensor) = json.loads((shared / "models/minifasnet/reference.json").read_text()).items()
    describe = compile_function(SilentFace().describe, np.zeros((2, 3, 80, 80), np.float32))
    bgr = np.float32(np.arange(19200) * 7 % 256).reshape(1, 3, 80, 80)
    logits = describe(np.concatenate([bgr[:, ::-1]] * 2))
    np.testing.assert_allclose(logits, tensor["logits"]["v2"] + tensor["logits"]["v1se"], atol=1e-3)
    crop_of = on_a_face(SilentFace().crop)
    for name, expected in pictures:
        odds = np.exp(describe(crop_of(cv2.imread(str(shared / name))[..., ::-1], expected["box_xywh"])).reshape(2, 3))
        np.testing.assert_allclose(odds[:, 1] / odds.sum(1), list(expected["p_live"].values()), atol=0.01)


def wrapped(estimator):
    return type("Wrapped", (EstimatorClassifier,), {"estimator": lambda self: estimator})()


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    "classifier",
    [
        Softmax(),
        Svm(),
        Svm("linear"),
        *map(wrapped, [LogisticRegression(), RidgeClassifier(), LinearSVC(), MLPClassifier(8, random_state=0)]),
        *map(wrapped, [RandomForestClassifier(9, random_state=0), GradientBoostingClassifier(n_estimators=9)]),
    ],
    ids=lambda classifier: type(classifier.estimator()).__name__,
)
def test_the_graph_agrees_with_scikit_learn_despite_a_near_constant_feature(classifier):
    rng, is_live = np.random.default_rng(0), np.arange(120) % 3 == 0
    vectors = np.float32(np.column_stack([rng.normal(is_live[:, None], 1, (120, 5)), 3 + rng.normal(0, 2e-7, 120)]))
    classifier.fit(vectors, is_live)
    scores = np.array(list(map(compile_function(classifier.score, vectors[0]), vectors)))
    np.testing.assert_allclose(scores, classifier.reference(vectors), atol=1e-4)
    np.testing.assert_array_equal(scores > 0.5, classifier.fitted.predict(vectors.astype(float)))
