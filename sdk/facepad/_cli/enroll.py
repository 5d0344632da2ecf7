from pathlib import Path
from typing import Annotated

import typer

from facepad._cli.batch import expand
from facepad._gallery.gallery import Gallery
from facepad._gallery.store import clean_name
from facepad._runtime.pipeline import Pipeline
from facepad.command import options
from facepad.command.output import say, say_json


def run(
    name: Annotated[str, typer.Argument(help="The person's name.")],
    files: Annotated[list[Path], typer.Argument(help="Photos, folders of photos, or 3D scans of that person.")],
    gallery: options.GalleryFile,
    model: options.Model = None,
    recipe: options.BuiltIn = None,
    landmarks: Annotated[list[Path] | None, typer.Option(help="A landmarks file; one for each file, or none.")] = None,
    texture: Annotated[Path | None, typer.Option(help="The picture for a scan that does not name its own.")] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Erase the person's earlier templates.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Take poor photos, and ones that do not match.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Add a person to a gallery, with a template for each file. No photo is kept."""
    people, sources = Gallery(gallery, Pipeline.load(model, recipe=recipe)), list(expand(files))
    people.enroll(name, *sources, landmarks=landmarks or (), texture=texture, replace=replace, force=force)
    name, count = clean_name(name), len(people.templates(name))
    if as_json:
        say_json({"name": name, "added": len(sources), "templates": count})
    else:
        say(f"Enrolled {name}, who has {count} template{'s' * (count > 1)} in {gallery}.")
