"""One verdict from many frames. docs/sessions.md gives the rules in words."""

from typing import Any, NamedTuple

import numpy as np

from facepad._graph.ops.compose import branch
from facepad._graph.ops.inputs import Inputs
from facepad._graph.ops.sampler import Sampler
from facepad._graph.ops.tensor import Tensor, concat, const, length, minimum, where
from facepad._graph.session import (
    best_frame,
    cause,
    clock,
    merging,
    recording,
    second_look,
    settings,
    skipping,
    tracking,
)
from facepad._graph.session.challenges import ChallengeStep
from facepad._graph.session.decision import decide
from facepad._graph.session.evidence import ScoreEvidence
from facepad._graph.session.gestures import sees_gestures
from facepad._graph.session.identity import Identity
from facepad._graph.session.outcome import Handed, Outcome, Status
from facepad._graph.session.signs_of_life import SignsOfLife
from facepad._graph.session.skipping import Outputs
from facepad._graph.session.state import Layout, flatten, seal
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

    state: Tensor
    """Flat."""
    is_over: Tensor
    is_counted: Tensor
    clock: clock.Clock
    tick: clock.Tick
    following: tracking.Following
    score_plan: ScorePlan


class Advanced(NamedTuple):
    """A session after a frame."""

    state: Tensor
    reason: Tensor
    finish_reason: Tensor
    progress: Tensor
    handed: Handed


class SessionGraph:
    """A session's work on a frame. `take` and `glance` may skip it; if not, `resume` comes before the face is judged,
    and `advance` and `conclude` after. `answer` gives the outputs either way.

    Their branches stand side by side, as each level of nesting doubles the time that a model takes to load.
    """

    def __init__(self, stages: Stages, inputs: Inputs, thresholds: Tensor) -> None:
        self._stages, self._inputs, self._thresholds = stages, inputs, thresholds
        self._layout = Layout(self._initial_state())
        self._size = self._layout.size + 1

    def take(self) -> recording.Take:
        """With a ticket, a frame is recorded or skipped before anything else looks at it."""
        return recording.take(self._inputs, *Layout(self._layout.initial[:3]).peek(self._inputs.state))

    def glance(self, take: recording.Take, frame: Sampler, frame_is_valid: Tensor) -> skipping.Glance:
        vector = self._inputs.state[self._size :]
        return skipping.glance(vector, take.timestamp_ms, frame, frame_is_valid, take.is_skipped)

    def resume(self, take: recording.Take, glanced: skipping.Glance, frame: Sampler, is_valid: Tensor) -> Resumed:
        inputs, detector = self._inputs, self._stages.detector.stage
        values, _, checksum_ok = self._layout.unseal(inputs.state[: self._size], inputs.settings)
        state = self._layout.read(values)
        next_clock, tick = clock.step(state.clock, take.timestamp_ms)
        tick = tick._replace(is_in_order=tick.is_in_order & glanced.is_in_order)
        faults = [
            (settings.are_valid(detector, inputs), Reason.BAD_SETTINGS),
            (checksum_ok & glanced.is_intact, Reason.BAD_STATE),
            (~(tick.is_in_order & (next_clock.last_ms > settings.timeout_ms(inputs)) | take.is_full), Reason.TIMED_OUT),
        ]
        previous = state.previous.along(skipping.TRAIL.read(glanced.trail))
        # The server knows no face before the evidence's first frame.
        previous = previous._replace(has_face=previous.has_face & ~take.recorded.restarts_evidence)
        ending = either(state.ending, first_failure(faults))
        values = self._layout.rewritten(values, state, state._replace(ending=ending, previous=previous))
        is_over, look = ~ending.equals(NO_REASON), state.second_look
        following = tracking.follow(
            previous, frame, tick, glanced.is_continuous, is_valid & ~is_over & detector.can_track
        )
        plan = ScorePlan(const(True), look.is_due, look.correction)
        return Resumed(values, is_over, tick.is_in_order & ~is_over, next_clock, tick, following, plan)

    def advance(
        self, take: recording.Take, resumed: Resumed, frame: Sampler, located: Located, judged: Judgement
    ) -> Advanced:
        old, score = self._layout.read(resumed.state), judged.score
        previous, is_same_face = tracking.step(
            old.previous, resumed.following, frame, located, judged, resumed.tick, old.asks_to_move
        )
        seen = _observe(resumed.tick, frame, located, judged, old.previous, previous, is_same_face)
        step_states, findings = run_steps(self._steps(), old.steps, seen, previous.has_face)

        looks_twice = has_second_look(self._stages)
        is_complete = score.has_second_look if looks_twice else const(True)
        decision = decide(findings, seen, self._strictness(), is_complete, list(self._stages.guidance()))
        look = old.second_look
        if looks_twice:
            look = second_look.step(look, seen, score.correction, decision.would_decide)
        best, is_best = best_frame.step(old.best_frame, seen, judged.quality, self._inputs.timestamp_ms[0])

        merged, template, keeps = merging.step(
            old.merged, self._stages.matcher, seen, judged.matching.template, is_best
        )
        held_ms = cause.step(old.held_ms, seen, judged.reason, decision.prompt)

        reason = where(judged.is_usable, decision.prompt, judged.reason)
        finish_reason = where(judged.is_usable & ~seen.is_mismatch, Reason.ENDED_EARLY.code, judged.reason)
        record = recording.step(old.recording, self._inputs, take, seen, previous.has_face)
        new = State(
            *(resumed.clock, decision.prompt, record, decision.ending, previous, decision.asks_to_move, step_states),
            *(look, best, merged, held_ms),
        )
        handed, late = Handed(is_best, template, keeps, take.recorded), const(Reason.BAD_TIMESTAMP.code, np.int32)
        return branch(
            resumed.is_counted,
            Advanced(flatten(new), reason, finish_reason, decision.progress, handed),
            Advanced(resumed.state, late, late, const(0.0), Handed.nothing(judged.matching.template)),
        )

    def conclude(self, take: recording.Take, advanced: Advanced) -> Outcome:
        layout = self._layout
        state = layout.read(advanced.state)
        is_final, best = ~state.ending.equals(NO_REASON), state.best_frame
        # Nothing of the face stays in a state that has ended.
        kept = layout.initial._replace(ending=state.ending, best_frame=best, held_ms=state.held_ms)
        values = branch(is_final, layout.rewritten(layout.blank, layout.initial, kept), advanced.state)
        is_failed_action = state.ending.equals([Reason.WRONG_ACTION.code, Reason.LATE_ACTION.code]).any()
        ending = where(is_failed_action, Reason.CHALLENGE_FAILED.code, state.ending)
        speaks_for_itself = is_final & ~state.ending.equals(Reason.TIMED_OUT.code)
        status = self._status(state, is_final)
        return Outcome(
            reason=either(ending, advanced.reason),
            finish_reason=either(ending, advanced.finish_reason),
            cause=where(speaks_for_itself, state.ending, cause.longest(state.held_ms)),
            is_final=is_final,
            progress=where(is_final, 1, advanced.progress),
            status=status,
            best_timestamp_ms=where(best.frame_quality > 0, best.timestamp_ms, np.nan),
            state=seal(values, settings=self._inputs.settings),
            trail=flatten(self._trail(state, status, take.timestamp_ms)),
        )

    def answer(self, glanced: skipping.Glance, steps: Tensor, outcome: Outcome, outputs: Outputs) -> Outputs:
        """The model's outputs, given those of a still or of a frame on which the session `steps`."""
        old = self._inputs.state
        new = concat([outcome.state, skipping.remembered(outcome.trail, outputs, outcome.is_final)])
        is_counted = steps & ~outcome.reason.equals(Reason.BAD_TIMESTAMP.code)
        repeated, trail = skipping.repeated(glanced, outputs)
        skipped = repeated | {"next_state": concat([old[: self._size], trail])}
        given = branch(glanced.is_skipped, skipped, outputs | {"next_state": old})
        # A branch of its own: were there only one to use the outputs, all their work would move into it.
        return given | {"next_state": branch(is_counted, new, given["next_state"])}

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
            SignsOfLife(detector),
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

    def _trail(self, state: State, status: Status, timestamp_ms: Tensor) -> skipping.Trail:
        last = state.previous
        # A plugin's step may need every frame too.
        may_skip = ~settings.needs_every_frame(self._inputs) & (not self._stages.steps)
        may_skip &= last.has_face & last.is_usable & ~state.second_look.is_due
        allowed_ms = where(may_skip, minimum(status.time_left_ms, skipping.STEP_EVERY_MS), 0)
        return skipping.Trail.at_step(last.size, last.box, last.thumbnail, allowed_ms, timestamp_ms)

    def _status(self, state: State, is_final: Tensor) -> Status:
        plan, now_ms = settings.challenge_plan(self._inputs), state.clock.last_ms.astype(np.float32)
        step, deadline_ms = const(0.0), settings.timeout_ms(self._inputs).astype(np.float32)
        if sees_gestures(self._stages.detector.stage):
            step = state.steps[0].step(plan)
            deadline_ms = where(step > 0, minimum(deadline_ms, state.steps[0].deadline_ms(plan)), deadline_ms)
        return Status(step, plan.count, where(is_final, 0, (deadline_ms - now_ms).clip(0)))


def _observe(
    tick: clock.Tick,
    frame: Sampler,
    located: Located,
    judged: Judgement,
    before: tracking.PreviousFrame,
    latest: tracking.PreviousFrame,
    is_same_face: Tensor,
) -> Observation:
    elapsed_ms = tick.gap_ms.clip(0, clock.LONGEST_SPAN_MS)
    was_usable = is_same_face & before.is_usable
    return Observation(
        frame=frame,
        face=located.face,
        now_ms=tick.now_ms,
        elapsed_ms=elapsed_ms,
        usable_ms=where(was_usable & judged.is_usable & ~latest.is_frozen(tick), elapsed_ms, 0),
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
