"""relight3d: only skin that is well seen counts, and the templates of the first release still match."""

from pathlib import Path

import cv2
import numpy as np
import pytest
import relight3d_cases as cases

import facepad
from facepad import Frame
from facepad._graph.stages.installed import installed_stage
from facepad._runtime.templates import wrap
from facepad.errors import PluginError
from facepad.plugin import compile_function, least_squares
from facepad.simulation.accessories import Fringe, Glasses, Mask
from facepad_plugins.relight3d import gradients, trust

PAINTERS = {"glasses": Glasses().paint, "mask": Mask().paint, "fringe": Fringe().paint} | cases.UNFAMILIAR


@pytest.fixture(scope="module")
def model():
    return facepad.Pipeline.load(recipe="small", matcher="relight3d")


@pytest.fixture(scope="module")
def threshold(model):
    return model.manifest.matcher["threshold"]


@pytest.fixture
def skin():
    return cv2.GaussianBlur(np.random.default_rng(0).normal(150, 30, (96, 96)).astype(np.float32), (0, 0), 2)


def test_a_template_of_the_first_release_still_matches(model, portrait):
    stored = Path(__file__).with_name("relight3d-template-format-1.bin").read_bytes()
    assert model.manifest.matcher["id"] == "relight3d-702e148a778fcc8c"
    for rgb, least in ((portrait, 0.7), (portrait // 2, 0.6), (cv2.resize(portrait, (800, 800)), 0.4)):
        assert model.check(Frame.from_rgb(rgb), templates=[stored], ignore_quality=True).similarities[0] > least


def test_a_model_file_from_before_the_skin_network_can_still_enrol_scans(model):
    manifest = type(model.manifest).from_json(model.manifest.to_json())
    [weights] = [stage["weights"] for stage in manifest.stages if stage["kind"] == "matcher"]
    assert weights.pop()["file"] == "skin.onnx" and installed_stage(manifest, "matcher").name == "relight3d"
    weights[0]["sha256"] = "0" * 64
    with pytest.raises(PluginError, match="other weights"):
        installed_stage(manifest, "matcher")


@pytest.mark.parametrize("worn", ["glasses", "mask"])
def test_the_reported_strangers_do_not_match(model, threshold, shared, worn):
    photos = [shared / "data" / "faults" / f"strangers_{worn}_{letter}.jpg" for letter in "ab"]
    for enrolled, probe in (photos, photos[::-1]):
        template = model.check(enrolled, enroll=True, ignore_quality=True).template
        # As the first release stored it, with the accessory counted as seen.
        all_seen = wrap(template[-model.manifest.template_bytes : -48 * 48] + b"\xff" * 48 * 48, model.manifest)
        similarities = model.check(probe, templates=[template, all_seen], ignore_quality=True).similarities
        assert len(similarities) == 2 and max(similarities) < threshold


@pytest.mark.parametrize("worn", PAINTERS)
def test_a_shared_accessory_does_not_make_strangers_alike(model, threshold, london, worn):
    shots = cases.wearing(model, [cases.photo(person, "neutral_front") for person in london[:7]], PAINTERS[worn])
    strangers = cases.compared(model, shots, shots)[1]
    assert np.isfinite(strangers).sum() >= 30 and strangers.max() < threshold


def test_owners_match_with_and_without_their_glasses(model, threshold, london):
    neutral, smiling = ([cases.photo(p, f"{look}_front") for p in london[:5]] for look in ("neutral", "smiling"))
    wearing = cases.wearing(model, smiling, Glasses().paint)
    assert (cases.compared(model, neutral, wearing)[0] > threshold).all()
    assert (cases.compared(model, wearing, neutral)[0] > threshold).all()


def test_blur_does_not_make_strangers_alike(model, threshold, london):
    shots = [cases.photo(person, "neutral_front") for person in london[:12]]
    shots = [shot._replace(rgb=cv2.GaussianBlur(shot.rgb, (0, 0), 2.7)) for shot in shots]
    assert 0 < cases.compared(model, shots, shots)[1].max() < threshold


def test_one_hard_light_does_not_make_strangers_alike(open3d, model, threshold, london):
    rng = np.random.default_rng(0)
    shots = [cases.side_lit(model, person, "neutral_front", rng, 1)[0] for person in london[:10]]
    assert 0 < cases.compared(model, shots, shots)[1].max() < threshold


def test_only_two_marked_faces_are_discounted():
    even, seen = np.ones((96, 96), np.float32), np.ones((2, 48, 48), np.float32)
    marked = even * np.where(np.arange(96) < 40, 0.4, 1).astype(np.float32)
    discount = compile_function(trust.discount, np.array([even, even]), seen, seen[0])
    pairs = [(even, even), (even, marked), (marked, even), (marked, marked)]
    assert [discount(np.array(pair), seen, seen[0]) for pair in pairs] == pytest.approx([1, 1, 1, 0.6])


def test_blank_and_random_templates_match_nobody(model, threshold, portrait):
    size, rng = model.manifest.template_bytes, np.random.default_rng(0)
    real = model.check(Frame.from_rgb(portrait), enroll=True).template[-size:]
    odd = [bytes([value]) * size for value in (0, 1, 128, 255)] + [rng.bytes(size) for _ in range(20)]
    odd += [real[:4000] + bytes([value]) * (size - 4000) for value in (128, 255)]
    assert max(model.check(Frame.from_rgb(portrait), templates=odd).similarities) < threshold


def test_clipped_and_noisy_texels_are_unknown(skin):
    exposed = compile_function(trust.well_exposed, skin)
    assert exposed(skin).min() > 0.98 and exposed(skin / 4).min() > 0.9
    skin[:, :24], skin[:, 72:] = 255, 8
    known = exposed(skin + np.random.default_rng(1).normal(0, 2, skin.shape).astype(np.float32))
    assert known[:, :10].max() < 0.05 and known[:, 14:34].min() > 0.95 and known[:, 38:].max() < 0.3
    assert exposed(skin * 0).max() < 1e-3


def test_a_cast_shadow_is_unknown_but_shading_that_the_light_explains_is_not(skin):
    expected = np.tile(np.linspace(0.2, 1, 96, dtype=np.float32), (96, 1)) * 150
    texture = skin * expected / 150
    texture[30:60, 50:80] *= 0.2
    known = compile_function(trust.unshadowed, texture, expected)(texture, expected)
    assert known[19:26, 29:36].max() < 0.05 and known[:, :21].min() > 0.99


def test_agreement_finds_a_shifted_texture():
    field, seen = np.random.default_rng(0).normal(size=(4, 96, 96)).astype(np.float32), np.ones((48, 48), np.float32)
    agreement = compile_function(gradients.agreement, field, seen, field, seen)
    same, near, far = (agreement(np.roll(field, s, (1, 2)), seen, field, seen).mean() for s in (0, (2, -1), (5, 0)))
    assert same > 1 and near > 0.9 * same and abs(far) < 0.02 * same


def test_least_squares_agrees_with_numpy():
    basis, targets = np.random.default_rng(0).normal(size=(2, 4, 50)).astype(np.float32)
    solve = compile_function(lambda basis, targets: least_squares(basis, targets, 7), basis, targets)
    assert solve(basis, targets) == pytest.approx(np.linalg.lstsq(basis.T, targets.T)[0].T, abs=1e-4)
    assert not solve(basis * 0, targets).any()
