"""A model file made ready for a platform."""

from facepad.plugin import RegisterCommand, hookimpl


@hookimpl
def facepad_commands(register: RegisterCommand) -> None:
    from facepad_export.command import export

    register("export", export)
