"""The host's side of a session: it keeps the state tensor between frames, and nothing more."""

import dataclasses
import math
import secrets
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from facepad._frames.frame import Bytes, Frame
from facepad._runtime import inputs
from facepad._runtime.engine import Arrays, Engine
from facepad._runtime.results import Result
from facepad.codes import Action, Reason, Verdict
from facepad.errors import InputError


@dataclass(frozen=True)
class Challenge:
    """Actions to ask for, in a random order."""

    count: int = 3
    """1 to 8."""
    actions: Sequence[Action | str] = tuple(Action)
    """The ones to draw from."""
    limit_ms: float = 5000
    """The time for each."""
    seed: int | None = None
    """For tests only. By default each session takes a new one from the system's secure source."""

    def settings(self) -> dict[str, float]:
        if self.count not in range(1, 9) or not 0 < self.limit_ms <= 600_000:
            raise InputError("A challenge has 1 to 8 actions, each with a limit above 0 and up to 600,000 ms.")
        if not self.actions or not set(self.actions) <= set(Action):
            raise InputError(f"A challenge's actions must be some of {', '.join(Action)}, not {self.actions!r}.")
        return {
            "challenge_count": self.count,
            "challenge_actions": sum(1 << Action(action).code for action in set(self.actions)),
            "challenge_seed": 1 + (secrets.randbits(52) if self.seed is None else self.seed % 2**52),
            "action_limit_ms": self.limit_ms,
        }


class Session:
    """One attempt by one person. Make it with `Pipeline.session`, and use it from one thread at a time."""

    def __init__(self, engine: Engine, settings: inputs.Numbers, templates: Bytes) -> None:
        self._engine = engine
        self._kept: Arrays = {"settings": settings, "templates": templates, "state": np.zeros(0)}
        self._best_template: bytes | None = None
        self.result = Result(Verdict.UNDECIDED, Reason.NO_FACE, None, None, final=False, progress=0)
        """The latest result."""

    def update(self, frame: Frame, timestamp_ms: float) -> Result:
        """Add a frame, with the time at which it was captured. Once a result is final, it is given again."""
        if not isinstance(frame, Frame):
            raise InputError(f"Expected a Frame, not {type(frame).__name__}; wrap it with Frame.from_bgr or from_rgb.")
        if not self.result.final:
            feed = inputs.frame_inputs(frame) | self._kept | {"timestamp_ms": np.array([timestamp_ms], np.float64)}
            outputs = self._engine.run(feed)
            self._kept["state"] = outputs["next_state"]
            result = Result.from_outputs(outputs, frame.scale)
            is_best = result.best_timestamp_ms == timestamp_ms and result.reason is not Reason.BAD_TIMESTAMP
            self._best_template = result.template if is_best else self._best_template
            template = self._best_template if result.verdict is Verdict.LIVE else None
            self.result = dataclasses.replace(result, template=template) if result.template else result
        return self.result

    def play(self, frames: Iterable[tuple[Frame, float]]) -> Iterator[tuple[Frame, float]]:
        """Add frames with their times until the result is final, and yield each one that was added."""
        for frame, timestamp_ms in frames:
            is_final = self.update(frame, timestamp_ms).final
            yield frame, timestamp_ms
            if is_final:
                return

    def finish(self) -> Result:
        """End the session because the frames have run out. Without a verdict yet, it is undecided."""
        if not self.result.final:
            was_going_well = self.result.reason.code >= Reason.HOLD_STILL.code
            reason = Reason.ENDED_EARLY if was_going_well else self.result.reason
            self.result = dataclasses.replace(self.result, reason=reason, final=True)
        return self.result


def session_settings(
    challenge: Challenge | int, timeout_ms: float | None, strictness: float, enroll: bool
) -> inputs.Numbers:
    if timeout_ms is not None and not 0 < timeout_ms <= 86_400_000:
        raise InputError(f"The time-out must be above 0 and at most a day, in milliseconds, not {timeout_ms}.")
    if not (math.isfinite(strictness) and 0 <= strictness <= 100):
        raise InputError(f"The strictness must be 0 to 100, not {strictness}.")
    if challenge and not isinstance(challenge, Challenge):
        challenge = Challenge() if challenge is True else Challenge(challenge)
    asked = challenge.settings() if isinstance(challenge, Challenge) else {}
    return inputs.settings(session=1, timeout_ms=timeout_ms or 0, strictness=strictness, enroll=enroll, **asked)
