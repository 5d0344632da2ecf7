from pathlib import Path
from typing import Annotated

from typer import Option

from facepad._cli import data_options
from facepad._cli.evaluate import reporting
from facepad.command import options


def run(
    dev: Annotated[Path, Option(help="Lines of name,score that set the threshold. Higher is more likely live.")],
    test: Annotated[Path, Option(help="Lines of name,score to measure.")],
    oulu_protocol: Annotated[int | None, Option(min=1, max=4, help="Take this protocol's folds from them.")] = None,
    by: reporting.By = None,
    seed: data_options.Seed = 0,
    output: reporting.Output = None,
    as_json: options.AsJson = False,
) -> None:
    """Measure the scores of any system."""
    from facepad.evaluation import evaluate_scores

    reporting.deliver(evaluate_scores(dev, test, oulu_protocol=oulu_protocol, by=by or (), seed=seed), output, as_json)
