import os
import re
import socket
from pathlib import Path
from typing import Annotated

import typer

from facepad._runtime.pipeline import Pipeline
from facepad.command import options
from facepad.command.output import say
from facepad.errors import FacepadError


def run(
    tickets: Annotated[Path, typer.Option(help="The file of tickets; it is made if missing.")] = Path("tickets.db"),
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
    workers: Annotated[int | None, typer.Option(min=1, help="Checks at a time. The default is one a core.")] = None,
    model: options.Model = None,
    recipe: options.BuiltIn = None,
) -> None:
    """Issue tickets and verify evidence over HTTP, for callers that have the key in FACEPAD_API_KEY."""
    from joblib import cpu_count  # unlike the standard library's, it heeds a container's limit

    from facepad._verifier.verifier import Verifier

    try:
        import uvicorn

        from facepad._verifier.server import make_app
    except ModuleNotFoundError:
        raise FacepadError("The server needs more packages: pip install 'facepad[serve]'.") from None
    api_key = os.environ.get("FACEPAD_API_KEY", "").strip()
    if not re.fullmatch(r"[!-~]{16,}", api_key):
        raise FacepadError(
            "Set FACEPAD_API_KEY to a secret of at least 16 ASCII characters with no spaces, "
            "such as one from `openssl rand -hex 24`."
        )
    if not host.strip():  # an unset shell variable must not open every interface
        raise typer.BadParameter("It is empty; give 0.0.0.0 for every interface.", param_hint="--host")
    family, shown = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    with socket.create_server((host, port), family=family) as listener:
        app = make_app(Verifier(tickets, Pipeline.load(model, recipe=recipe)), api_key, workers or cpu_count())
        say(f"Listening on http://{shown}:{listener.getsockname()[1]}")
        uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none")).run([listener])
