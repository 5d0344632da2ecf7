"""The host's side of a session: it keeps the state tensor between frames, and nothing more."""

import dataclasses
import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from facepad._frames.frame import Bytes, Frame
from facepad._runtime import inputs
from facepad._runtime.engine import Arrays, Engine
from facepad._runtime.manifest import Manifest
from facepad._runtime.results import Result, undecided
from facepad._runtime.tickets import evidence_head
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

    def _settings(self, limits: Mapping[str, int]) -> dict[str, float]:
        if self.count not in range(1, limits["challenge_count"] + 1):
            raise InputError(f"A challenge has 1 to {limits['challenge_count']} actions, not {self.count}.")
        inputs.require_within(limits, "action_limit_ms", self.limit_ms, "A challenge's limit in milliseconds")
        if not self.actions or not set(self.actions) <= set(Action):
            raise InputError(f"A challenge's actions must be some of {', '.join(Action)}, not {self.actions!r}.")
        return {
            "challenge_count": self.count,
            "challenge_actions": sum(1 << Action(action).code for action in set(self.actions)),
            "challenge_seed": 1 + (secrets.randbits(52) if self.seed is None else self.seed % 2**52),
            "action_limit_ms": self.limit_ms,
        }


class Session:
    """One attempt by one person. Use it from one thread at a time.

    `Pipeline.session` makes it, from the model's `engine` and `manifest` and the inputs `settings` and `templates`,
    and the `ticket` if there is one.
    """

    def __init__(
        self, engine: Engine, manifest: Manifest, settings: inputs.Numbers, templates: Bytes, ticket: str | None = None
    ) -> None:
        self._engine, self._manifest, self._ticket = engine, manifest, ticket
        self._evidence = bytearray()
        self._kept: Arrays = {"settings": settings, "templates": templates, "state": np.zeros(0)}
        self._best_template: bytes | None = None
        self._finish: list[str] = [Reason.NO_FACE, Reason.NO_FACE]
        guidance = manifest.guidance[Reason.NO_FACE]
        self.result = Result(Verdict.UNDECIDED, Reason.NO_FACE, None, None, final=False, progress=0, guidance=guidance)
        """The latest result."""

    def update(self, frame: Frame, timestamp_ms: float) -> Result:
        """Add a frame.

        Args:
            frame: The camera's frame.
            timestamp_ms: When it was captured, on any steady clock.

        Returns:
            Guidance while the session goes on, and then the final result, which is given again for any later frame.
        """
        if not isinstance(frame, Frame):
            raise InputError(f"Expected a Frame, not {type(frame).__name__}; wrap it with Frame.from_bgr or from_rgb.")
        if not self.result.final:
            feed = inputs.frame_inputs(frame) | self._kept | {"timestamp_ms": np.array([timestamp_ms], np.float64)}
            outputs = self._engine.run(feed)
            result = Result.from_outputs(outputs, self._manifest, frame.scale)
            self._kept["state"] = outputs["next_state"]
            self._finish = [self._manifest.codes["reasons"][outputs[name]] for name in ("finish_reason", "cause")]
            if outputs["restarts_evidence"]:
                self._evidence.clear()
            self._evidence += outputs["evidence"].tobytes()
            self._best_template = result.template if outputs["keeps_template"] else self._best_template
            template = self._best_template if result.verdict is Verdict.LIVE else None
            self._report(dataclasses.replace(result, template=template) if result.template or template else result)
        return self.result

    def play(self, frames: Iterable[tuple[Frame, float]]) -> Iterator[tuple[Frame, float]]:
        """Add frames until the result is final.

        Args:
            frames: Frames with their timestamps in milliseconds.

        Yields:
            Each one that was added.
        """
        for frame, timestamp_ms in frames:
            is_final = self.update(frame, timestamp_ms).final
            yield frame, timestamp_ms
            if is_final:
                return

    def finish(self) -> Result:
        """End the session because the frames have run out.

        Returns:
            The final result. Without a verdict yet, it is undecided.
        """
        if not self.result.final:
            self._report(undecided(self.result, self._manifest, *self._finish))
        return self.result

    def evidence(self) -> bytes:
        """Give what the server needs to judge this session for itself. It shows the user's face.

        Returns:
            The bytes for `Verifier.verify`.

        Raises:
            FacepadError: The session has no ticket.
        """
        if self._ticket is None:
            raise InputError("Only a session with a ticket collects evidence; give `ticket=` to `Pipeline.session`.")
        return evidence_head(self._ticket) + self._evidence

    def _report(self, result: Result) -> None:
        self.result = result
        if result.final:  # they describe the face
            self._kept, self._best_template = {}, None


def session_settings(
    limits: Mapping[str, int], challenge: Challenge | int, timeout_ms: float | None, strictness: float, enroll: bool
) -> inputs.Numbers:
    if timeout_ms is not None:
        inputs.require_within(limits, "timeout_ms", timeout_ms, "The time-out in milliseconds")
    inputs.require_within(limits, "strictness", strictness, "The strictness", can_be_zero=True)
    if challenge and not isinstance(challenge, Challenge):
        challenge = Challenge() if challenge is True else Challenge(challenge)
    asked = challenge._settings(limits) if isinstance(challenge, Challenge) else {}
    return inputs.settings(session=1, timeout_ms=timeout_ms or 0, strictness=strictness, enroll=enroll, **asked)
