"""The text files that hosts read without a parser: a line with the kind and version, a header, then rows with tabs."""

from collections.abc import Iterable, Sequence

VERSION = 1


def table(kind: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    lines = [(f"facepad-{kind}", VERSION), header, *rows]
    return "".join("\t".join(map(str, line)) + "\n" for line in lines).encode()
