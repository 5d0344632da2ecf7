from pathlib import Path
from typing import Annotated

from typer import Argument

from facepad._cli.evaluate import reporting
from facepad.command import options


def run(
    pack: Annotated[Path, Argument(help="The folder that --pack wrote.")],
    results: Annotated[Path, Argument(help="The results.tsv that the device wrote.")],
    output: reporting.Output = None,
    as_json: options.AsJson = False,
) -> None:
    """Report on a pack that a device ran, with its latency and its differences from the desktop."""
    from facepad.evaluation import evaluate_device

    reporting.deliver(evaluate_device(pack, results), output, as_json)
