"""The two built-in models, on pictures that they were not trained on."""

import cv2
import numpy as np
import pytest
from liveness_edits import DRAWINGS, OF_LIVE_FRAMES

from facepad import Frame
from facepad._frames.pictures import read_rgb
from facepad._graph.vision.probe import compile_function
from facepad.simulation import paint, simulate_attack
from facepad_plugins.dinov2 import DinoV2

HELD_OUT = ["bona_fide/minivision_T1.jpg", "replay/minivision_F2.jpg", "bona_fide/debruine_45cm.jpg"]


@pytest.fixture(params=["pipeline", "small"])
def model(request):
    return request.getfixturevalue(request.param)


def check(model, rgb, **options):
    return model.check(Frame.from_rgb(np.ascontiguousarray(rgb)), **options)


def test_the_files_are_at_most_32_and_10_mb(pipeline, small):
    assert len(pipeline.content) <= 32_000_000
    assert len(small.content) <= 10_000_000


def test_dinov2_agrees_with_its_makers_network(portrait):
    # Every 48th number, from the float32 Dinov2Model of transformers 5.27.1. Our weights are rounded to int8.
    expected = [0.0, -0.37, -0.77, 0.15, 0.92, -1.01, 6.0, -0.08, 0.1, 0.0, -0.55, -0.68, -0.02, -1.91, -2.54, -0.27]
    expected += [-0.7, 0.17, -0.41, -0.61, 1.01, -1.69, 4.49, 1.09, -0.04, 0.02, -0.7, -0.23, 1.49, -2.59, -2.46, -0.68]
    expected += [-0.01, 0.64, -0.84, -0.01, -0.81, -1.32, 1.08, -0.51, 0.2, 0.8, -0.21, 0.91, 0.0, -0.93, -2.63, -0.41]
    crop = portrait[:336:2, 60:396:2].transpose(2, 0, 1)[None].astype(np.float32)
    np.testing.assert_allclose(compile_function(DinoV2().embed, crop)(crop)[::48], expected, atol=0.15)


def test_known_faults_stay_mended(model, shared):
    results = {file.stem: model.check(file) for file in (shared / "data" / "faults").glob("*.jpg")}
    assert results["drawing"].verdict != "live"
    assert results["live_window"].verdict == results["live_side_bars"].verdict == "live"
    assert results["live_sideways"].reason == "sideways"


@pytest.mark.parametrize("name", ["minivision_T1.jpg", "debruine_45cm.jpg"])
def test_an_edited_live_picture_is_no_attack_and_a_cartoon_of_it_is_not_live(model, samples, name):
    rgb, rng = read_rgb(samples / "bona_fide" / name)[0], np.random.default_rng(0)
    rgb = cv2.resize(rgb, None, fx=640 / max(rgb.shape), fy=640 / max(rgb.shape), interpolation=cv2.INTER_AREA)
    face = check(model, rgb).face
    for edits, wrong in ((OF_LIVE_FRAMES, "attack"), (DRAWINGS, "live")):
        assert [how for how, edit in edits.items() if check(model, edit(rgb, face, rng)).verdict == wrong] == []


def test_minivisions_pictures_come_out_right(model, samples):
    verdicts = {file.stem: model.check(file).verdict for file in samples.glob("*/minivision_*")}
    assert verdicts == {"minivision_T1": "live", "minivision_F1": "attack", "minivision_F2": "attack"}


def test_close_phone_pictures_score_on_the_right_side(model, samples):
    files = [*samples.glob("*/specdiff_*"), *samples.glob("*/debruine_*")]
    verdicts = {file: model.check(file, ignore_quality=True).verdict for file in files}
    assert len(files) == 16
    assert verdicts == {file: "live" if file.parent.name == "bona_fide" else "attack" for file in files}


def test_a_portrait_is_live_and_its_simulated_attacks_are_not(model, portrait):
    original = check(model, portrait)
    assert original.verdict == "live"
    for kind in ("print", "replay"):
        attacks = (simulate_attack(portrait, original.face.box, kind, np.random.default_rng(s)) for s in range(20))
        verdicts = [check(model, rgb, ignore_quality=True).verdict for rgb in attacks]
        assert verdicts.count("attack") >= 15
        assert verdicts.count("live") <= 2


@pytest.mark.parametrize("name", HELD_OUT)
def test_the_score_is_steady_across_sizes_and_mirroring(model, samples, name):
    rgb = read_rgb(samples / name)[0]
    sizes = [tuple(round(side * longest / max(rgb.shape)) for side in paint.size_of(rgb)) for longest in (640, 4000)]
    original = check(model, rgb)
    for variant in (rgb[:, ::-1], *(paint.resize(rgb, size) for size in sizes)):
        result = check(model, variant)
        assert result.verdict == original.verdict
        assert result.score == pytest.approx(original.score, abs=0.1)


@pytest.mark.parametrize("name", HELD_OUT)
def test_the_score_is_steady_when_the_box_jitters(model, samples, name):
    original, rng = model.check(samples / name), np.random.default_rng(0)
    for _ in range(5):
        points = original.face.points + rng.normal(0, 0.03 * original.face.box[2], (5, 2))
        assert model.check(samples / name, points=points).score == pytest.approx(original.score, abs=0.1)


def test_studio_sitters_are_live_in_tight_crops(model, shared):
    for file in sorted((shared / "data" / "london").glob("*/neutral_front.jpg"))[1::2]:
        rgb = read_rgb(file)[0]
        x, y, side, _ = (round(value) for value in check(model, rgb).face.box)
        for picture in (rgb, rgb[max(y - side // 2, 0) :, x - side // 5 : x + side + side // 5]):
            assert check(model, picture, ignore_quality=True).verdict == "live", file


@pytest.mark.parametrize("name", ["minivision_T1.jpg", "debruine_45cm.jpg", "specdiff_Example1_live_background.JPG"])
def test_a_spoilt_live_picture_is_never_an_attack(model, samples, name):
    rgb = read_rgb(samples / "bona_fide" / name)[0]
    rgb = cv2.resize(rgb, None, fx=640 / max(rgb.shape), fy=640 / max(rgb.shape), interpolation=cv2.INTER_AREA)
    spoilt = {f"gain {gain}": paint.tone(rgb, gain=gain) for gain in (0.1, 0.3, 0.6, 1.5, 2, 2.5)}
    spoilt |= {f"blur {sigma}": paint.blur(rgb, sigma) for sigma in (1, 2, 4, 8)}
    assert [how for how, picture in spoilt.items() if check(model, picture).verdict == "attack"] == []
