"""Fused scores, and when a costly feature runs. A frame's score shows whether it did: only then is it the fused one."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, logit

from core.stages import scoring, scripted
from core.test_sessions import play, then
from facepad._frames.samples import portrait
from facepad._runtime.inputs import frame_inputs
from facepad._runtime.profile import stage_shares

SCORES = st.integers(1, 249).map(lambda level: level / 250)


@pytest.fixture
def model():
    return scripted(("corner", "costly"))


def scored(first, second):
    return scoring(portrait(), first, second)


def fused(*scores):
    return pytest.approx(expit(logit(scores).mean()), abs=1e-4)


@given(SCORES.filter(lambda score: score > 0.04), SCORES)
def test_a_stills_score_is_the_mean_of_the_logits(first, second):
    assert scripted(("corner", "costly")).check(scored(first, second)).score == fused(first, second)


def test_fusing_needs_no_training_and_says_that_it_is_not_calibrated(model):
    thresholds = model.manifest.thresholds
    assert (thresholds["live"], thresholds["attack"]) == pytest.approx((0.7, 0.3))
    assert "not calibrated" in thresholds["method"]


def test_a_still_skips_the_second_look_only_when_sure_of_an_attack(model):
    assert model.check(scored(0.008, 0.996)).score == pytest.approx(0.008, abs=1e-4)
    for first, runs in ((0.008, False), (0.2, True), (0.996, True)):
        assert ("feature costly" in stage_shares(model.content, frame_inputs(scored(first, 0.5)))) == runs


@pytest.mark.parametrize("scores", [(np.nan, 0.9), (0.9, np.nan)])
def test_either_look_failing_is_never_live(model, scores):
    assert model.check(scored(*scores)).reason == "invalid_score"
    assert play(then(scored(*scores)), 100, model, timeout_ms=3000)[-1].reason == "timed_out"


@pytest.mark.parametrize(("first", "second", "verdict"), [(0.9, 0.8, "live"), (0.1, 0.2, "attack")])
def test_a_session_looks_again_only_on_the_frame_that_decides(model, first, second, verdict):
    *earlier, last = play(then(scored(first, second)), 33, model)
    assert [result.score for result in earlier] == pytest.approx([first] * len(earlier), abs=1e-4)
    assert (last.verdict, last.score) == (verdict, fused(first, second))


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [(0.9, 0.004, "looks_like_attack"), (0.9, 0.1, "timed_out"), (0.2, 0.996, "looks_live"), (0.5, 0.96, "looks_live")],
)
def test_the_second_look_overrules_the_first(model, first, second, reason):
    assert play(then(scored(first, second)), 50, model)[-1].reason == reason


def test_a_refused_face_does_not_pass_on_one_lucky_frame_in_three(model):
    frames = itertools.cycle([scored(0.9, 0.02), scored(0.9, 0.02), scored(0.9, 0.7)])
    assert play(itertools.chain([scored(0.9, 0.02)] * 20, frames), 50, model)[-1].verdict != "live"


@given(st.lists(st.tuples(SCORES, st.floats(20, 400)), max_size=15))
def test_no_first_looks_pass_without_a_second(steps):
    session, now = scripted(("corner", "costly")).session(), 0
    for first, step in steps:
        assert session.update(scored(first, 0.004), now := now + step).verdict != "live"
