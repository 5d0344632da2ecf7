"""The frames between a session's steps."""

import itertools

import cv2
import numpy as np
import pytest

from core.stages import scoring, scripted
from core.test_quality import POOR
from core.test_sessions import DOUBTFUL, LIVE, play, then
from facepad import Frame
from facepad._frames.pictures import read_rgb
from facepad._frames.samples import portrait
from facepad._runtime import inputs
from footage import turning


@pytest.fixture(scope="module")
def skipping():
    return scripted(needs_signs=True)


def judged_frames(pipeline, pictures, **options):
    """Each frame has its own score painted in, so a frame that repeats a score was skipped."""
    results = play((scoring(rgb, 0.4 + index / 125) for index, rgb in enumerate(pictures)), 40, pipeline, **options)
    return [index for index, result in enumerate(results) if result.score == pytest.approx(0.4 + index / 125)]


def test_a_calm_face_is_judged_about_six_times_a_second_and_in_a_challenge_always(skipping):
    assert judged_frames(skipping, [portrait()] * 10) == [0, 4, 8]
    assert judged_frames(skipping, [portrait()] * 10, challenge=1) == list(range(10))


def test_any_change_but_a_shift_is_judged_at_once(skipping):
    assert judged_frames(skipping, [portrait()] * 2 + [POOR["too_dark"]] * 3) == [0, 2, 3, 4]


def test_the_face_is_carried_along_between_steps(skipping):
    shifts = [(2 * index, -4 * index) for index in range(10)]
    pictures = [np.roll(portrait(), shift, (0, 1)) for shift in shifts]
    assert len(judged_frames(skipping, pictures)) == 3
    first, *others = play((scoring(rgb, 0.5) for rgb in pictures), 40, skipping)
    for (down, across), result in zip(shifts[1:], others, strict=True):
        np.testing.assert_allclose(result.face.points, np.add(first.face.points, (across, down)), atol=4)
        np.testing.assert_allclose(result.face.landmarks[1, :2], result.face.points[2], atol=0.01)


def test_a_skipped_frame_keeps_the_clock(skipping):
    session = skipping.session(timeout_ms=100)
    results = [session.update(DOUBTFUL, time) for time in (0, 40, 40, 20, 80, 101)]
    assert [result.reason for result in results] == [
        *["hold_still"] * 2,
        *["bad_timestamp"] * 2,
        "hold_still",
        "timed_out",
    ]
    assert [results[index].time_left_ms for index in (0, 1, 4)] == [100, 60, 20]


def test_a_swap_between_steps_is_noticed(skipping, shared):
    people = sorted((shared / "data/london").glob("*/neutral_front.jpg"))[:9]
    frames = [scoring(cv2.resize(read_rgb(path)[0], (384, 384), interpolation=cv2.INTER_AREA), 0.8) for path in people]
    for first, second in itertools.pairwise(frames):
        results = play([first] * 8 + [second], 33, skipping)
        assert results[-1].progress == 0 < results[-2].progress


def test_a_second_face_is_noticed_between_steps(skipping):
    single = POOR["several_faces"].copy()
    single[:, 512:] = 90
    results = play(then(scoring(single, 0.8), 2, scoring(POOR["several_faces"], 0.8)), 50, skipping, timeout_ms=500)
    assert results[6].reason == "several_faces"


def test_damage_to_any_part_of_the_state_ends_the_session_by_the_next_step(skipping):
    def run(time, state):
        feed = {"settings": inputs.settings(session=1), "timestamp_ms": np.array([float(time)]), "state": state}
        return skipping.engine.run(inputs.frame_inputs(LIVE) | feed)

    whole = run(0, np.zeros(0))["next_state"]
    for place in np.linspace(0, len(whole) - 1, 25).astype(int):
        damaged = whole.copy()
        damaged[place] += 1
        between = run(40, damaged)
        last = run(200, between["next_state"])
        assert (between["verdict"], skipping.manifest.codes["reasons"][last["reason"]]) == (0, "bad_state")


def test_each_frame_of_a_verification_has_its_similarities(small):
    template = small.check(Frame.from_rgb(portrait()), enroll=True).template
    results = play(map(Frame.from_rgb, turning(portrait(), 60, 33)), 33, small, template=[template] * 2)
    assert results[-1].verdict == "live" and {len(result.similarities) for result in results} == {2}
