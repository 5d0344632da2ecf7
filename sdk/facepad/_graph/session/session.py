"""One verdict from many frames. docs/sessions.md gives the rules in words."""

from typing import Any, NamedTuple

import numpy as np

from facepad._graph.ops.compose import branch, select
from facepad._graph.ops.inputs import Inputs
from facepad._graph.ops.sampler import Sampler
from facepad._graph.ops.tensor import Tensor, concat, const, is_finite, length, minimum, where
from facepad._graph.session import best_frame, cause, clock, merging, recording, second_look, settings, tracking
from facepad._graph.session.challenges import ChallengeStep
from facepad._graph.session.decision import decide
from facepad._graph.session.evidence import ScoreEvidence
from facepad._graph.session.gestures import sees_gestures
from facepad._graph.session.identity import Identity
from facepad._graph.session.outcome import Handed, Outcome, Status
from facepad._graph.session.signs_of_life import SignsOfLife
from facepad._graph.session.state import pack, peek, unpack
from facepad._graph.session.steps import PluginStep, initial_states, run_steps
from facepad._graph.stages.findings import Observation
from facepad._graph.stages.interfaces import SessionStep
from facepad._graph.stages.loaded import Stages
from facepad._graph.vision.judge import Judgement
from facepad._graph.vision.locate import Located
from facepad._graph.vision.reasons import NO_REASON, either, first_failure
from facepad._graph.vision.scoring import ScorePlan, has_second_look
from facepad.codes import Reason, Setting


class State(NamedTuple):
    clock: clock.Clock
    prompt: Tensor
    recording: Tensor
    """These three come first, for `take`."""
    ending: Tensor
    """The final reason's code, or `NO_REASON`."""
    previous: tracking.PreviousFrame
    asks_to_move: Tensor
    steps: tuple[Any, ...]
    second_look: second_look.SecondLook
    best_frame: best_frame.BestFrame
    merged: merging.Merged
    held_ms: Tensor


class Resumed(NamedTuple):
    """A session as a frame arrives."""

    state: State
    is_over: Tensor
    clock: clock.Clock
    tick: clock.Tick
    shortcuts: tracking.Shortcuts
    score_plan: ScorePlan


class SessionGraph:
    """The two halves of a session's work on a frame: `resume` before the face is judged, and `advance` after."""

    def __init__(self, stages: Stages, inputs: Inputs, thresholds: Tensor) -> None:
        self._stages, self._inputs, self._thresholds = stages, inputs, thresholds

    def take(self) -> recording.Take:
        """With a ticket, a frame is recorded or skipped before anything else looks at it."""
        return recording.take(self._inputs, *peek(self._inputs.state, self._initial_state()[:3]))

    def resume(self, take: recording.Take, frame: Sampler, frame_is_valid: Tensor) -> Resumed:
        inputs, detector = self._inputs, self._stages.detector.stage
        state, landmarks, checksum_ok = unpack(inputs.state, self._initial_state(), inputs.settings)
        next_clock, tick = clock.step(state.clock, take.timestamp_ms)
        faults = [
            (settings.are_valid(detector, inputs), Reason.BAD_SETTINGS),
            (checksum_ok, Reason.BAD_STATE),
            (~(tick.is_in_order & (next_clock.last_ms > settings.timeout_ms(inputs)) | take.is_full), Reason.TIMED_OUT),
        ]
        # The server knows no face before the evidence's first frame.
        previous = state.previous._replace(has_face=state.previous.has_face & ~take.recorded.restarts_evidence)
        state = state._replace(ending=either(state.ending, first_failure(faults)), previous=previous)
        is_over, look = ~state.ending.equals(NO_REASON), state.second_look
        can_track = frame_is_valid & ~is_over & detector.can_track
        # A plugin's step may need each frame's own landmarks too.
        may_keep = ~settings.needs_own_landmarks(inputs) & ~look.is_due & (not self._stages.steps)
        shortcuts = tracking.shortcuts(state.previous, landmarks, frame, tick, can_track, may_keep)
        shortcuts = shortcuts._replace(track=take.holding(shortcuts.track, previous.has_face))
        plan = ScorePlan(const(True), shortcuts.keeps_score, state.previous.score, look.is_due, look.correction)
        return Resumed(state, is_over, next_clock, tick, shortcuts, plan)

    def advance(
        self, take: recording.Take, resumed: Resumed, frame: Sampler, located: Located, judged: Judgement
    ) -> Outcome:
        old, shortcuts, score = resumed.state, resumed.shortcuts, judged.score
        previous, is_same_face = tracking.step(
            old.previous, shortcuts, frame, located, judged, resumed.tick, old.asks_to_move
        )
        seen = _observe(resumed, frame, located, judged, previous, is_same_face)
        step_states, findings = run_steps(self._steps(), old.steps, seen, previous.has_face)

        looks_twice = has_second_look(self._stages)
        confirms = (score.has_second_look, score.has_second_look) if looks_twice else (score.is_fresh, const(True))
        decision = decide(findings, seen, self._strictness(), *confirms, list(self._stages.guidance()))
        look = old.second_look
        if looks_twice:
            look = second_look.step(look, seen, score.correction, decision.would_decide)
        is_scored = score.is_fresh | shortcuts.track.is_steady
        best, is_best = best_frame.step(old.best_frame, seen, judged.quality, is_scored, self._inputs.timestamp_ms[0])

        merged, template, keeps = merging.step(
            old.merged, self._stages.matcher, seen, judged.matching.template, is_best
        )
        held_ms = cause.step(old.held_ms, seen, judged.reason, decision.prompt)

        reason = where(judged.is_usable, decision.prompt, judged.reason)
        finish_reason = where(judged.is_usable & ~seen.is_mismatch, Reason.ENDED_EARLY.code, judged.reason)
        answer = recording.Answer(reason, finish_reason, decision.progress)
        record = recording.step(old.recording, self._inputs, take, seen, previous.has_face, answer)
        new = State(
            *(resumed.clock, decision.prompt, record, decision.ending, previous, decision.asks_to_move, step_states),
            *(look, best, merged, held_ms),
        )
        landmarks = where(previous.has_face & is_finite(located.face.landmarks), located.face.landmarks, 0)
        counted = new, landmarks, *answer, Handed(is_best, template, keeps, take.recorded)
        late = const(Reason.BAD_TIMESTAMP.code, np.int32)
        answer = select(
            resumed.tick.is_in_order, recording.last_answer(old.recording), recording.Answer(late, late, const(0.0))
        )
        ignored = old, shortcuts.track.face.landmarks, *answer, Handed.nothing(const([], np.uint8))
        return self._outcome(*branch(resumed.tick.is_in_order & ~(resumed.is_over | take.is_skipped), counted, ignored))

    def _steps(self) -> list[SessionStep]:
        """The challenge, where the detector allows one, comes first."""
        detector, plan = self._stages.detector.stage, settings.challenge_plan(self._inputs)
        challenge = [ChallengeStep(detector, plan)] if sees_gestures(detector) else []
        stranger = self._stages.matcher.stage.stranger_similarity if self._stages.matcher else 0
        return [
            *challenge,
            ScoreEvidence(self._thresholds, self._strictness()),
            Identity(length(self._inputs.templates) > 0, self._thresholds[2], stranger),
            *map(PluginStep, self._stages.steps),
            SignsOfLife(),
        ]

    def _strictness(self) -> Tensor:
        return self._inputs.setting(Setting.STRICTNESS).astype(np.float32)

    def _initial_state(self) -> State:
        return State(
            clock.Clock.initial(),
            const(Reason.HOLD_STILL.code, np.int32),
            recording.Recording.initial(),
            const(NO_REASON, np.int32),
            tracking.PreviousFrame.initial(),
            const(False),
            initial_states(self._steps()),
            second_look.SecondLook.initial(),
            best_frame.BestFrame.initial(),
            merging.Merged.initial(self._stages.matcher),
            cause.initial(len(self._stages.guidance())),
        )

    def _outcome(
        self, state: State, landmarks: Tensor, reason: Tensor, finish_reason: Tensor, progress: Tensor, handed: Handed
    ) -> Outcome:
        is_final, settings_input, best = ~state.ending.equals(NO_REASON), self._inputs.settings, state.best_frame
        # Nothing of the face stays in a state that has ended.
        wiped = self._initial_state()._replace(ending=state.ending, best_frame=best, held_ms=state.held_ms)
        is_failed_action = state.ending.equals([Reason.WRONG_ACTION.code, Reason.LATE_ACTION.code]).any()
        ending = where(is_failed_action, Reason.CHALLENGE_FAILED.code, state.ending)
        speaks_for_itself = is_final & ~state.ending.equals(Reason.TIMED_OUT.code)
        return Outcome(
            reason=either(ending, reason),
            finish_reason=either(ending, finish_reason),
            cause=where(speaks_for_itself, state.ending, cause.longest(state.held_ms)),
            is_final=is_final,
            progress=where(is_final, 1, progress),
            status=self._status(state, is_final),
            best_timestamp_ms=where(best.frame_quality > 0, best.timestamp_ms, np.nan),
            handed=handed,
            next_state=branch(
                is_final, pack(wiped, landmarks[:0], settings_input), pack(state, landmarks, settings_input)
            ),
        )

    def _status(self, state: State, is_final: Tensor) -> Status:
        plan, now_ms = settings.challenge_plan(self._inputs), state.clock.last_ms.astype(np.float32)
        step, deadline_ms = const(0.0), settings.timeout_ms(self._inputs).astype(np.float32)
        if sees_gestures(self._stages.detector.stage):
            step = state.steps[0].step(plan)
            deadline_ms = where(step > 0, minimum(deadline_ms, state.steps[0].deadline_ms(plan)), deadline_ms)
        return Status(step, plan.count, where(is_final, 0, (deadline_ms - now_ms).clip(0)))


def _observe(
    resumed: Resumed,
    frame: Sampler,
    located: Located,
    judged: Judgement,
    latest: tracking.PreviousFrame,
    is_same_face: Tensor,
) -> Observation:
    elapsed_ms = resumed.tick.gap_ms.clip(0, clock.LONGEST_SPAN_MS)
    was_usable = is_same_face & resumed.state.previous.is_usable
    return Observation(
        frame=frame,
        face=located.face,
        now_ms=resumed.tick.now_ms,
        elapsed_ms=elapsed_ms,
        usable_ms=where(was_usable & judged.is_usable & ~latest.is_frozen(resumed.tick), elapsed_ms, 0),
        is_same_face=is_same_face,
        is_usable=judged.is_usable,
        score=judged.score.value,
        looks_live=judged.reason.equals(Reason.LOOKS_LIVE.code),
        looks_like_attack=judged.reason.equals(Reason.LOOKS_LIKE_ATTACK.code),
        is_mismatch=judged.reason.equals(Reason.NO_MATCH.code),
        similarity=concat([judged.matching.similarities, [-1e6]]).max(),
        eyes_are_shut=judged.eyes_are_shut,
        has_second_look=judged.score.has_second_look,
    )
