"""One verdict from many frames. docs/sessions.md gives the rules in words."""

from typing import NamedTuple, Self

import numpy as np

from facepad._graph.ops.compose import branch, select, zeros_like
from facepad._graph.ops.inputs import Inputs
from facepad._graph.ops.sampler import Sampler
from facepad._graph.ops.tensor import Tensor, const, is_finite, length, minimum, op, stack, where
from facepad._graph.session import challenges, gestures, looks, settings
from facepad._graph.session.challenges import Plan
from facepad._graph.session.state import State, pack, unpack
from facepad._graph.stages.faces import Face
from facepad._graph.stages.interfaces import Detector
from facepad._graph.vision.judge import Judgement
from facepad._graph.vision.locate import Located, Track
from facepad._graph.vision.quality import Quality
from facepad._graph.vision.reasons import first_failure
from facepad.codes import Reason, Setting

DETECT_EVERY_MS, SCORE_EVERY_MS = 300, 90
LONGEST_SPAN_MS = 350
"""Evidence is counted in milliseconds, as close frames repeat each other; one frame stands for no more than this."""
LONGEST_GAP_MS = 1000
LIVE_EVIDENCE, ATTACK_EVIDENCE = 1000, 1500


class Before(NamedTuple):
    state: State
    is_over: Tensor
    now_ms: Tensor
    is_in_order: Tensor
    follows_face: Tensor
    """The last frame was recent, had this one's size, and showed one face."""
    track: Track


class Outcome(NamedTuple):
    reason: Tensor
    is_final: Tensor
    progress: Tensor
    best_timestamp_ms: Tensor
    next_state: Tensor

    @classmethod
    def of_still(cls, judgement: Judgement) -> Self:
        return cls(judgement.reason, const(True), const(1.0), const(np.nan, np.float64), const([], np.float64))


def resume(detector: Detector, inputs: Inputs, frame: Sampler, frame_is_sound: Tensor) -> Before:
    """The session before this frame."""
    state, landmarks, is_whole = unpack(inputs.state, inputs.settings)
    fault = first_failure([(settings.are_valid(detector, inputs), Reason.BAD_SETTINGS), (is_whole, Reason.BAD_STATE)])
    timestamp, has_started = inputs.timestamp_ms[0], state.has_started > 0
    now_ms = where(has_started, timestamp - state.start_ms, 0)
    is_in_order = is_finite(timestamp) & (~has_started | (now_ms > state.last_ms))
    is_late = is_in_order & (now_ms > settings.timeout_ms(inputs))
    ending = where(fault > 0, fault, is_late.astype(np.int32) * Reason.TIMED_OUT.code).astype(np.float64)
    state = state._replace(final_reason=where(state.final_reason > 0, state.final_reason, ending))

    same_size = abs(state.frame_size.astype(np.float32) - frame.size).sum().equals(0)
    is_over = state.final_reason > 0
    follows_face = (state.has_face > 0) & frame_is_sound & same_size & (now_ms - state.last_ms <= LONGEST_GAP_MS)
    is_tracked = follows_face & ~is_over & (now_ms - state.detected_ms < DETECT_EVERY_MS) & detector.can_track
    box, confidence, points = (part.astype(np.float32) for part in (state.box, state.confidence, state.points))
    face = Face(box, confidence, points, landmarks)
    # Gestures and matching need this frame's own landmarks.
    asked = inputs.setting(Setting.CHALLENGE_COUNT) + inputs.setting(Setting.ENROLL)
    may_keep = is_tracked & (state.was_usable > 0) & asked.equals(0) & length(inputs.templates).equals(0)
    change = looks.difference(looks.look(frame, face.box), state.look.astype(np.float32))
    is_steady, is_near = branch(may_keep, (change < looks.STEADY, change < looks.NEAR))
    keeps_score = is_near & (now_ms - state.scored_ms < SCORE_EVERY_MS)
    track = Track(face, is_tracked, is_steady, keeps_score, state.score.astype(np.float32))
    return Before(state, is_over, now_ms, is_in_order, follows_face, track)


def advance(
    detector: Detector,
    inputs: Inputs,
    before: Before,
    frame: Sampler,
    located: Located,
    judged: Judgement,
    thresholds: Tensor,
) -> Outcome:
    old, now_ms, face = before.state, before.now_ms, located.face
    has_face = located.found & (face.confidence >= 0.5) & ~located.has_rival
    # A poor frame cannot tell who it shows, so the next usable one is compared with the last.
    is_seen_anew = has_face & judged.is_usable & ~before.track.is_steady
    look = branch(is_seen_anew, looks.look(frame, face.box), old.look.astype(np.float32))
    is_same_face = before.follows_face & has_face & _resembles(old, face.box, look, now_ms)
    elapsed_ms = (now_ms - old.last_ms).clip(0, LONGEST_SPAN_MS)
    span_ms = where(is_same_face & judged.is_usable & (old.was_usable > 0), elapsed_ms, 0)

    for_live, for_attack = _votes(judged, thresholds)
    # Evidence of an attack counts across a swap, or swapping pictures at each frame would hide it.
    attack_evidence = old.attack_evidence + elapsed_ms * for_attack
    needed = LIVE_EVIDENCE * (1 + inputs.setting(Setting.STRICTNESS)) + attack_evidence
    kept = is_same_face.astype(np.float64)
    # Capped, so that a good start cannot pay for a doubtful end.
    live_evidence = minimum((old.live_evidence * kept + span_ms * for_live).clip(0), needed * 1.5)

    plan = settings.challenge_plan(inputs)
    step = _challenge(detector, plan, old, is_same_face, frame, located, judged, now_ms, span_ms)
    looks_live = judged.reason.equals(Reason.LOOKS_LIVE.code)
    is_accepted = (
        looks_live & ~before.track.keeps_score & (live_evidence >= needed) & (step.challenge.done >= plan.count)
    )
    ending = first_failure(
        [
            (attack_evidence < ATTACK_EVIDENCE, Reason.LOOKS_LIKE_ATTACK),
            (~step.has_failed, Reason.CHALLENGE_FAILED),
            (~is_accepted, Reason.LOOKS_LIVE),
        ]
    )

    sharpness, turn = (judged.quality[Quality._fields.index(name)] for name in ("sharpness", "turn"))
    is_scored = ~before.track.keeps_score | before.track.is_steady
    merit = where(looks_live & is_scored, sharpness / (1 + 4 * turn), 0).astype(np.float64)
    is_best = merit > old.best_merit * kept
    new = State(
        has_started=const(1.0),
        start_ms=where(old.has_started > 0, old.start_ms, inputs.timestamp_ms[0]),
        last_ms=now_ms,
        final_reason=ending,
        frame_size=frame.size,
        has_face=has_face,
        box=where(has_face, face.box, 0),
        points=where(has_face, face.points, 0),
        confidence=where(has_face, face.confidence, 0),
        look=look,
        usable_ms=where(judged.is_usable, now_ms, old.usable_ms),
        detected_ms=where(before.track.skips_detector, old.detected_ms, now_ms),
        score=where(judged.is_usable, judged.score, 0),
        scored_ms=where(before.track.keeps_score, old.scored_ms, now_ms),
        was_usable=judged.is_usable,
        live_evidence=live_evidence,
        attack_evidence=attack_evidence,
        best_merit=where(is_best, merit, old.best_merit * kept),
        best_timestamp_ms=where(is_best, inputs.timestamp_ms[0], old.best_timestamp_ms),
        challenge=step.challenge,
    )
    # While it goes on, a session says what to do, and never how a frame scored: that would coach an attacker.
    guidance = where(judged.is_usable, step.prompt, judged.reason)
    is_waiting = guidance.equals(Reason.HOLD_STILL.code) & judged.reason.equals(Reason.NO_MATCH.code)
    guidance = where(is_waiting, Reason.NO_MATCH.code, guidance)
    progress = (minimum(live_evidence / needed, 1) + step.challenge.done) / (1 + plan.count)

    counted = _outcome(inputs, new, where(has_face & is_finite(face.landmarks), face.landmarks, 0), guidance, progress)
    ignored = _outcome(inputs, old, before.track.face.landmarks, const(Reason.BAD_TIMESTAMP.code, np.int32), const(0.0))
    return branch(before.is_in_order & ~before.is_over, counted, ignored)


def _outcome(inputs: Inputs, state: State, landmarks: Tensor, guidance: Tensor, progress: Tensor) -> Outcome:
    is_final = state.final_reason > 0
    return Outcome(
        reason=where(is_final, state.final_reason.astype(np.int32), guidance),
        is_final=is_final,
        progress=where(is_final, 1, progress.astype(np.float32)),
        best_timestamp_ms=where(state.best_merit > 0, state.best_timestamp_ms, np.nan),
        next_state=pack(state, landmarks, inputs.settings),
    )


def _votes(judged: Judgement, thresholds: Tensor) -> tuple[Tensor, Tensor]:
    """Evidence for each millisecond: 1 at a threshold, rising to 2 for a score two logits past it."""
    odds = stack([judged.score, thresholds[0], thresholds[1]]).clip(1e-6, 1 - 1e-6)
    score, live, attack = op.log(odds / (1 - odds))
    looks_live = judged.reason.equals(Reason.LOOKS_LIVE.code)
    for_attack = where(judged.reason.equals(Reason.LOOKS_LIKE_ATTACK.code), 1 + ((attack - score) / 2).clip(0, 1), 0)
    doubt = where(judged.reason.equals(Reason.NO_MATCH.code), 2.0, 0.5) + 2 * for_attack
    for_live = where(looks_live, 1 + ((score - live) / 2).clip(0, 1), -doubt)
    return for_live.astype(np.float64), for_attack.astype(np.float64)


def _resembles(old: State, box: Tensor, look: Tensor, now_ms: Tensor) -> Tensor:
    old_box = old.box.astype(np.float32)
    is_near = abs(box - old_box).max() < old_box[2] * 0.5
    limit = looks.could_change_by((now_ms - old.usable_ms).astype(np.float32))
    limit *= where(old.challenge.settled_ms >= challenges.SETTLE_MS, 2.0, 1.0)  # it has been asked to move
    return is_near & (looks.difference(look, old.look.astype(np.float32)) <= limit)


def _challenge(
    detector: Detector,
    plan: Plan,
    old: State,
    is_same_face: Tensor,
    frame: Sampler,
    located: Located,
    judged: Judgement,
    now_ms: Tensor,
    span_ms: Tensor,
) -> challenges.Step:
    idle = challenges.Step(zeros_like(old.challenge), const(False), const(Reason.HOLD_STILL.code, np.int32))
    if not gestures.sees_gestures(detector):
        return idle
    # Another face starts again with the same actions, so that leaving the frame is no way to draw easier ones.
    so_far = select(is_same_face, old.challenge, zeros_like(old.challenge))
    pose = gestures.pose(detector, frame, located.face.landmarks).astype(np.float64)
    is_usable = judged.is_usable & is_finite(pose)
    return branch(
        located.found & (plan.count > 0), challenges.step(plan, so_far, pose, is_usable, now_ms, span_ms), idle
    )
