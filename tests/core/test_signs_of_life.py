"""What a flat picture cannot do. The score always says live here, and the footage is simulated."""

import itertools

import numpy as np
import pytest
from flat_pictures import swayed

from core.filming import SCANS, Head, held_photo
from core.stages import scoring, scripted
from core.test_sessions import play
from facepad import Frame
from facepad._frames.samples import portrait
from footage import turning


@pytest.fixture(scope="module")
def watchful():
    return scripted(needs_signs=True)


def watch(pipeline, pictures, step_ms=100, **options):
    return play((scoring(rgb, 0.95) for rgb in pictures), step_ms, pipeline, **options)


def test_a_frozen_picture_is_prompted_and_then_times_out(watchful):
    results = watch(watchful, itertools.repeat(portrait()), timeout_ms=2500)
    assert [result.reason for result in results[:-1]] == ["hold_still"] * 16 + ["turn_head"] * 10
    assert (results[-1].reason, results[-1].cause) == ("timed_out", "turn_head")


def test_repeated_frames_earn_nothing(watchful):
    progress = [result.progress for result in watch(watchful, [portrait()] * 10, strictness=5)]
    assert progress[0] < progress[3] == progress[-1]


@pytest.mark.parametrize("seed", range(5))
def test_a_swayed_picture_never_passes(watchful, seed):
    box = watchful.check(Frame.from_rgb(portrait())).face.box
    room = np.random.default_rng(0).integers(256, size=(30, 30, 3), dtype=np.uint8) if seed % 2 else None
    footage = swayed(portrait(), box, np.random.default_rng(seed), 3, room, fps=10)
    session = watchful.session()
    reasons = {session.update(scoring(rgb, 0.95), time).reason for rgb, time in footage}
    assert session.finish().verdict == "undecided" and "turn_head" in reasons


@pytest.mark.parametrize("step_ms", [33, 100, 200])
def test_a_head_that_turns_a_little_passes_unprompted(watchful, step_ms):
    results = watch(watchful, turning(portrait(), step_ms=step_ms), step_ms)
    assert results[-1].verdict == "live" and "turn_head" not in {result.reason for result in results}


def test_a_sign_does_not_replace_the_score(watchful):
    for score, verdict in ((0.5, "undecided"), (0.1, "attack")):
        frames = (scoring(rgb, score) for rgb in turning(portrait(), step_ms=100))
        assert play(frames, 100, watchful, timeout_ms=2000)[-1].verdict == verdict


def test_a_sign_does_not_outlast_the_face_that_gave_it(watchful):
    noisy = (np.minimum(portrait(), 250) + np.uint8(index % 3) for index in itertools.count())
    pictures = itertools.chain(turning(portrait(), 8, step_ms=100), [portrait() * 0], noisy)
    results = watch(watchful, pictures, strictness=1, timeout_ms=3500)
    assert results[7].progress > 0.5 and results[-1].cause == "turn_head"


@pytest.mark.parametrize("scan", SCANS)
def test_a_scanned_head_passes_once_it_turns_as_asked_and_its_photo_does_not(watchful, shared, open3d, scan):
    head = Head(watchful, shared / "data/scans" / scan)
    yaws = [0] * 17 + [4, 10, 16, 20, 20, 16, 10, 4, 0] * 2
    results = watch(watchful, (head.picture(yaw) for yaw in yaws))
    assert (results[16].reason, results[-1].verdict) == ("turn_head", "live")
    for bend in ((0, 0), (0.4, 0)):
        assert not watch(watchful, (held_photo(head.picture(), yaw, 0, bend) for yaw in yaws))[-1].final
