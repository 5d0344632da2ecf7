import secrets
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Literal

import typer

from facepad._cli.guiding import Guide, why
from facepad._frames.camera import read_camera, recording
from facepad._frames.frame import Frame
from facepad._frames.videos import read_video
from facepad._runtime.pipeline import Pipeline
from facepad._runtime.session import Session
from facepad.command import options
from facepad.command.output import say, say_json


def run(
    source: Annotated[str, typer.Argument(help="A camera's number, or a video file in its place.")] = "0",
    model: options.Model = None,
    recipe: options.BuiltIn = None,
    challenge: options.Challenge = 0,
    strictness: options.Strictness = 0,
    timeout_ms: options.TimeoutMs = None,
    record: Annotated[Path | None, typer.Option(help="Save a clip under this folder, for train and calibrate.")] = None,
    label: Annotated[Literal["live", "print", "replay"] | None, typer.Option(help="What the clip shows.")] = None,
    subject: Annotated[str, typer.Option(help="Who it shows. Thresholds are set on other people.")] = "unnamed",
    seconds: Annotated[float, typer.Option(min=0.1, max=600, help="How long to record.")] = 5,
    as_json: options.AsJson = False,
) -> None:
    """Run a session on a webcam, with guidance in the terminal."""
    if (record is None) != (label is None):
        raise typer.BadParameter("--record and --label go together.")
    if not subject.replace("-", "").replace("_", "").replace(" ", "").isalnum():
        raise typer.BadParameter("--subject names a folder, so use only letters, digits, spaces, - and _.")
    session = Pipeline.load(model, recipe=recipe).session(
        challenge=challenge, strictness=strictness, timeout_ms=timeout_ms
    )
    frames = read_camera(int(source)) if source.isdecimal() else read_video(source)
    clip = None
    if record and label:
        clip = record / label / subject / f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}.mp4"
    _guide(session, frames, clip, seconds * 1000)
    result = session.finish()
    if as_json:
        say_json({"path": source} | result.to_dict() | ({"clip": str(clip)} if clip else {}))
    else:
        say(f"{result.verdict} ({why(result.reason, result.cause)})", *([f"Recorded {clip}"] if clip else []))


def _guide(session: Session, frames: Iterator[tuple[Frame, float]], clip: Path | None, length_ms: float) -> None:
    guide, start_ms = Guide(), None
    with ExitStack() as stack:
        add = None
        for frame, timestamp_ms in frames:
            start_ms = timestamp_ms if start_ms is None else start_ms
            result = session.update(frame, timestamp_ms)
            guide.show(result)
            if clip and timestamp_ms - start_ms < length_ms:
                from facepad._graph.vision.preview import upright_rgb

                add = add or stack.enter_context(recording(clip))
                add(upright_rgb(frame), timestamp_ms)
            elif result.final:
                break
