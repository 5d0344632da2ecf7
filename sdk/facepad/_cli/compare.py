from pathlib import Path
from typing import Annotated

import typer

from facepad._runtime.pipeline import Pipeline
from facepad.command import options
from facepad.command.output import say, say_json


def run(
    first: Annotated[Path, typer.Argument(help="A photo of a face, or of an identity card.")],
    second: Annotated[Path, typer.Argument(help="Another.")],
    model: options.Model = None,
    recipe: options.BuiltIn = None,
    as_json: options.AsJson = False,
) -> None:
    """Say whether two pictures show one person, live or not. The exit status is 0 only if they do."""
    compared = Pipeline.load(model, recipe=recipe).compare(first, second)
    if as_json:
        say_json(
            {"match": compared.match, "similarity": compared.similarity, "threshold": compared.threshold}
            | {"first": {"path": str(first)} | compared.first.to_dict()}
            | {"second": {"path": str(second)} | compared.second.to_dict()}
        )
    else:
        words = "same person" if compared else "different people"
        say(f"{words}, similarity {compared.similarity:.3f}, threshold {compared.threshold:.3f}")
    raise typer.Exit(0 if compared else 1)
