"""How commands print. Results go to standard output, and everything else to standard error."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any


def printable(text: object) -> str:
    """Names come from users' files, and must neither steer the terminal nor start a line."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(text))


def say(*lines: object) -> None:
    print(*map(printable, lines), sep="\n", flush=True)


def complain(text: object) -> None:
    print(f"facepad: {printable(text)}", file=sys.stderr, flush=True)


def say_json(value: Any) -> None:
    print(json.dumps(value, allow_nan=False, default=str), flush=True)


def say_table(header: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = (Column(Text(printable(name)), overflow="fold") for name in header)
    table = Table(*columns, title=title and Text(printable(title)), box=box.SIMPLE_HEAD, title_justify="left")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 200).print(table)


def pairs(values: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={value}" for name, value in values.items())


def thresholds_in_words(thresholds: Mapping[str, Any]) -> str:
    return f"Live above {thresholds['live']:.4g}, attack below {thresholds['attack']:.4g}. {thresholds['method']}"
