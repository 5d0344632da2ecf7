"""How `train` and `calibrate` show the new model beside the starting one."""

import dataclasses
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, Any

import typer

from facepad.command.output import complain, say_json, say_table

Force = Annotated[bool, typer.Option("--force", help="Write the model even if it is worse, or the files are too few.")]

_ROWS = {
    "eer": "Equal error rate",
    "live_accepted": "Live frames accepted",
    "live_called_attack": "Live frames called attacks",
    "attacks_accepted": "Attacks accepted (worst type)",
}


def say_comparison(comparison: Mapping[str, Any] | None) -> None:
    if comparison:
        rows = ([words, *(f"{comparison[m][rate]:.1%}" for m in ("before", "after"))] for rate, words in _ROWS.items())
        title = f"On held-out {unit}" if (unit := comparison["held_out"]) else "On the same files (too few to hold out)"
        say_table([title, "Starting model", "New model"], rows)


@contextmanager
def reporting_refusal(as_json: bool) -> Iterator[None]:
    from facepad._training.comparison import RefusedModelError

    try:
        yield
    except RefusedModelError as error:
        comparison = dataclasses.asdict(error.comparison) if error.comparison else None
        if as_json:
            say_json({"path": None, "refused": error.objections, "comparison": comparison})
        else:
            say_comparison(comparison)
        complain(error)
        raise typer.Exit(1) from None
