from typing import Annotated

import typer

from facepad._gallery.gallery import Gallery
from facepad.command import options
from facepad.command.output import say, say_json

app = typer.Typer(help="List and erase the people in a gallery.", add_completion=False, no_args_is_help=True)


@app.command("list")
def list_people(gallery: options.GalleryFile, as_json: options.AsJson = False) -> None:
    """List who is enrolled."""
    people = Gallery(gallery).people()
    for person in people:
        if as_json:
            say_json(person._asdict())
        else:
            say(f"{person.name}: {person.templates} template{'s' * (person.templates > 1)}, {person.matcher}")
    if not (people or as_json):
        say(f"Nobody is enrolled in {gallery}.")


@app.command()
def remove(names: Annotated[list[str], typer.Argument(help="Who to erase.")], gallery: options.GalleryFile) -> None:
    """Erase people, overwriting their templates."""
    Gallery(gallery).remove(*names)
    say(f"Erased {', '.join(names)} from {gallery}.")
