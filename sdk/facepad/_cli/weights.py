from pathlib import Path
from typing import Annotated

import typer

from facepad._cli.listing import listing_group
from facepad._graph.stages.registry import Registry
from facepad._graph.stages.weights import Weights
from facepad.command import options
from facepad.command.output import complain, say, say_json, say_table
from facepad.errors import PluginError, WeightsError
from facepad.files import write_atomically


def list_weights(as_json: options.AsJson = False) -> None:
    """Show each plugin's weights, their licence, and whether they are on this machine."""
    lines = [
        {"plugin": name, "file": file.file_name, "origin": file.origin, "licence": file.licence}
        | {"present": file.path().exists(), "sha256": file.sha256, "path": str(file.path())}
        for name, files in _downloads(Registry()).items()
        for file in files
    ]
    if as_json:
        say_json(lines)
    else:
        columns = ["plugin", "file", "origin", "licence", "present"]
        say_table(columns, ([line[column] for column in columns] for line in lines))


app = listing_group(list_weights, "List pretrained weights, and fetch them for offline use.")


@app.command()
def fetch(
    plugins: Annotated[list[str] | None, typer.Argument(help="By default, those of the built-in model.")] = None,
    recipe: options.BuiltIn = None,
    folder: Annotated[Path | None, typer.Option("--dir", help="Also copy them here, for FACEPAD_WEIGHTS.")] = None,
) -> None:
    """Download weights into the cache."""
    registry = Registry()
    known = _downloads(registry)
    if unknown := [name for name in plugins or () if name not in known]:
        raise PluginError(f"No plugin named {unknown[0]!r} has weights to fetch; these do: {', '.join(known)}.")
    chosen = registry.recipe(recipe)
    names = plugins or [choice.name for choice in (chosen.detector, *chosen.features, chosen.matcher) if choice]
    has_failed = False
    for file in (file for name in names for file in known.get(name, ())):
        try:
            content = file.read()
        except WeightsError as error:
            complain(error)
            has_failed = True
            continue
        if folder:
            write_atomically(folder / file.file_name, content)
        say(folder / file.file_name if folder else file.path())
    if has_failed:
        raise typer.Exit(1)


def _downloads(registry: Registry) -> dict[str, list[Weights]]:
    listed = {entry.name: getattr(entry.value, "weights", ()) for entry in registry.entries() if not entry.error}
    # A stage whose weights depend on its options has a property here, and nothing to fetch.
    fixed = {name: files for name, files in listed.items() if not isinstance(files, property)}
    downloads = {name: [file for file in files if callable(file.source)] for name, files in fixed.items()}
    return {name: files for name, files in downloads.items() if files}
