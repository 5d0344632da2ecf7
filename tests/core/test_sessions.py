"""The rules that turn many frames into one verdict."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from skimage.data import astronaut

from core.stages import scoring, scripted
from core.test_quality import POOR
from facepad import FacepadError, Frame, Reason
from facepad._frames.pictures import read_rgb
from facepad._frames.samples import portrait

LIVE, DOUBTFUL, ATTACK = (scoring(portrait(), score) for score in (0.8, 0.5, 0.2))
EMPTY = Frame.from_rgb(np.zeros_like(portrait()))


def play(frames, step_ms=50, pipeline=None, start_ms=0, **options):
    """The results, up to the first that is final."""
    session, results = (pipeline or scripted()).session(**options), []
    for index, frame in enumerate(frames):
        results.append(session.update(frame, start_ms + index * step_ms))
        if results[-1].final:
            break
    return results


def then(*runs):
    """`runs` alternate a frame and its count. The last frame goes on for ever."""
    counted = (itertools.repeat(frame, count) for frame, count in zip(runs[:-1:2], runs[1::2], strict=True))
    return itertools.chain(*counted, itertools.repeat(runs[-1]))


@pytest.mark.parametrize(("frame", "verdict"), [(LIVE, "live"), (ATTACK, "attack")])
def test_the_time_to_decide_does_not_depend_on_the_frame_rate(frame, verdict):
    runs = {step: play(then(frame), step) for step in (8, 33, 100, 200)}
    assert {results[-1].verdict for results in runs.values()} == {verdict}
    assert all(result.verdict == "undecided" for results in runs.values() for result in results[:-1])
    times = [(len(results) - 1) * step for step, results in runs.items()]
    assert min(times) > 500 and max(times) - min(times) <= 200


def test_strong_evidence_decides_sooner_and_strictness_later():
    assert len(play(then(scoring(portrait(), 0.99)))) < len(play(then(LIVE))) < len(play(then(LIVE), strictness=1))


def test_doubt_times_out():
    results = play(then(DOUBTFUL), 100, timeout_ms=2000)
    assert (results[-1].verdict, results[-1].reason, len(results)) == ("undecided", "timed_out", 22)


def test_a_final_verdict_stays_final():
    session = scripted().session()
    results = [session.update(frame, index * 100) for index, frame in enumerate([ATTACK] * 20 + [LIVE] * 60)]
    assert {result.verdict for result in results[19:]} == {"attack"}


@pytest.mark.parametrize("break_in", [EMPTY, scoring(POOR["several_faces"], 0.8), scoring(portrait()[:560], 0.8)])
def test_a_lost_face_a_second_one_or_another_size_discards_the_evidence(break_in):
    alone = len(play(then(LIVE)))
    assert len(play(then(LIVE, alone - 3, break_in, 1, LIVE))) >= 2 * alone - 3


def test_a_second_face_is_noticed_while_the_first_is_tracked():
    pair = POOR["several_faces"]
    single = pair.copy()
    single[:, 512:] = 90
    results = play(then(scoring(single, 0.8), 2, scoring(pair, 0.8)), timeout_ms=1500)
    assert results[7].reason == "several_faces" and results[-1].reason == "timed_out"


def test_another_face_in_the_same_place_discards_the_evidence(shared):
    people = sorted((shared / "data/london").glob("*/neutral_front.jpg"))[:9]
    frames = [scoring(cv2.resize(read_rgb(path)[0], (384, 384), interpolation=cv2.INTER_AREA), 0.8) for path in people]
    for first, second in itertools.pairwise(frames):
        results = play([first] * 15 + [second], 33)
        assert results[-1].progress == 0 < results[-2].progress


def test_a_swap_cannot_hide_behind_a_dark_frame():
    other = cv2.warpAffine(astronaut(), np.array([[1.95, 0, -172], [0, 1.95, -5]]), (512, 600))
    results = play([LIVE] * 10 + [scoring(portrait() // 5, 0.8)] + [scoring(other, 0.8)] * 2)
    assert results[-1].progress < 0.2 < results[9].progress


def test_evidence_of_an_attack_and_the_clock_outlast_a_lost_face():
    assert play(itertools.cycle([ATTACK] * 6 + [EMPTY]))[-1].verdict == "attack"
    assert len(play(then(ATTACK, 12, EMPTY, 1, LIVE))) > 13 + len(play(then(LIVE))) + 5
    assert play(itertools.cycle([LIVE] * 6 + [EMPTY]), timeout_ms=2000)[-1].reason == "timed_out"


def test_live_frames_mixed_into_an_attack_do_not_pass():
    assert play(itertools.cycle([LIVE, ATTACK]), 100)[-1].verdict == "attack"


@pytest.mark.parametrize("reason", ["too_dark", "blurred", "no_color"])
@pytest.mark.parametrize("score", [0.99, 0.01])
def test_poor_frames_give_advice_and_no_evidence(reason, score):
    results = play(then(scoring(POOR[reason], score)), 200, timeout_ms=3000)
    assert {(result.reason, result.progress) for result in results[:-1]} == {(reason, 0)}
    assert (results[-1].reason, results[-1].cause) == ("timed_out", reason)


def test_the_cause_is_the_advice_that_held_a_session_back_most():
    dark, session = scoring(POOR["too_dark"], 0.8), scripted().session()
    for index, frame in enumerate([EMPTY] * 2 + [dark] * 5 + [LIVE] * 3):
        assert session.update(frame, index * 100).cause is None
    result = session.finish()
    assert (result.reason, result.cause, result.cause_guidance) == ("ended_early", "too_dark", "Find more light")
    assert play(then(LIVE), 200)[-1].cause is None


def test_every_reason_has_guidance():
    assert all(scripted().manifest.guidance[reason] for reason in Reason)


def test_a_score_that_is_not_a_number_is_never_live():
    broken = scoring(portrait(), np.nan)
    assert scripted().check(broken).reason == "invalid_score"
    assert play(then(broken), 200, timeout_ms=3000)[-1].reason == "timed_out"


def test_the_best_frame_is_the_sharp_one():
    soft = scoring(cv2.GaussianBlur(portrait(), (0, 0), 1.8), 0.8)
    assert play(then(soft, 5, LIVE, 1, soft), start_ms=1e12)[-1].best_timestamp_ms == 1e12 + 250


@pytest.mark.parametrize("times", [[5] * 60, range(3000, 0, -50), [np.nan] * 60, [0, np.inf] * 30, [0, 9000, 9001]])
def test_a_broken_clock_never_gives_live(times):
    session = scripted().session()
    assert {session.update(LIVE, time).verdict for time in times} == {"undecided"}


def test_a_repeated_timestamp_is_named_and_changes_nothing():
    session = scripted().session()
    results = [session.update(LIVE, time) for time in (0, 100, 100, 200)]
    assert results[2].reason == "bad_timestamp" and results[3] == play([LIVE] * 3, 100)[-1]


def test_a_clip_that_ends_early_is_undecided():
    session = scripted().session()
    session.update(LIVE, 0)
    assert (session.finish().verdict, session.finish().reason, session.finish().final) == (
        "undecided",
        "ended_early",
        True,
    )


def test_tracking_follows_a_moving_face():
    frames = [scoring(np.roll(portrait(), shift, 1), 0.5) for shift in (*range(12), *range(12, 120, 9))]
    for frame, result in zip(frames, play(frames, 33), strict=True):
        np.testing.assert_allclose(result.face.points, scripted().check(frame).face.points, atol=8)


@given(st.lists(st.tuples(st.sampled_from([ATTACK, DOUBTFUL, EMPTY]), st.floats(-500, 1500)), max_size=12))
def test_no_mix_of_frames_that_are_not_live_passes(steps):
    session, now = scripted().session(), 0
    for frame, step in steps:
        assert session.update(frame, now := now + step).verdict != "live"


def test_eight_threads_give_the_serial_results(pipeline):
    def job(number):
        frames = [
            Frame.from_rgb(np.roll(portrait()[: 600 - number % 2 * 100], number * index, 1)) for index in range(5)
        ]
        return [pipeline.check(frames[0]), *play(frames, 100, pipeline)]

    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(job, range(8))) == list(map(job, range(8)))


@pytest.mark.parametrize(
    "options", [{"timeout_ms": 0}, {"timeout_ms": np.nan}, {"strictness": -1}, {"template": []}, {"enroll": True}]
)
def test_a_wrong_setting_is_refused(options):
    with pytest.raises(FacepadError):
        scripted().session(**options)
