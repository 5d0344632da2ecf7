"""Refuses an HTTP request without the API key before its body is read, and a large one while it is read."""

import hmac
from collections.abc import Collection
from dataclasses import dataclass
from http import HTTPStatus

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 40_000_000


def error_response(status: int, error: str, message: str) -> JSONResponse:
    headers = {"WWW-Authenticate": "Bearer"} if status == HTTPStatus.UNAUTHORIZED else None
    return JSONResponse({"error": error, "message": message}, status, headers)


@dataclass
class Guard:
    app: ASGIApp
    api_key: str
    open_paths: Collection[str]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or scope["path"] in self.open_paths:
            return await self.app(scope, receive, send)
        headers, received = Headers(scope=scope), 0
        scheme, _, key = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not hmac.compare_digest(key.strip().encode(), self.api_key.encode()):
            refusal = error_response(HTTPStatus.UNAUTHORIZED, "unauthorized", "Send `Authorization: Bearer API_KEY`.")
            return await refusal(scope, receive, send)

        async def receive_within_limit() -> Message:
            nonlocal received
            _require_within_limit(int(headers.get("content-length", 0)))
            message = await receive()
            received += len(message.get("body", b""))
            _require_within_limit(received)
            return message

        return await self.app(scope, receive_within_limit, send)


def _require_within_limit(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise HTTPException(413, f"The body is over the limit of {MAX_BODY_BYTES:,} bytes.")
