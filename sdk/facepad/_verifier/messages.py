"""The JSON bodies of `facepad serve`. Their docstrings go into its OpenAPI description."""

import base64
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, PlainValidator, StrictInt, WithJsonSchema, field_validator
from pydantic.json_schema import SkipJsonSchema

from facepad._verifier.verifier import LIFETIME_S
from facepad.codes import Action, Verdict


def _decoded(text: Any) -> bytes:
    """Standard or URL-safe, with or without padding and line breaks, as languages differ."""
    if not isinstance(text, str):
        raise ValueError("it must be a string of Base64")
    digits = "".join(text.split()).rstrip("=")
    return base64.b64decode(digits + "=" * (-len(digits) % 4), "-_", validate=True)


def encoded(content: bytes) -> str:
    return base64.b64encode(content).decode()


_BASE64 = WithJsonSchema({"type": "string", "contentEncoding": "base64"})
Base64In = Annotated[bytes, PlainValidator(_decoded), _BASE64]
Base64Out = Annotated[str, _BASE64]


class _Message(BaseModel):
    # A misspelt `templates` must not leave a liveness check that anyone passes.
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class IssueRequest(_Message):
    challenge: StrictInt = 3
    """How many actions to ask for, up to 8. 0 is a passive session, which a recording can answer."""
    actions: list[Action] = list(Action)
    """The ones to draw from."""
    action_limit_ms: float = 5000
    """The time for each."""
    timeout_ms: float | None = None
    """By default, 10 s plus the actions' limits."""
    strictness: float = 0
    """1 asks for twice the evidence, and 2 for three times."""
    lifetime_s: float = LIFETIME_S
    """The evidence must arrive within so many seconds."""


class Ticket(_Message):
    ticket: str
    """For the app."""


class VerifyRequest(_Message):
    evidence: Base64In
    """The bytes from the app."""
    ticket: str | SkipJsonSchema[None] = None
    """The one that was issued for this user and purpose. Without it, any unused ticket will do."""
    templates: list[Base64In] | SkipJsonSchema[None] = None
    """One person's. The verdict is then live only if the face also matches."""

    @field_validator("ticket", "templates")
    @classmethod
    def _refuse_null(cls, value: Any) -> Any:
        if value is None:  # it is what a failed look-up gives, and would drop the check
            raise ValueError("it is null; give it, or leave the field out")
        return value


class ServerResult(_Message):
    verdict: Verdict
    """Accept only `live`."""
    reason: str
    cause: str | None
    """What lies behind `undecided`."""
    similarity: float | None
    """With templates, the highest on the last frame that was judged."""
    ticket: str
    """The one that the evidence answered."""
    best_frame: Base64Out | None
    """A JPEG for an audit."""


class EnrollRequest(_Message):
    picture: Base64In
    """A photo of a face, or of an identity card. It need not be live."""


class Template(_Message):
    template: Base64Out
    """For `verify`. The server does not keep it."""


class CompareRequest(_Message):
    first: Base64In
    """A photo of a face, or of an identity card."""
    second: Base64In


class Comparison(_Message):
    match: bool
    """They show one person. It says nothing of liveness."""
    similarity: float
    threshold: float


class Health(_Message):
    model_sha256: str
    """Of the model file, which should be the app's."""


class Error(_Message):
    error: str
    """A code, such as `used_ticket`."""
    message: str
