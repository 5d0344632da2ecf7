"""Reads tables as people and spreadsheets save them, and writes tables that a spreadsheet opens safely."""

import csv
import io
import itertools
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from facepad.errors import InputError
from facepad.files import PathLike, write_atomically

MAX_TABLE_BYTES = 128 * 2**20

_SEPARATORS = "\t;|, "  # a comma also marks decimals and a space also splits names, so they come last
_HEAD_LINES = 50
_NUMBER = re.compile(r"[+-]?((\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?|inf(inity)?)", re.IGNORECASE | re.ASCII)
_NO_NUMBER = {"", "nan", "-nan", "na", "n/a", "#n/a", "null", "none", "-"}
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")

Line = tuple[int, list[str]]


class OtherColumnsError(InputError):
    """The file does not have the columns that were asked for, though it may have others."""


@dataclass(frozen=True, slots=True)
class Row:
    file: Path
    line: int
    cells: dict[str, str]
    """By column name, in the form that `keyword` gives."""

    def __getitem__(self, column: str) -> str:
        """The cell's text, which is empty when there is no such column."""
        return self.cells.get(column, "")

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.file}, line {self.line}: {problem}.")

    def text(self, column: str) -> str:
        """A cell that must be filled in."""
        if not self[column]:
            raise self.error(f"the {column} is empty; fill it in, or remove the line")
        return self[column]

    def number(self, column: str) -> float:
        """With a decimal point or comma. An empty cell, or a mark such as NaN or N/A, gives NaN."""
        if self[column].lower() in _NO_NUMBER:
            return math.nan
        if not is_number(self[column]):
            raise self.error(f"the {column} {self[column][:40]!r} is not a number; write it as in -1234.5")
        return float(self[column].replace("−", "-").replace(",", "."))

    def path(self, column: str) -> Path:
        """A file's path, with either kind of slash, from the table's own folder."""
        return self.file.parent / self.text(column).replace("\\", "/")


def keyword(text: str) -> str:
    """One spelling for "Attack Type", "attack-type" and "attack_type"."""
    return re.sub(r"[\s_-]+", "_", text.strip().lower())


def subject_key(subject: str) -> str:
    """Letter case does not make another person, and nor do the zeros that a spreadsheet drops or a data frame adds."""
    number = subject.removesuffix(".0")
    return number.lstrip("0") or "0" if number.isdecimal() else subject.casefold()


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text.replace("−", "-")))


def read_table(
    path: PathLike,
    required: Sequence[str],
    aliases: Mapping[str, str] | None = None,
    is_record: Callable[[Sequence[str]], bool] | None = None,
) -> list[Row]:
    """The rows under the header, which is the first line that names the `required` columns.

    `aliases` maps other names of columns to ours. With `is_record`, the file may have no header: its columns are then
    the required ones, in order, from the first line whose cells pass that test.
    """
    file = Path(path)
    text = _read_text(file)

    def names(cells: Sequence[str]) -> list[str]:
        found = [keyword(cell.lstrip("#")) for cell in cells]
        return [name if (ours := (aliases or {}).get(name, name)) in found else ours for name in found]

    heads = {separator: _head(text, separator) for separator in _SEPARATORS}
    for separator, head in sorted(heads.items(), key=lambda item: -_width(item[1], item[0])):
        for number, cells in head:
            if set(required) <= set(header := names(cells)):
                if repeated := [name for name in header if name and header.count(name) > 1]:
                    raise InputError(f"{file}, line {number}: two columns mean {repeated[0]!r}; rename one.")
                lines = _lines(file, text, separator)
                return _rows(file, header, (line for line in lines if line[0] > number and line[1] != cells))
    for separator, head in heads.items():
        records = [(n, cells) for n, cells in head if is_record and is_record([*cells, *[""] * len(required)])]
        if any(len(cells) >= len(required) for _, cells in records):  # a short first record is no title
            return _rows(file, required, (line for line in _lines(file, text, separator) if line[0] >= records[0][0]))
    wanted = f"lines of {','.join(required)}" if is_record else f"header with the columns {' and '.join(required)}"
    if not text.strip():
        raise InputError(f"{file} is empty.")
    raise OtherColumnsError(f"{file} has no {wanted} in its first {_HEAD_LINES} lines.")


def write_table(path: PathLike, header: Sequence[str] | None, rows: Iterable[Sequence[object]]) -> None:
    """A CSV file. Text that a spreadsheet would run gets an apostrophe in front, which `read_table` takes off."""
    text = io.StringIO()
    for row in itertools.chain([header] if header else [], rows):
        csv.writer(text).writerow(
            f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell for cell in row
        )
    write_atomically(path, text.getvalue().encode(errors="backslashreplace"))


def _read_text(file: Path) -> str:
    try:
        if file.stat().st_size > MAX_TABLE_BYTES:
            raise InputError(f"{file} is over the limit of {MAX_TABLE_BYTES >> 20} MiB for a table; split it.")
        text = file.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}.") from error
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise InputError(f'{file} is not text in UTF-8; save it as "CSV UTF-8".')
    return text


def _head(text: str, separator: str) -> list[Line]:
    """The first lines, read forgivingly, as the separator may be the wrong one."""
    lines = text[:100_000].split("\n")[:_HEAD_LINES]
    return [
        (number, _tidy(next(csv.reader([line], delimiter=separator, skipinitialspace=True))))
        for number, line in enumerate(lines, 1)
    ]


def _width(head: Sequence[Line], separator: str) -> int:
    """Of the first line. It settles the separator when one required column is a header under any of them."""
    return 0 if separator == " " else len(head[0][1])


def _lines(file: Path, text: str, separator: str) -> Iterator[Line]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    number = 1
    try:
        for cells in reader:
            if (cells := _tidy(cells)) and not (cells[0].startswith("#") and len(cells) == 1):
                yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{file}, line {number}: {error}; check its quotation marks.") from error


def _tidy(cells: Sequence[str]) -> list[str]:
    tidy = [cell[1:] if cell[:1] == "'" and cell.startswith(_FORMULA_STARTS, 1) else cell.strip() for cell in cells]
    while tidy and not tidy[-1]:
        tidy.pop()
    return tidy


def _rows(file: Path, header: Sequence[str], lines: Iterable[Line]) -> list[Row]:
    rows = []
    for number, cells in lines:
        row = Row(
            file, number, {name: cell for name, cell in itertools.zip_longest(header, cells, fillvalue="") if name}
        )
        if len(cells) > len(header):
            raise row.error(
                f"it has {len(cells)} cells, not {len(header)}; put quotes round any that holds a separator"
            )
        rows.append(row)
    if not rows:
        raise InputError(f"{file} has a header but no rows.")
    return rows
