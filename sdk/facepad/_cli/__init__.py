"""The `facepad` program: one module a command, each loaded only when it is used."""

import atexit
import gc
import importlib
import sys
from typing import Any

import typer
from typer.core import TyperGroup

import facepad
from facepad._cli.repeats import refuse_repeats
from facepad.command.output import complain
from facepad.errors import FacepadError

# Each is a module here, with a function `run` or, when it has subcommands, a Typer `app`.
COMMANDS = (
    "demo",
    "check",
    "camera",
    "build",
    "train",
    "calibrate",
    "crops",
    "evaluate",
    "compare",
    "enroll",
    "verify",
    "identify",
    "gallery",
    "serve",
    "inspect",
    "weights",
    "plugins",
    "bench",
)


class _LazyCommands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        from facepad._graph.stages.registry import Registry

        return [*COMMANDS, *(e.name for e in Registry().entries() if e.kind == "command" and not e.error)]

    def get_command(self, ctx: Any, name: str) -> Any:
        app = typer.Typer(add_completion=False)
        if name in COMMANDS:
            module = importlib.import_module(f"facepad._cli.{name}")
            app = getattr(module, "app", app)
            if hasattr(module, "run"):
                app.command(name)(module.run)
        else:
            from facepad._graph.stages.registry import Registry

            try:
                app.command(name)(Registry().find(name, "command").value)
            except FacepadError:
                return None
        command = typer.main.get_command(app)
        command.name = name
        refuse_repeats(command)
        return command


_app = typer.Typer(cls=_LazyCommands, add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


@_app.callback(invoke_without_command=True)
def _root(version: bool = typer.Option(False, "--version", help="Print the version.")) -> None:
    """Tell a live face from a print or a screen, and check whose face it is."""
    if version:
        print(f"facepad {facepad.__version__}")
        raise typer.Exit


def main() -> None:
    atexit.register(gc.freeze)  # a last collection over NumPy and the rest only delays the exit
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]  # a pipe on Windows is not UTF-8
    try:
        _app(prog_name="facepad")
    except (FacepadError, OSError) as error:
        complain(str(error))
        sys.exit(1)
