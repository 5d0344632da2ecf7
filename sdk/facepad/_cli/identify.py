from pathlib import Path
from typing import Annotated

import typer

from facepad._cli.batch import Line, expand, report_each
from facepad._gallery.gallery import MAX_CANDIDATES, Gallery
from facepad._runtime.pipeline import Pipeline
from facepad.command import options


def run(
    paths: Annotated[list[Path], typer.Argument(help="Pictures, and folders of them.")],
    gallery: options.GalleryFile,
    top: Annotated[int, typer.Option(min=1, max=MAX_CANDIDATES, help="How many candidates to list.")] = 5,
    model: options.Model = None,
    recipe: options.BuiltIn = None,
    as_json: options.AsJson = False,
) -> None:
    """Say whose face is the largest in each picture. A match does not need a live face; `verify` does."""
    people = Gallery(gallery, Pipeline.load(model, recipe=recipe))

    def identify(path: Path) -> Line:
        found = people.identify(path, top)
        candidates = [candidate._asdict() for candidate in found.candidates]
        return {"match": found.match, "candidates": candidates, "threshold": found.threshold} | {
            "verdict": found.result.verdict,
            "reason": found.result.reason,
        }

    report_each(list(expand(paths)), identify, _in_words, as_json)


def _in_words(line: Line) -> str:
    listed = ", ".join(f"{candidate['name']} {candidate['score']:.3f}" for candidate in line["candidates"])
    return f"{line['match'] or 'no match'} ({line['reason']}{'; ' if listed else ''}{listed})"
