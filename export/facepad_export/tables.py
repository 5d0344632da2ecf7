"""The text files that hosts read without a parser: a line with the kind and version, a header, then rows with tabs."""

from collections.abc import Iterable, Sequence

VERSION = 1


class Spans:
    """The bytes beside a table, whose cells name parts of them as `offset,length`. Equal parts are stored once."""

    def __init__(self) -> None:
        self.data = bytearray()
        self._cells: dict[bytes, str] = {}

    def add(self, part: bytes) -> str:
        if part not in self._cells:
            self._cells[part] = f"{len(self.data)},{len(part)}"
            self.data += part
        return self._cells[part]


def table(kind: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    lines = [(f"facepad-{kind}", VERSION), header, *rows]
    return "".join("\t".join(map(str, line)) + "\n" for line in lines).encode()
