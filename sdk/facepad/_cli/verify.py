from pathlib import Path
from typing import Annotated, Any

import typer

from facepad._cli.guiding import Guide, why
from facepad._frames.camera import read_camera
from facepad._gallery.gallery import Gallery, Verification
from facepad._runtime.pipeline import Pipeline
from facepad.command import options
from facepad.command.output import say, say_json


def run(
    name: Annotated[str, typer.Argument(help="Who the person claims to be.")],
    source: Annotated[str, typer.Argument(help="A picture, a video, or a camera's number.")],
    gallery: options.GalleryFile,
    model: options.Model = None,
    recipe: options.BuiltIn = None,
    challenge: options.Challenge = 0,
    strictness: options.Strictness = 0,
    timeout_ms: options.TimeoutMs = None,
    as_json: options.AsJson = False,
    draw: Annotated[Path | None, typer.Option(help="Draw what was compared, as this PNG or JPEG file.")] = None,
) -> None:
    """Accept a face only if it is both live and that person's. The exit status is 0 only then."""
    is_camera = source.isdecimal() and not Path(source).is_file()
    if is_camera and draw:
        raise typer.BadParameter("--draw needs a photo to verify, not a camera.")
    people = Gallery(gallery, Pipeline.load(model, recipe=recipe))
    asked: dict[str, Any] = {"challenge": challenge, "strictness": strictness, "timeout_ms": timeout_ms}
    checked = _on_camera(people, name, int(source), asked) if is_camera else people.verify(name, source, **asked)
    if draw:
        from facepad._cli.comparison import draw_comparison

        draw_comparison(people.pipeline, Path(source), people.templates(name), checked, draw)
    if as_json:
        answer = {"accepted": checked.accepted, "similarity": checked.similarity, "threshold": checked.threshold}
        say_json({"path": source, "name": name, **answer, **checked.result.to_dict()})
    else:
        say(f"{source}: {_in_words(name, checked)}")
    raise typer.Exit(0 if checked.accepted else 1)


def _on_camera(people: Gallery, name: str, number: int, asked: dict[str, Any]) -> Verification:
    session, guide = people.pipeline.session(template=people.templates(name), **asked), Guide()
    for _ in session.play(read_camera(number)):
        guide.show(session.result)
    return people._verification(session.finish())


def _in_words(name: str, checked: Verification) -> str:
    rejection = why(checked.result.reason, checked.result.cause)
    words = f"accepted as {name}" if checked.accepted else f"rejected ({rejection})"
    if checked.similarity is not None:
        words += f", similarity {checked.similarity:.3f}, threshold {checked.threshold:.3f}"
    return words
