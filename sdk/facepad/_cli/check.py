import itertools
from pathlib import Path
from typing import Annotated, Any

import typer

from facepad._cli.batch import expand, report_each
from facepad._cli.guiding import why
from facepad._frames.videos import is_video
from facepad._runtime.pipeline import Pipeline
from facepad.command import options


def run(
    paths: Annotated[list[Path], typer.Argument(help="Pictures, videos, and folders of them.")],
    model: options.Model = None,
    recipe: options.BuiltIn = None,
    as_json: options.AsJson = False,
    draw: Annotated[Path | None, typer.Option(help="Write a marked copy of each input into this folder.")] = None,
) -> None:
    """Say whether the largest face in each picture or video is live."""
    pipeline = Pipeline.load(model, recipe=recipe)
    files = list(expand(paths, *filter(None, [draw])))
    drawings = _drawing_names(files) if draw else {}

    def judge(path: Path) -> dict[str, Any]:
        if draw is None:
            return (pipeline.check_video(path) if is_video(path) else pipeline.check(path)).to_dict()
        from facepad._cli.drawing import check_and_draw

        return check_and_draw(pipeline, path, draw / drawings[path]).to_dict()

    report_each(files, judge, _in_words, as_json)


def _drawing_names(files: list[Path]) -> dict[Path, str]:
    """No two are alike, and none is an input's, so that drawing into the inputs' own folder overwrites nothing."""
    taken = {path.name.casefold() for path in files}
    names = {}
    for path in files:
        choices = (f"{path.stem}.checked{number if number > 1 else ''}.jpg" for number in itertools.count(1))
        names[path] = next(name for name in choices if name.casefold() not in taken)
        taken.add(names[path].casefold())
    return names


def _in_words(line: dict[str, Any]) -> str:
    score = "" if line["score"] is None else f", score {line['score']:.3f}"
    return f"{line['verdict']} ({why(line['reason'], line['cause'])}{score})"
