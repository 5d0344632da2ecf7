"""A session's guidance and ending, in the terminal."""

import sys

from facepad._runtime.results import Result


class Guide:
    def __init__(self) -> None:
        self._shown = ""

    def show(self, result: Result) -> None:
        line = f"{result.guidance} ({result.step} of {result.step_count})" if result.step else result.guidance
        if not result.final and line != self._shown:
            print(line, file=sys.stderr, flush=True)
            self._shown = line


def why(reason: str, cause: str | None) -> str:
    return reason if cause in (None, reason) else f"{reason}: {cause}"
