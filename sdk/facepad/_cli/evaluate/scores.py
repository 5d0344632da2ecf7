from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from facepad._cli import data_options
from facepad._cli.evaluate import reporting
from facepad.command import options


def run(
    folder: Annotated[Path | None, Argument(help="A report's scores folder, in place of --dev and --test.")] = None,
    dev: Annotated[
        list[Path] | None,
        Option(help="Lines of name,score that set the threshold. Higher is more likely live. Repeat for each fold."),
    ] = None,
    test: Annotated[list[Path] | None, Option(help="Lines of name,score to measure. Repeat for each fold.")] = None,
    oulu_protocol: Annotated[int | None, Option(min=1, max=4, help="Take this protocol's folds from them.")] = None,
    by: reporting.By = None,
    seed: data_options.Seed = 0,
    output: reporting.Output = None,
    as_json: options.AsJson = False,
) -> None:
    """Measure the scores of any system."""
    from facepad.evaluation import evaluate_scores

    if (dev or test) if folder else not (dev and test):
        raise BadParameter("give a folder, or --dev and --test before each of their files.")
    report = evaluate_scores(folder or dev or [], test, oulu_protocol=oulu_protocol, by=by or (), seed=seed)
    reporting.deliver(report, output, as_json)
