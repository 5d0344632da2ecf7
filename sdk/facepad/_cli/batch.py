"""Commands that answer for each of many files, and go on past a bad one."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import typer

from facepad._frames.folders import media_in
from facepad.command.output import complain, say, say_json
from facepad.errors import InputError

Line = dict[str, Any]


def expand(paths: Sequence[Path], *skipped: Path) -> Iterator[Path]:
    """Files as given, and each folder's pictures and videos. A folder with none stays, to be reported in its turn."""
    for path in paths:
        found = list(media_in(path, *skipped)) if path.is_dir() else []
        yield from found or [path]


def report_each(
    files: Sequence[Path], answer: Callable[[Path], Line], in_words: Callable[[Line], str], as_json: bool
) -> None:
    """Print a line a file, in order, working on all cores. Exits with 1 if some file could not be processed."""

    def line_for(path: Path) -> Line:
        try:
            if path.is_dir():
                raise InputError(f"The folder {path} holds no pictures or videos.")
            return {"path": str(path), **answer(path)}
        except InputError as error:
            return {"path": str(path), "error": str(error)}

    failed = False
    workers = ThreadPoolExecutor(os.cpu_count())
    try:
        for line in workers.map(line_for, files):
            failed |= "error" in line
            if as_json:
                say_json(line)
            elif "error" in line:
                complain(line["error"])
            else:
                say(f"{line['path']}: {in_words(line)}")
    finally:
        workers.shutdown(cancel_futures=True)
    if failed:
        raise typer.Exit(1)
