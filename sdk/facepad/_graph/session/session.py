"""One verdict from many frames. docs/sessions.md gives the rules in words."""

from typing import Any, NamedTuple, Self

import numpy as np

from facepad._graph.ops.compose import branch
from facepad._graph.ops.inputs import Inputs
from facepad._graph.ops.sampler import Sampler
from facepad._graph.ops.tensor import Tensor, const, is_finite, where
from facepad._graph.session import best_frame, clock, second_look, settings, tracking
from facepad._graph.session.challenges import ChallengeStep
from facepad._graph.session.decision import decide
from facepad._graph.session.evidence import ScoreEvidence
from facepad._graph.session.gestures import sees_gestures
from facepad._graph.session.state import pack, unpack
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
    ending: Tensor
    """The final reason's code, or `NO_REASON`."""
    clock: clock.Clock
    previous: tracking.PreviousFrame
    asks_to_move: Tensor
    steps: tuple[Any, ...]
    second_look: second_look.SecondLook
    best_frame: best_frame.BestFrame


class Resumed(NamedTuple):
    """A session as a frame arrives."""

    state: State
    is_over: Tensor
    clock: clock.Clock
    tick: clock.Tick
    shortcuts: tracking.Shortcuts
    score_plan: ScorePlan


class Outcome(NamedTuple):
    reason: Tensor
    finish_reason: Tensor
    """The reason if the frames ran out now."""
    is_final: Tensor
    progress: Tensor
    is_best_frame: Tensor
    best_timestamp_ms: Tensor
    next_state: Tensor

    @classmethod
    def of_still(cls, reason: Tensor) -> Self:
        return cls(
            reason, reason, const(True), const(1.0), const(False), const(np.nan, np.float64), const([], np.float64)
        )


class SessionGraph:
    """The two halves of a session's work on a frame: `resume` before the face is judged, and `advance` after."""

    def __init__(self, stages: Stages, inputs: Inputs, thresholds: Tensor) -> None:
        self._stages, self._inputs, self._thresholds = stages, inputs, thresholds

    def resume(self, frame: Sampler, frame_is_valid: Tensor) -> Resumed:
        inputs, detector = self._inputs, self._stages.detector.stage
        state, landmarks, checksum_ok = unpack(inputs.state, self._initial_state(), inputs.settings)
        next_clock, tick = clock.step(state.clock, inputs.timestamp_ms[0])
        faults = [
            (settings.are_valid(detector, inputs), Reason.BAD_SETTINGS),
            (checksum_ok, Reason.BAD_STATE),
            (~(tick.is_in_order & (next_clock.last_ms > settings.timeout_ms(inputs))), Reason.TIMED_OUT),
        ]
        state = state._replace(ending=either(state.ending, first_failure(faults)))
        is_over, look = ~state.ending.equals(NO_REASON), state.second_look
        can_track = frame_is_valid & ~is_over & detector.can_track
        # A plugin's step may need each frame's own landmarks too.
        may_keep = ~settings.needs_own_landmarks(inputs) & ~look.is_due & (not self._stages.steps)
        shortcuts = tracking.shortcuts(state.previous, landmarks, frame, tick, can_track, may_keep)
        plan = ScorePlan(const(True), shortcuts.keeps_score, state.previous.score, look.is_due, look.correction)
        return Resumed(state, is_over, next_clock, tick, shortcuts, plan)

    def advance(self, resumed: Resumed, frame: Sampler, located: Located, judged: Judgement) -> Outcome:
        old, shortcuts, score = resumed.state, resumed.shortcuts, judged.score
        previous, is_same_face = tracking.step(
            old.previous, shortcuts, frame, located, judged, resumed.tick, old.asks_to_move
        )
        seen = _observe(resumed, frame, located, judged, is_same_face)
        step_states, findings = run_steps(self._steps(), old.steps, seen, previous.has_face)

        looks_twice = has_second_look(self._stages)
        confirms = (score.has_second_look, score.has_second_look) if looks_twice else (score.is_fresh, const(True))
        decision = decide(findings, seen, self._strictness(), *confirms, list(self._stages.guidance()))
        look = old.second_look
        if looks_twice:
            look = second_look.step(look, seen, score.correction, decision.would_decide)
        is_scored = score.is_fresh | shortcuts.track.is_steady
        best, is_best = best_frame.step(old.best_frame, seen, judged.quality, is_scored, self._inputs.timestamp_ms[0])

        new = State(decision.ending, resumed.clock, previous, decision.asks_to_move, step_states, look, best)
        landmarks = where(previous.has_face & is_finite(located.face.landmarks), located.face.landmarks, 0)
        reason = where(judged.is_usable, decision.prompt, judged.reason)
        was_going_well = judged.is_usable & ~reason.equals(Reason.NO_MATCH.code)
        counted = self._outcome(new, landmarks, reason, was_going_well, decision.progress, is_best)
        out_of_order = const(Reason.BAD_TIMESTAMP.code, np.int32)
        ignored = self._outcome(
            old, shortcuts.track.face.landmarks, out_of_order, const(False), const(0.0), const(False)
        )
        return branch(resumed.tick.is_in_order & ~resumed.is_over, counted, ignored)

    def _steps(self) -> list[SessionStep]:
        detector, plan = self._stages.detector.stage, settings.challenge_plan(self._inputs)
        challenge = [ChallengeStep(detector, plan)] if sees_gestures(detector) else []
        return [ScoreEvidence(self._thresholds, self._strictness()), *challenge, *map(PluginStep, self._stages.steps)]

    def _strictness(self) -> Tensor:
        return self._inputs.setting(Setting.STRICTNESS).astype(np.float32)

    def _initial_state(self) -> State:
        return State(
            const(NO_REASON, np.int32),
            clock.Clock.initial(),
            tracking.PreviousFrame.initial(),
            const(False),
            initial_states(self._steps()),
            second_look.SecondLook.initial(),
            best_frame.BestFrame.initial(),
        )

    def _outcome(
        self, state: State, landmarks: Tensor, reason: Tensor, was_going_well: Tensor, progress: Tensor, is_best: Tensor
    ) -> Outcome:
        is_final, settings_input = ~state.ending.equals(NO_REASON), self._inputs.settings
        # Nothing of the face stays in a state that has ended.
        wiped = self._initial_state()._replace(ending=state.ending, best_frame=state.best_frame)
        best = state.best_frame
        return Outcome(
            reason=either(state.ending, reason),
            finish_reason=either(state.ending, where(was_going_well, Reason.ENDED_EARLY.code, reason)),
            is_final=is_final,
            progress=where(is_final, 1, progress),
            is_best_frame=is_best,
            best_timestamp_ms=where(best.frame_quality > 0, best.timestamp_ms, np.nan),
            next_state=branch(
                is_final, pack(wiped, landmarks[:0], settings_input), pack(state, landmarks, settings_input)
            ),
        )


def _observe(
    resumed: Resumed, frame: Sampler, located: Located, judged: Judgement, is_same_face: Tensor
) -> Observation:
    elapsed_ms = resumed.tick.gap_ms.clip(0, clock.LONGEST_SPAN_MS)
    return Observation(
        frame=frame,
        face=located.face,
        now_ms=resumed.tick.now_ms,
        elapsed_ms=elapsed_ms,
        usable_ms=where(is_same_face & judged.is_usable & resumed.state.previous.is_usable, elapsed_ms, 0),
        is_same_face=is_same_face,
        is_usable=judged.is_usable,
        score=judged.score.value,
        looks_live=judged.reason.equals(Reason.LOOKS_LIVE.code),
        looks_like_attack=judged.reason.equals(Reason.LOOKS_LIKE_ATTACK.code),
        is_mismatch=judged.reason.equals(Reason.NO_MATCH.code),
        has_second_look=judged.score.has_second_look,
    )
