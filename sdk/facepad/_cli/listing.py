"""A group of commands that lists its subjects when it is given no command."""

from collections.abc import Callable

import typer

from facepad.command import options


def listing_group(list_command: Callable[[bool], None], description: str) -> typer.Typer:
    app = typer.Typer(help=description, add_completion=False)
    app.command("list")(list_command)

    @app.callback(invoke_without_command=True)
    def list_by_default(context: typer.Context, as_json: options.AsJson = False) -> None:
        if context.invoked_subcommand is None:
            list_command(as_json)

    return app
