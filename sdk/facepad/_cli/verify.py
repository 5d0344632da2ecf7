from pathlib import Path
from typing import Annotated

import typer

from facepad._gallery.gallery import Gallery
from facepad._runtime.pipeline import Pipeline
from facepad.command import options
from facepad.command.output import say, say_json


def run(
    name: Annotated[str, typer.Argument(help="Who the person claims to be.")],
    file: Annotated[Path, typer.Argument(help="A picture or a video.")],
    gallery: options.GalleryFile,
    model: options.Model = None,
    recipe: options.BuiltIn = None,
    as_json: options.AsJson = False,
    draw: Annotated[Path | None, typer.Option(help="Draw what was compared, as this PNG or JPEG file.")] = None,
) -> None:
    """Accept a face only if it is both live and that person's. The exit status is 0 only then."""
    people = Gallery(gallery, Pipeline.load(model, recipe=recipe))
    checked = people.verify(name, file)
    if draw:
        from facepad._cli.comparison import draw_comparison

        draw_comparison(people.pipeline, file, people.templates(name), checked, draw)
    if as_json:
        answer = {"accepted": checked.accepted, "similarity": checked.similarity, "threshold": checked.threshold}
        say_json({"path": str(file), "name": name, **answer, **checked.result.to_dict()})
    else:
        words = f"accepted as {name}" if checked.accepted else f"rejected ({checked.result.reason})"
        if checked.similarity is not None:
            words += f", similarity {checked.similarity:.3f}, threshold {checked.threshold:.3f}"
        say(f"{file}: {words}")
    raise typer.Exit(0 if checked.accepted else 1)
