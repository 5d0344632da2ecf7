"""A `Verifier` over HTTP. It keeps and logs nothing of a request."""

import functools
from http import HTTPStatus
from typing import Any

import anyio
from fastapi import FastAPI, Request, Response, Security
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from starlette.exceptions import HTTPException

import facepad
from facepad._runtime.session import Challenge
from facepad._verifier import messages
from facepad._verifier.guard import Guard, error_response
from facepad._verifier.refusal import EvidenceError
from facepad._verifier.verifier import Verifier
from facepad.errors import FacepadError, InputError

_HTTP_ERRORS = {404: "not_found", 405: "not_found", 413: "too_large"}


def make_app(verifier: Verifier, api_key: str, workers: int) -> FastAPI:
    """At most `workers` requests run the model at a time, which caps memory and leaves the others free to answer."""
    # FastAPI's own pages would load scripts from another site, and its telemetry would follow the environment.
    app = FastAPI(
        title="facepad", version=facepad.__version__, docs_url=None, redoc_url=None, telemetry={"auto_configure": False}
    )
    app.add_middleware(Guard, api_key=api_key, open_paths=("/health", "/openapi.json"))
    for kind in (FacepadError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _as_response)
    errors: dict[int | str, dict[str, Any]] = {status: {"model": messages.Error} for status in (401, 413, 422, 503)}
    post = functools.partial(app.post, responses=errors, dependencies=[Security(HTTPBearer())])
    in_turn = functools.partial(anyio.to_thread.run_sync, limiter=anyio.CapacityLimiter(workers))

    @post("/issue", operation_id="issue")
    def issue(asked: messages.IssueRequest | None = None) -> messages.Ticket:
        """Make a ticket for one attempt."""
        asked = asked or messages.IssueRequest()
        challenge = Challenge(asked.challenge, asked.actions, asked.action_limit_ms) if asked.challenge else 0
        options = asked.model_dump(include={"timeout_ms", "strictness", "lifetime_s"})
        return messages.Ticket(ticket=verifier.issue(challenge=challenge, **options))

    @post("/verify", operation_id="verify")
    async def verify(sent: messages.VerifyRequest) -> messages.ServerResult:
        """Replay evidence through the model. That uses up its ticket. An attack is an answer too, with status 200."""
        found = await in_turn(lambda: verifier.verify(sent.evidence, ticket=sent.ticket, template=sent.templates))
        best_frame = found.best_frame and messages.encoded(found.best_frame)
        return messages.ServerResult.model_validate(vars(found) | {"best_frame": best_frame})

    @post("/enroll", operation_id="enroll")
    async def enroll(sent: messages.EnrollRequest) -> messages.Template:
        """Make a template from a picture."""
        return messages.Template(template=messages.encoded(await in_turn(verifier.pipeline.enroll, sent.picture)))

    @post("/compare", operation_id="compare")
    async def compare(sent: messages.CompareRequest) -> messages.Comparison:
        """Say whether two pictures show one person."""
        found = await in_turn(verifier.pipeline.compare, sent.first, sent.second)
        return messages.Comparison(match=found.match, similarity=found.similarity, threshold=found.threshold)

    @app.get("/health", operation_id="health", responses={503: errors[503]})
    def health() -> messages.Health:
        """Answer 200 if the model is loaded and the file of tickets can be read. It needs no key."""
        verifier.ledger.require_readable()
        return messages.Health(model_sha256=verifier.pipeline.sha256)

    return app


def _as_response(_: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            return error_response(error.status_code, _HTTP_ERRORS.get(error.status_code, "bad_request"), error.detail)
        case RequestValidationError():  # FastAPI's own answer would repeat the input, which may be a face
            first = error.errors()[0]
            return error_response(422, "bad_request", f"{'.'.join(map(str, first['loc']))!a:.200}: {first['msg']}.")
        case EvidenceError():
            return error_response(422, error.reason, error.message)
        case InputError():
            return error_response(422, "bad_request", str(error))
    return error_response(HTTPStatus.SERVICE_UNAVAILABLE, "unavailable", str(error))
