"""The hooks that a plugin may implement. They register factories, and never run for a frame."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import pluggy

from facepad._graph.stages.captures import Capture
from facepad._graph.stages.recipe import Recipe

if TYPE_CHECKING:
    from facepad._graph.stages.interfaces import Stage

GROUP = "facepad"
API_VERSION = 1

hookspec = pluggy.HookspecMarker(GROUP)
hookimpl = pluggy.HookimplMarker(GROUP)
"""Marks a plugin's `facepad_stages`, `facepad_recipes`, `facepad_data_sets` or `facepad_commands`."""


class RegisterStage(Protocol):
    """What `facepad_stages` is given. Call it as `register(name, StageClass, api_version=1)`."""

    def __call__(self, name: str, stage: type["Stage"], *, api_version: int) -> None:
        """`api_version` is the number that the plugin was written for: write it out, do not import it."""


RegisterRecipe = Callable[[str, Recipe], None]
"""What `facepad_recipes` is given. Call it as `register(name, recipe)`."""
RegisterDataSet = Callable[[str, Callable[[Path], Iterable[Capture]]], None]
"""What `facepad_data_sets` is given. Call it as `register(name, reader)`. The reader takes the data set's folder."""
RegisterCommand = Callable[[str, Callable[..., None]], None]
"""What `facepad_commands` is given. Call it as `register(name, function)`."""


@hookspec
def facepad_stages(register: RegisterStage) -> None:
    """Register stages of any kind."""


@hookspec
def facepad_recipes(register: RegisterRecipe) -> None:
    """Register named recipes."""


@hookspec
def facepad_data_sets(register: RegisterDataSet) -> None:
    """Register readers of data sets, each a function from a folder to its captures."""


@hookspec
def facepad_commands(register: RegisterCommand) -> None:
    """Register commands of the `facepad` program, each a function that Typer can call."""
