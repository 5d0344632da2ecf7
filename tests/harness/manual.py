"""Runs the commands and scripts of the manual's pages."""

import contextlib
import re
import shlex
from pathlib import Path

from typer.testing import CliRunner

from facepad._cli import _app

DOCS = Path(__file__).resolve().parents[2] / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)


def commands(page):
    return [line for block in blocks(page, "sh") for line in block.splitlines() if line.startswith("facepad ")]


def run(command, folder, status=0):
    """In this process, which saves the imports."""
    with contextlib.chdir(folder):
        done = CliRunner().invoke(_app, shlex.split(command)[1:], catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done
