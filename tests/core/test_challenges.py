"""Challenges, on simulated footage: rendered scans, photos of them, and deformed faces."""

import collections

import cv2
import numpy as np
import pytest

from core.filming import SCANS, Head, held_photo
from core.stages import scoring, scripted
from facepad import Action, Challenge, FacepadError, Frame
from facepad._frames.samples import portrait

HEAD_MOVES = {"turn_left": (1, 0), "turn_right": (-1, 0), "nod": (0, 0.6)}


@pytest.fixture(scope="module", params=SCANS)
def head(request, shared, open3d):
    return Head(scripted(), shared / "data/scans" / request.param)


def act(picture_of, challenge, *, respond=lambda asked: asked, score=0.95, step_ms=50, reaction_ms=300):
    """Someone who does as asked, in six steps out and six back. `picture_of(action, amount)` draws them."""
    session = scripted().session(challenge=challenge)
    action, amount, asked, steps = None, 0, [], 0
    for frame in range(2000):
        result = session.update(scoring(picture_of(action if amount else None, amount / 6), score), frame * step_ms)
        if result.final:
            return result, asked
        if result.step > steps:
            asked.append(str(result.reason))
            action, steps, starts_ms = respond(str(result.reason)), result.step, frame * step_ms + reaction_ms
        is_acting = result.reason in asked[-1:] and frame * step_ms >= starts_ms
        amount = min(amount + 1, 6) if is_acting else max(amount - 1, 0)
    raise AssertionError("The session never ended.")


def moving(draw, degrees=30):
    return lambda action, amount: draw(*(share * amount * degrees for share in HEAD_MOVES.get(action, (0, 0))))


@pytest.mark.parametrize(("seed", "step_ms"), [(1, 33), (2, 100), (12, 50)])
def test_a_head_that_does_as_asked_passes(head, seed, step_ms):
    result, asked = act(moving(head.picture), Challenge(3, list(HEAD_MOVES), seed=seed), step_ms=step_ms)
    assert (result.verdict, len(asked)) == ("live", 3)


@pytest.mark.parametrize(("asked", "made"), [("turn_left", "turn_right"), ("turn_right", "nod"), ("nod", "turn_left")])
def test_a_wrong_action_fails(head, asked, made):
    result, _ = act(moving(head.picture), Challenge(1, [asked]), respond=lambda _: made)
    assert (result.verdict, result.reason, result.cause) == ("undecided", "challenge_failed", "wrong_action")


@pytest.mark.parametrize(
    ("reaction_ms", "step_ms", "cause"), [(0, 25, "late_action"), (700, 100, None), (1100, 100, "late_action")]
)
def test_an_action_must_start_after_its_prompt_and_soon(head, reaction_ms, step_ms, cause):
    challenge = Challenge(1, ["turn_left"], limit_ms=2400)
    assert act(moving(head.picture), challenge, step_ms=step_ms, reaction_ms=reaction_ms)[0].cause == cause


def test_a_result_names_the_step_and_counts_its_time_down():
    session, frame = scripted().session(challenge=Challenge(2, limit_ms=3000)), scoring(portrait(), 0.95)
    results = [session.update(frame, time) for time in range(0, 2200, 200)]
    assert [(result.step, result.step_count) for result in results[:4]] == [(0, 2), (0, 2), (1, 2), (1, 2)]
    assert [result.time_left_ms for result in results[:4]] == [16_000, 15_800, 1500, 1300]
    assert (results[-2].cause, results[-1].cause, results[-1].time_left_ms) == (None, "late_action", 0)


def test_passive_detection_runs_throughout(head):
    assert act(moving(head.picture), Challenge(3, list(HEAD_MOVES)), score=0.1)[0].verdict == "attack"


@pytest.mark.parametrize("action", HEAD_MOVES)
@pytest.mark.parametrize(("bend", "degrees"), [((0, 0), 30), ((0, 0), 55), ((1, 0), 45), ((-1.5, 0), 45), ((0, 1), 45)])
def test_a_photo_moved_the_same_way_fails(head, action, bend, degrees):
    photo = moving(lambda yaw, pitch: held_photo(head.picture(), yaw, pitch, bend), degrees)
    result, asked = act(photo, Challenge(1, [action], limit_ms=2000), step_ms=100)
    assert asked and result.verdict == "undecided"


def test_left_stays_the_users_own_in_a_mirrored_preview(head):
    def ends(action):
        session = scripted().session(challenge=Challenge(1, [action]))
        for index, yaw in enumerate([0] * 7 + [10, 20, 30, 30, 20, 10] + [0] * 10):
            upright = scoring(head.picture(yaw, 0), 0.95).planes[0].reshape(head.picture().shape)
            session.update(Frame.from_rgb(upright[:, ::-1], mirrored=True), index * 100)
        return session.result.reason

    assert (ends("turn_left"), ends("turn_right")) == ("looks_live", "challenge_failed")


def test_a_recording_of_all_the_actions_passes_only_by_the_luck_of_the_draw(head):
    swing = [10, 20, 30, 30, 20, 10, 0, 0, 0, 0]
    poses = [(0, 0)] * 7 + [(yaw * angle, pitch * angle) for yaw, pitch in HEAD_MOVES.values() for angle in swing]
    recording = [scoring(head.picture(*pose), 0.95) for pose in poses]
    verdicts = collections.Counter()
    for seed in range(12):  # one for each order of three actions with no repeat
        session = scripted().session(challenge=Challenge(3, list(HEAD_MOVES), seed=seed))
        for index, frame in enumerate(recording):
            session.update(frame, index * 100)
        verdicts[session.finish().verdict] += 1
    assert verdicts == {"live": 1, "undecided": 11}


@pytest.fixture(scope="module")
def deformed(shared):
    """A real face whose eyelids are drawn down, or whose jaw drops, along its mesh."""
    rgb = cv2.imread(str(shared / "data/london/001/neutral_front.jpg"))[100:700, 100:700, ::-1].copy()
    mesh = scripted().check(Frame.from_rgb(rgb)).face.landmarks[:, :2]
    x, y = np.meshgrid(*(np.arange(side, dtype=np.float32) for side in rgb.shape[1::-1]))

    def picture_of(action, amount):
        source = y.copy()
        if action == "blink":
            for outer, inner, top, bottom in (mesh[[33, 133, 159, 145]], mesh[[263, 362, 386, 374]]):
                across = (1 - ((x - top[0]) / (abs(outer[0] - inner[0]) * 0.65)) ** 2).clip(0)
                start, edge = top[1] - 12, top[1] + (bottom[1] - top[1]) * amount * across**0.5
                source = np.where((y > start) & (y < edge), start + (y - start) * 12 / (edge - start), source)
        if action == "open_mouth":
            lips, width = mesh[13], abs(mesh[61, 0] - mesh[291, 0])
            drop = amount * width * 0.45
            gap = drop * (1 - ((x - lips[0]) / (width * 0.5)) ** 2).clip(0) ** 0.5
            below = (y - lips[1]).clip(0)
            source = y - np.minimum(below, np.maximum(gap, drop * (below / width).clip(0, 1)))
        picture = cv2.remap(rgb, x, source.astype(np.float32), cv2.INTER_LINEAR)
        if action == "open_mouth":
            picture[(below > 0) & (below < gap)] = (50, 15, 20)
        return picture

    return picture_of


@pytest.mark.parametrize("action", ["blink", "open_mouth"])
def test_a_blink_and_an_open_mouth_are_seen(deformed, action):
    assert act(deformed, Challenge(1, [action]))[0].verdict == "live"
    idle, _ = act(deformed, Challenge(1, [action], limit_ms=600), respond=lambda _: None)
    assert idle.reason == "challenge_failed"


def test_an_open_mouth_is_a_wrong_action_and_a_blink_is_not(deformed):
    def end_ms(made):
        session = scripted().session(challenge=Challenge(1, ["nod"], limit_ms=4000))
        frames = (scoring(deformed(made, np.clip(index / 3 - 2, 0, 1)), 0.95) for index in range(40))
        return next(index * 100 for index, frame in enumerate(frames) if session.update(frame, index * 100).final)

    assert end_ms("open_mouth") < 1000 < 2000 < end_ms("blink")


def test_each_session_draws_its_own_first_action():
    frame, first_actions = scoring(portrait(), 0.95), set()
    for _ in range(120):
        session = scripted().session(challenge=True)
        first_actions.add([session.update(frame, time).reason for time in (0, 250, 500)][-1])
        if len(first_actions) == len(Action):
            break
    assert first_actions == set(Action)


def test_a_blink_is_never_a_whole_challenge_by_chance():
    frame, asked = scoring(portrait(), 0.95), set()
    for seed in range(5):
        session = scripted().session(challenge=Challenge(1, seed=seed))
        asked.add([session.update(frame, time).reason for time in (0, 250, 500)][-1])
    assert asked == set(Action) - {"blink"}


@pytest.mark.parametrize("challenge", [9, -1, Challenge(2, ["wink"]), Challenge(2, []), Challenge(limit_ms=0)])
def test_a_challenge_out_of_range_is_refused(challenge):
    with pytest.raises(FacepadError, match="challenge"):
        scripted().session(challenge=challenge)
