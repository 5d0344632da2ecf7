"""What every evaluation's command shares: its options, and how it hands over the report."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from facepad._cli import data_options
from facepad.command.output import complain, say, say_json, say_table

if TYPE_CHECKING:
    from facepad._data.runner import Runner
    from facepad.evaluation.reports.report import Report

Output = Annotated[
    Path | None,
    Option("--output", "-o", file_okay=False, help="A folder for the report, its tables and scores, and the cache."),
]
By = Annotated[list[str] | None, Option("--by", metavar="COLUMN", help="A column to group the results by; repeatable.")]
Pack = Annotated[Path | None, Option("--pack", file_okay=False, help="Write a pack for a device into this folder.")]
Models = Annotated[Path | None, Option("--save-models", file_okay=False, help="Write each fold's model file here.")]
Pictures = Annotated[bool, Option("--pictures", help="Show faces in the HTML report.")]


def runner(output: Path | None, cache: Path | None, jobs: int | None, scheduler: str | None) -> "Runner":
    return data_options.runner(cache or (output and output / "cache"), jobs, scheduler)


def deliver(report: "Report", output: Path | None, as_json: bool) -> None:
    """It is printed first, so that a full disk does not lose the figures. Exits with 1 if a file was unreadable."""
    if as_json:
        say_json(report.to_dict())
    else:
        say(report.title, *(f"  {name}: {value}" for name, value in report.facts.items()), "")
        for table in (table.narrowed() for table in report.tables if table.in_terminal):
            say_table(table.header, table.texts(), table.title)
        for note in report.notes:
            say(note)
    if output:
        report.write(output)
        complain(f"Wrote {output / 'report.html'}, with the tables and scores beside it.")
    raise typer.Exit(1 if report.unreadable else 0)
