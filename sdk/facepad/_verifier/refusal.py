"""Why evidence is not judged at all."""

from enum import StrEnum, auto

from facepad.errors import InputError


class Refusal(StrEnum):
    DAMAGED = auto()
    TOO_LARGE = auto()
    WRONG_TICKET = auto()
    UNKNOWN_TICKET = auto()
    USED_TICKET = auto()
    EXPIRED_TICKET = auto()
    TOO_LONG = auto()


class EvidenceError(InputError):
    """Evidence was refused without a verdict, so nothing may be accepted.

    Its `reason` is `damaged`, `too_large`, `wrong_ticket`, `unknown_ticket`, `used_ticket`, `expired_ticket` or
    `too_long`, and its `message` says the same in a sentence.
    """

    def __init__(self, reason: Refusal, message: str) -> None:
        super().__init__(reason, message)
        self.reason, self.message = reason, message

    def __str__(self) -> str:
        return self.message
