import dataclasses
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from facepad._cli.listing import listing_group
from facepad._graph.stages.registry import Entry, Registry, option_defaults
from facepad.command import options
from facepad.command.output import pairs, say, say_json, say_table
from facepad.errors import InputError


def list_plugins(as_json: options.AsJson = False) -> None:
    """Show what is installed, with its options, and why a plugin cannot be used."""
    lines = [_line(entry) for entry in sorted(Registry().entries(), key=lambda entry: (entry.kind, entry.name))]
    if as_json:
        say_json(lines)
    else:
        shown = (line | {"options": pairs(line["options"]), "error": line["error"] or ""} for line in lines)
        say_table(
            ["kind", "name", "distribution", "version", "options", "error"], (list(line.values()) for line in shown)
        )


app = listing_group(list_plugins, "List plugins, start a new one, and check one.")


@app.command()
def new(
    name: Annotated[str, typer.Argument(help="Such as my-method.")],
    kind: Annotated[
        Literal["detector", "gate", "feature", "classifier", "step", "matcher"], typer.Option(case_sensitive=False)
    ],
    folder: Annotated[Path | None, typer.Option("--dir", help="The project's folder; by default facepad-NAME.")] = None,
) -> None:
    """Write an installable project with a small working plugin and its test."""
    from facepad.starters import write_project

    name = name.lower().replace("_", "-")
    if taken := [entry for entry in Registry().entries() if entry.name == name]:
        raise InputError(f"The name {name!r} is taken by {taken[0].distribution}; choose another.")
    folder = folder or Path(f"facepad-{name}")
    write_project(name, kind, folder)
    say(f"Wrote {folder}. Next:", f"  pip install --editable {folder.absolute()}", f"  facepad plugins check {name}")


@app.command()
def check(
    stage: Annotated[str, typer.Argument(metavar="NAME[:OPTION=VALUE,...]", help="An installed stage.")],
    as_json: options.AsJson = False,
) -> None:
    """Check that a stage works, and will give the same results on a phone."""
    from facepad.testing import run_checks

    results = list(run_checks(stage))
    passed = all(result.passed for result in results)
    if as_json:
        say_json({"stage": stage, "passed": passed, "checks": [result._asdict() for result in results]})
    else:
        say(*(f"{'ok  ' if result.passed else 'FAIL'} {result.name}: {result.detail}" for result in results))
    if not passed:
        raise typer.Exit(1)


def _line(entry: Entry) -> dict[str, Any]:
    defaults = option_defaults(entry.value) if isinstance(entry.value, type) else {}
    return {
        "kind": entry.kind,
        "name": entry.name,
        "distribution": entry.distribution,
        "version": entry.version,
        "options": {name: "(required)" if value is dataclasses.MISSING else value for name, value in defaults.items()},
        "error": entry.error,
    }
