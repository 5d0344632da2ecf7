"""Plugins' session steps and quality gates, in whole models."""

import json
import pickle

import cv2
import numpy as np
import pytest

from core.pages import blocks
from core.stages import build, scoring, scripted
from core.test_sessions import ATTACK, DOUBTFUL, EMPTY, LIVE, play, then
from facepad._frames.samples import portrait
from facepad.plugin import Finding, SessionStep
from facepad.starters.gate import MyPlugin as EvenLight
from facepad.starters.step import MyPlugin as Movement


def timer(finding, outlasts=False):
    """A model with a step whose finding depends on how long it has watched."""

    class Timer(SessionStep):
        outlasts_face = outlasts

        def initial_state(self):
            return {"left_ms": 2000, "unused": np.ones(3, np.int64)}

        def step(self, state, seen):
            left_ms = state["left_ms"] - seen.elapsed_ms
            return {"unused": state["unused"], "left_ms": left_ms}, finding(1 - left_ms / 2000)

    return build(step=Timer)


def test_a_step_holds_back_advises_and_vetoes_with_its_own_reasons():
    model = scripted(step=Movement)
    results = play(then(LIVE), 100, model)
    assert list(dict.fromkeys(result.reason for result in results)) == ["hold_still", "please_move", "frozen"]
    assert (results[-2].guidance, results[-2].progress) == ("Move your head a little", 0.5)
    assert (results[-1].verdict, len(results)) == ("undecided", 32)
    flickering = [LIVE, scoring(portrait() // 20 * 19, 0.8)] * 20
    assert play(flickering, 100, model)[-1].verdict == "live"
    assert model.check(LIVE).verdict == "live"


def test_the_tutorials_step_waits_for_the_face_to_come_closer():
    *_, code = (code for language, code in blocks("docs/plugin-tutorial.md") if language == "python")
    exec(code, defined := {"__name__": __name__})
    model = build(step=defined["Approach"])
    results = play(then(LIVE), 100, model, timeout_ms=3000)
    assert (results[-2].guidance, results[-1].reason) == ("Come a little closer", "timed_out")
    zooms = (cv2.getRotationMatrix2D((256, 240), 0, 1 + step / 100) for step in range(40))
    approaching = (scoring(cv2.warpAffine(portrait(), zoom, (512, 600)), 0.9) for zoom in zooms)
    assert play(approaching, 100, model)[-1].verdict == "live"


def test_a_plugins_reason_behaves_like_a_built_in_one():
    session = scripted(step=Movement).session()
    result = [session.update(LIVE, time) for time in range(0, 1500, 100)][-1]
    assert (result.reason.value, result.reason.name, f"{result.reason}") == (
        "please_move",
        "PLEASE_MOVE",
        "please_move",
    )
    assert pickle.loads(pickle.dumps(result)) == result
    assert json.loads(json.dumps(result.to_dict()))["reason"] == "please_move"
    assert session.finish().reason == "ended_early"


def test_evidence_speeds_a_live_face_but_never_replaces_its_score():
    model = timer(lambda share: Finding(for_live=share * 10))
    assert len(play(then(LIVE), 50, model)) < len(play(then(LIVE), 50)) / 2
    assert play(then(DOUBTFUL), 100, model, timeout_ms=3000)[-1].reason == "timed_out"
    assert play(then(ATTACK), 100, model)[-1].verdict == "attack"


def test_evidence_of_an_attack_outweighs_a_live_score():
    results = play(then(LIVE), 50, timer(lambda share: Finding(for_attack=share * 2)))
    assert (results[-1].verdict, len(results)) == ("attack", 21)


@pytest.mark.parametrize("field", ["for_live", "for_attack", "tasks", "done"])
def test_a_finding_that_is_not_a_number_is_never_live(field):
    model = timer(lambda share: Finding(**{field: share * np.nan}))
    results = play(then(LIVE), 100, model, timeout_ms=2000)
    assert results[-1].reason == "timed_out" and all(0 <= result.progress <= 1 for result in results)


@pytest.mark.parametrize(("outlasts", "frames"), [(False, 31), (True, 22)])
def test_a_lost_face_starts_the_state_again_unless_it_outlasts(outlasts, frames):
    model = timer(lambda share: Finding(tasks=1, done=share >= 1), outlasts)
    assert len(play(then(LIVE, 10, EMPTY, 1, LIVE), 100, model)) == frames


def test_a_gate_refuses_stills_and_sessions_with_its_own_reason():
    model, half_dark = scripted(gate=EvenLight), portrait().copy()
    half_dark[:, :267] //= 8
    frame = scoring(half_dark, 0.9)
    assert (scripted().check(frame).verdict, model.check(LIVE).verdict) == ("live", "live")
    result = model.check(frame)
    assert (result.verdict, result.reason, result.guidance) == ("undecided", "uneven_light", "Turn towards the light")
    assert model.check(frame, ignore_quality=True).verdict == "live"
    assert {result.reason for result in play([frame] * 30, 100, model)} == {"uneven_light"}
