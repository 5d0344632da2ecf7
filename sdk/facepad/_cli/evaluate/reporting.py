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

_MAX_ROWS = 10

Output = Annotated[
    Path | None,
    Option("--output", "-o", file_okay=False, help="A folder for the report, its tables and scores, and the cache."),
]
By = Annotated[list[str] | None, Option("--by", metavar="COLUMN", help="A column to group the results by; repeatable.")]
Pack = Annotated[Path | None, Option("--pack", file_okay=False, help="Write a pack for a device into this folder.")]
Models = Annotated[Path | None, Option("--save-models", file_okay=False, help="Write each fold's model file here.")]
Model = Annotated[
    Path | None, Option("--model", help="Score this model file, and fit nothing. {fold} stands for each fold's name.")
]
Pictures = Annotated[bool, Option("--pictures", help="Show the faces of the worst errors in the HTML report.")]


def runner(output: Path | None, cache: Path | None, jobs: int | None, scheduler: str | None) -> "Runner":
    return data_options.runner(cache or (output and output / "cache"), jobs, scheduler)


def _print(report: "Report", output: Path | None) -> None:
    from facepad.evaluation.reports.report import abbreviations, shown

    say(f"{report.title}, {report.date}")
    for label, value, detail in report.headline:
        say(f"  {label}: {value}" + f" ({detail})" * bool(detail))
    say("", *(f"  {name}: {value}" for name, value in report.facts.items()), "")
    tables = shown(table.narrowed() for table in report.tables if table.in_terminal)
    for table in tables:
        rows = table.texts()
        say_table(table.header, rows[:_MAX_ROWS] if table.is_list else rows, table.title)
        if table.is_list and rows[_MAX_ROWS:]:
            say(f"{len(rows) - _MAX_ROWS:,} more are named in the report{'' if output else ' that -o writes'}.", "")
    for line in (*(f"{term}: {meaning}." for term, meaning in abbreviations(report, tables).items()), *report.notes):
        say(line)


def deliver(report: "Report", output: Path | None, as_json: bool) -> None:
    """It is printed first, so that a full disk does not lose the figures. Exits with 1 if a file was unreadable."""
    if as_json:
        say_json(report.to_dict())
    else:
        _print(report, output)
    if output:
        report.write(output)
        complain(f"Wrote {output / 'report.html'}, with the tables and scores beside it.")
    raise typer.Exit(1 if report.unreadable else 0)
