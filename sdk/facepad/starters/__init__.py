"""Writes a new plugin project. The other modules here are its starting points, one for each kind of stage."""

import re
from importlib.resources import files
from pathlib import Path

from facepad.errors import InputError
from facepad.files import write_atomically

_PYPROJECT = """\
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "facepad-my-plugin"
version = "0.1.0"
description = "A KIND for facepad"
requires-python = ">=3.11"
dependencies = ["facepad"]

[project.entry-points.facepad]
my-plugin = "facepad_my_plugin"

[tool.hatch.build.targets.wheel]
packages = ["facepad_my_plugin"]
"""
_TEST = """\
from facepad.testing import check_plugin


def test_passes_the_conformance_checks():
    check_plugin("my-plugin")
"""
_README = """\
# facepad-my-plugin

A KIND for facepad. Its code is in facepad_my_plugin/__init__.py.

    pip install --editable .
    facepad plugins check my-plugin
    USE
    facepad export --target android --model my-plugin.onnx -o exported
"""
_TAKEN_BY_PACKAGES = ("plugins", "export")


def write_project(name: str, kind: str, folder: Path) -> None:
    if (
        not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", name)
        or len(name) > 60
        or name in ("none", *_TAKEN_BY_PACKAGES)
    ):
        raise InputError(
            f"{name!r} cannot name a plugin; use up to 60 letters, digits and hyphens, as in my-method, "
            "and not none, plugins or export."
        )
    command = "train DATA" if kind in ("feature", "classifier") else "build"
    words = {
        "USE": f"facepad {command} --{kind} {name} -o {name}.onnx",
        "KIND": kind,
        "my-plugin": name,
        "my_plugin": name.replace("-", "_"),
        "MyPlugin": name.title().replace("-", "") + kind.title(),
    }
    sources = {
        "pyproject.toml": _PYPROJECT,
        "README.md": _README,
        "facepad_my_plugin/__init__.py": (files(__name__) / f"{kind}.py").read_text(encoding="utf-8"),
        "tests/test_my_plugin.py": _TEST,
    }

    def filled(text: str) -> str:
        return re.sub("|".join(words), lambda found: words[found[0]], text)

    project = {folder / filled(path): filled(text) for path, text in sources.items()}
    if existing := [path for path in project if path.exists()]:
        raise InputError(f"{existing[0]} already exists; choose an empty folder with --dir.")
    for path, text in project.items():
        write_atomically(path, text)
