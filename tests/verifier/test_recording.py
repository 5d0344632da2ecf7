"""A session with a ticket, and the server's agreement with it, on simulated footage."""

import io
import itertools

import cv2
import numpy as np
import pytest
from PIL import Image
from skimage.metrics import peak_signal_noise_ratio

from core.filming import Head
from core.stages import scripted
from facepad import Challenge, Frame, Session, Verifier
from facepad._runtime import inputs
from facepad._runtime.tickets import MAX_EVIDENCE_BYTES, REPLAYS, ticket_settings
from facepad._verifier.evidence import read_evidence
from facepad.simulation.attack import close_up
from footage import turning
from verifier.attempts import answer, answering, frames_of

HEAD_MOVES = {"turn_left": (5, 0), "turn_right": (-5, 0), "nod": (0, 3)}


def run_once(pipeline, rgb, settings, state=()):
    feed = inputs.frame_inputs(Frame.from_rgb(rgb)) | {"settings": settings, "state": np.array(state, float)}
    return pipeline.engine.run(feed)


def test_nothing_is_recorded_without_a_ticket(small, portrait):
    assert run_once(small, portrait, inputs.settings(session=1))["evidence"].size == 0
    assert run_once(small, portrait, inputs.settings())["evidence"].size == 0


@pytest.mark.parametrize("step_ms", [16.7, 33.3, 125])
def test_the_server_repeats_the_devices_scores_and_verdict(verifier, small, portrait, step_ms):
    session, by_size = small.session(ticket=verifier.issue(challenge=0)), {}
    for _ in session.play((Frame.from_rgb(rgb), n * step_ms) for n, rgb in enumerate(turning(portrait, None, step_ms))):
        assert session.result.face
        assert by_size.setdefault(len(session.evidence()), session.result.score) == session.result.score
    frames, scores = read_evidence(session.evidence()).frames, list(by_size.values())
    replay = Session(small.engine, small.manifest, inputs.settings(session=1, evidence=REPLAYS), np.zeros((0, 0), "u1"))
    assert [replay.update(frame.decode(), frame.timestamp_ms).score for frame in frames] == pytest.approx(scores, 1e-3)
    assert all(75 <= gap <= 125 for gap in np.diff([frame.timestamp_ms for frame in frames]))

    found = verifier.verify(session.evidence())
    assert (session.result.verdict, found.verdict, found.reason) == ("live", "live", "looks_live")
    assert found.best_frame == dict(frames)[int(session.result.best_timestamp_ms + 0.5)]


@pytest.mark.parametrize(
    ("size", "recorded"), [((320, 240), (320, 240)), ((1280, 720), (560, 304)), ((333, 501), (320, 496))]
)
def test_a_frame_is_recorded_upright_and_its_face_is_given_in_the_cameras_pixels(
    verifier, small, portrait, size, recorded
):
    scale = size[1] / 300
    rgb = cv2.warpAffine(portrait, np.array([[scale, 0, size[0] / 2 - 225 * scale], [0, scale, 0]]), size, None, 1, 2)
    session = small.session(ticket=verifier.issue())
    frame = Frame.from_rgb(np.rot90(rgb[:, ::-1]), rotation=90, mirrored=True)
    expected = np.array(small.check(frame).face.points)
    for timestamp_ms in (0, 20):  # the second is skipped
        assert np.abs(session.update(frame, timestamp_ms).face.points - expected).max() < 2 * scale
    [(_, jpeg)] = frames_of(session.evidence())
    picture = Image.open(io.BytesIO(jpeg))
    assert picture.size == recorded
    shown = np.array(recorded) * max(np.sqrt(size[0] * size[1] / (480 * 368)), 1)
    reference = Image.fromarray(rgb).resize(recorded, Image.BOX, (*(size - shown) / 2, *(size + shown) / 2))
    assert peak_signal_noise_ratio(np.asarray(reference), np.asarray(picture)) > 27


def test_the_evidence_starts_with_the_face_that_counts(verifier, small, portrait):
    empty = [np.full_like(portrait, 120)] * 8
    session = answer(small, verifier.issue(challenge=0), turning(portrait, 4) + empty + turning(portrait, 100))
    assert frames_of(session.evidence())[0][0] == 12 * 66
    assert (session.result.verdict, verifier.verify(session.evidence()).verdict) == ("live", "live")


def test_an_attack_is_one_on_the_server_too(verifier, small, portrait):
    screen = close_up(portrait, "replay", np.random.default_rng(0))
    session = answer(small, verifier.issue(challenge=0), itertools.repeat(screen))
    found = verifier.verify(session.evidence())
    assert (session.result.verdict, found.verdict) == ("attack", "attack")
    assert found.best_frame == frames_of(session.evidence())[-1][1]


def test_a_session_ends_before_its_evidence_passes_the_limit(verifier, small, portrait):
    noisy = portrait.copy()
    noisy[240:] = np.random.default_rng(0).integers(256, size=(272, 512, 1))
    session = answer(small, verifier.issue(challenge=0, timeout_ms=1e6), itertools.repeat(noisy), step_ms=200)
    assert session.result.reason == "timed_out"
    assert 0.95 * MAX_EVIDENCE_BYTES < len(session.evidence()) <= MAX_EVIDENCE_BYTES
    assert read_evidence(session.evidence()).frames


@pytest.mark.parametrize("value", [np.nan, np.inf, -1e30, 7])
def test_a_damaged_state_gives_its_reason_and_no_evidence(verifier, small, portrait, value):
    settings = ticket_settings(verifier.issue(), small.manifest)
    state = run_once(small, portrait, settings)["next_state"]
    for damaged in (np.full_like(state, value), np.r_[0, np.full(len(state) - 1, value)]):
        outputs = run_once(small, portrait, settings, damaged)
        assert (small.manifest.codes["reasons"][outputs["reason"]], outputs["evidence"].size) == ("bad_state", 0)


def test_a_challenge_passes_with_its_own_ticket_and_no_other_order(tmp_path, shared, open3d, clock):
    head, verifier = (
        Head(scripted(), shared / "data/scans/james/james.obj"),
        Verifier(tmp_path / "t", scripted(), clock=clock),
    )

    def ticket(seed):
        return verifier.issue(challenge=Challenge(3, list(HEAD_MOVES), seed=seed))

    session, move, amount = scripted().session(ticket=ticket(1)), (0, 0), -3
    for timestamp_ms in itertools.takewhile(lambda _: not session.result.final, itertools.count(0, 100)):
        rgb = head.picture(*np.multiply(move, max(amount, 0))).copy()
        rgb[:16, :16] = 240  # the score, in a whole tile so that it survives JPEG
        result = session.update(Frame.from_rgb(rgb), timestamp_ms)
        move = HEAD_MOVES.get(result.reason, move)
        amount = min(amount + 1, 6) if result.reason in HEAD_MOVES else max(amount - 3, -3)  # under 0, it reads
    assert (session.result.verdict, verifier.verify(session.evidence()).verdict) == ("live", "live")
    others = [verifier.verify(answering(ticket(seed), session.evidence())) for seed in (2, 4, 7)]
    assert {(found.reason, found.cause) for found in others} == {("challenge_failed", "wrong_action")}
