"""Issues tickets, and judges the evidence that answers them."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from facepad._runtime import inputs
from facepad._runtime.pipeline import Pipeline, as_pipeline
from facepad._runtime.results import Result
from facepad._runtime.session import Challenge, Session, session_settings
from facepad._runtime.tickets import REPLAYS, new_ticket, require_evidence, ticket_settings
from facepad._verifier.evidence import read_evidence
from facepad._verifier.ledger import Ledger
from facepad._verifier.refusal import EvidenceError, Refusal
from facepad.codes import Reason, Setting, Verdict
from facepad.errors import InputError
from facepad.files import PathLike

LIFETIME_S, LONGEST_LIFETIME_S = 180, 86_400


@dataclass(frozen=True)
class ServerResult:
    """The server's own judgement of a session. Accept only when `verdict == "live"`."""

    verdict: Verdict
    """`live`, `attack` or `undecided`."""
    reason: Reason
    """Why."""
    cause: Reason | None
    """What lies behind `undecided`."""
    similarity: float | None
    """With a template, the highest similarity on the last frame that was judged."""
    ticket: str = field(repr=False)
    """The ticket that the evidence answered."""
    best_frame: bytes | None = field(repr=False)
    """A JPEG for an audit: the best frame if live, else the last that was judged. None if there was no frame."""

    __bool__ = Result.__bool__


class Verifier:
    """The server's side of a session. It is safe to share between threads, and its file between processes.

    Args:
        path: The SQLite file of tickets, which is made if it is missing.
        pipeline: The model that the app runs, or its file. By default, the built-in one.
        clock: Gives the seconds since 1970. For tests only.
    """

    def __init__(
        self, path: PathLike, pipeline: Pipeline | PathLike | None = None, *, clock: Callable[[], float] = time.time
    ) -> None:
        self.ledger, self._clock = Ledger(path), clock
        self.pipeline = as_pipeline(pipeline)
        """The model."""
        require_evidence(self.pipeline.manifest)

    def issue(
        self,
        *,
        challenge: Challenge | int = 3,
        timeout_ms: float | None = None,
        strictness: float = 0,
        lifetime_s: float = LIFETIME_S,
    ) -> str:
        """Make a ticket for one attempt.

        Args:
            challenge: A number of actions, or a `Challenge`. 0 is a passive session, which a recording can answer.
            timeout_ms: As for `Pipeline.session`.
            strictness: As for `Pipeline.session`.
            lifetime_s: The evidence must arrive within so many seconds, at most a day.

        Returns:
            The ticket, a short ASCII string for the app's `session(ticket=...)`.
        """
        if not 0 < lifetime_s <= LONGEST_LIFETIME_S:
            raise InputError(f"A ticket's lifetime must be above 0 and at most 86,400 seconds, not {lifetime_s}.")
        if not isinstance(challenge, Challenge | int):  # a missing option must not turn the challenge off
            raise InputError(f"`challenge` is a number of actions or a Challenge, not {challenge!r}; 0 is passive.")
        manifest = self.pipeline.manifest
        ticket = new_ticket(session_settings(manifest.limits, challenge, timeout_ms, strictness, enroll=False))
        # Read back, so that they are rounded as on the device.
        asked = ticket_settings(ticket, manifest)
        settings = {str(name): asked[name.code] for name in Setting if name is not Setting.EVIDENCE}
        now = self._clock()
        self.ledger.add(ticket, settings, now, now + lifetime_s)
        return ticket

    def verify(
        self, evidence: bytes, *, ticket: str | None = None, template: bytes | Sequence[bytes] | None = None
    ) -> ServerResult:
        """Replay evidence through the model. That uses up its ticket, whatever the verdict.

        Args:
            evidence: The bytes from the app's `session.evidence()`.
            ticket: The one that was issued for this user and purpose. Without it, any unused ticket will do.
            template: One template, or several of one person. The verdict is live only if the face also matches.

        Returns:
            The verdict, its reason and a frame for an audit. An attack is a result, not an exception.

        Raises:
            EvidenceError: The evidence is damaged, too large, or too long for its ticket's age, or its ticket is
                another, unknown, used or expired.
        """
        engine, manifest = self.pipeline.engine, self.pipeline.manifest
        templates = [bytes(template)] if isinstance(template, bytes | bytearray | memoryview) else template
        rows = inputs.template_rows(templates, manifest)
        sent = read_evidence(evidence)
        if ticket is not None and sent.ticket != ticket:
            raise EvidenceError(Refusal.WRONG_TICKET, "The evidence answers another ticket than the one expected.")
        now = self._clock()
        issued = self.ledger.spend(sent.ticket, now)
        if sent.span_ms > (now - issued.issued_at) * 1000:
            raise EvidenceError(Refusal.TOO_LONG, "The evidence spans more time than has passed since its ticket.")

        session = Session(engine, manifest, inputs.settings(**issued.settings, evidence=REPLAYS), rows)
        played = [at for _, at in session.play((frame.decode(), frame.timestamp_ms) for frame in sent.frames)]
        result = session.finish()
        shown_ms = result.best_timestamp_ms if result.verdict is Verdict.LIVE else max(played, default=None)
        best_frame = next((frame.jpeg for frame in sent.frames if frame.timestamp_ms == shown_ms), None)
        similarity = max(result.similarities, default=None)
        return ServerResult(result.verdict, result.reason, result.cause, similarity, sent.ticket, best_frame)
