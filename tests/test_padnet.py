"""The built-in network, through the built-in model, on pictures that it was not trained on."""

import cv2
import numpy as np
import onnx
import pytest

from facepad import Frame
from facepad._frames.pictures import read_rgb
from facepad.simulation import paint, simulate_attack
from facepad_plugins.padnet import PadNet

HELD_OUT = ["bona_fide/minivision_T1.jpg", "replay/minivision_F2.jpg", "bona_fide/debruine_45cm.jpg"]


def check(pipeline, rgb, **options):
    return pipeline.check(Frame.from_rgb(np.ascontiguousarray(rgb)), **options)


def test_the_weights_are_float16_and_at_most_4_mb():
    content = PadNet.weights[0].read()
    kernels = [tensor for tensor in onnx.load_from_string(content).graph.initializer if len(tensor.dims) > 1]
    assert {tensor.data_type for tensor in kernels} == {onnx.TensorProto.FLOAT16}
    assert len(content) <= 4_000_000


def test_minivisions_pictures_come_out_right(pipeline, samples):
    verdicts = {file.stem: pipeline.check(file).verdict for file in samples.glob("*/minivision_*")}
    assert verdicts == {"minivision_T1": "live", "minivision_F1": "attack", "minivision_F2": "attack"}


def test_close_phone_pictures_score_on_the_right_side(pipeline, samples):
    files = [*samples.glob("*/specdiff_*"), *samples.glob("*/debruine_*")]
    verdicts = {file: pipeline.check(file, ignore_quality=True).verdict for file in files}
    assert len(files) == 16
    assert verdicts == {file: "live" if file.parent.name == "bona_fide" else "attack" for file in files}


def test_a_portrait_is_live_and_its_simulated_attacks_are_not(pipeline, portrait):
    original = check(pipeline, portrait)
    assert original.verdict == "live"
    for kind in ("print", "replay"):
        attacks = (simulate_attack(portrait, original.face.box, kind, np.random.default_rng(s)) for s in range(20))
        verdicts = [check(pipeline, rgb, ignore_quality=True).verdict for rgb in attacks]
        assert verdicts.count("attack") >= 15
        assert verdicts.count("live") <= 2


@pytest.mark.parametrize("name", HELD_OUT)
def test_the_score_is_steady_across_sizes_and_mirroring(pipeline, samples, name):
    rgb = read_rgb(samples / name)[0]
    sizes = [tuple(round(side * longest / max(rgb.shape)) for side in paint.size_of(rgb)) for longest in (640, 4000)]
    original = check(pipeline, rgb)
    for variant in (rgb[:, ::-1], *(paint.resize(rgb, size) for size in sizes)):
        result = check(pipeline, variant)
        assert result.verdict == original.verdict
        assert result.score == pytest.approx(original.score, abs=0.1)


@pytest.mark.parametrize("name", HELD_OUT)
def test_the_score_is_steady_when_the_box_jitters(pipeline, samples, name):
    original, rng = pipeline.check(samples / name), np.random.default_rng(0)
    for _ in range(5):
        points = original.face.points + rng.normal(0, 0.03 * original.face.box[2], (5, 2))
        assert pipeline.check(samples / name, points=points).score == pytest.approx(original.score, abs=0.1)


def test_sitters_who_were_left_out_of_training_are_live_in_tight_crops(pipeline, shared):
    for file in sorted((shared / "data" / "london").glob("*/neutral_front.jpg"))[1::2]:
        rgb = read_rgb(file)[0]
        x, y, side, _ = (round(value) for value in check(pipeline, rgb).face.box)
        for picture in (rgb, rgb[max(y - side // 2, 0) :, x - side // 5 : x + side + side // 5]):
            assert check(pipeline, picture, ignore_quality=True).verdict == "live", file


@pytest.mark.parametrize("name", ["minivision_T1.jpg", "debruine_45cm.jpg", "specdiff_Example1_live_background.JPG"])
def test_a_spoilt_live_picture_is_never_an_attack(pipeline, samples, name):
    rgb = read_rgb(samples / "bona_fide" / name)[0]
    rgb = cv2.resize(rgb, None, fx=640 / max(rgb.shape), fy=640 / max(rgb.shape), interpolation=cv2.INTER_AREA)
    spoilt = {f"gain {gain}": paint.tone(rgb, gain=gain) for gain in (0.1, 0.3, 0.6, 1.5, 2, 2.5)}
    spoilt |= {f"blur {sigma}": paint.blur(rgb, sigma) for sigma in (1, 2, 4, 8)}
    assert [how for how, picture in spoilt.items() if check(pipeline, picture).verdict == "attack"] == []
