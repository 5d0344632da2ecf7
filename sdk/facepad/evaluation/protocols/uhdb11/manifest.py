"""The manifest of a copy of UHDB11: a row for each capture."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from facepad._data.items import SUBJECT_ALIASES
from facepad.errors import InputError
from facepad.files import FileKind, PathLike, require_replaceable
from facepad.tables import Row, read_table, subject_key, write_table

LIGHTS, POSES = range(1, 7), range(1, 13)
FILE_COLUMNS = ("photo", "mesh", "texture", "landmarks", "mesh_landmarks")
_ALIASES = SUBJECT_ALIASES | {"image": "photo", "scan": "mesh", "photo_landmarks": "landmarks", "illumination": "light"}
_FIELDS = {"subject": "[^/]+?", "light": r"\d{1,3}", "pose": r"\d{1,3}"}


class Key(NamedTuple):
    subject: str
    light: int
    pose: int


def read_manifest(path: PathLike) -> dict[Key, Row]:
    captures: dict[Key, Row] = {}
    for row in read_table(path, [*Key._fields, "photo"], _ALIASES):
        key = Key(subject_key(row.text("subject")), _one_of(row, "light", LIGHTS), _one_of(row, "pose", POSES))
        if captures.setdefault(key, row).cells != row.cells:
            raise row.error(f"line {captures[key].line} has the same subject, light and pose; remove one")
    return dict(sorted(captures.items()))


def write_uhdb11_manifest(folder: PathLike, output: PathLike, patterns: Mapping[str, str]) -> dict[str, int]:
    """Write a manifest for a copy of UHDB11, from patterns of file names.

    Args:
        folder: The copy of the data set.
        output: The CSV file to write.
        patterns: A path with {subject}, {light}, {pose} and * in it for "photo", and optionally for "mesh", "texture",
            "landmarks" and "mesh_landmarks". The photos' pattern needs all three fields. A file whose pattern has fewer
            serves every capture that it fits.

    Returns:
        How many captures have a file in each column.

    Raises:
        InputError: A pattern fits no file, or fits two files for one capture.
    """
    root = Path(folder)
    if unknown := patterns.keys() - {*FILE_COLUMNS}:
        raise InputError(f"There is no column {min(unknown)!r}; the columns are {', '.join(FILE_COLUMNS)}.")
    if not all(f"{{{name}}}" in patterns.get("photo", "").lower() for name in _FIELDS):
        raise InputError("The pattern for photos must have {subject}, {light} and {pose} in it.")
    names = sorted(
        Path(parent, name).relative_to(root).as_posix() for parent, _, files in os.walk(root) for name in files
    )
    found = {column: _matches(root, names, patterns[column]) for column in FILE_COLUMNS if column in patterns}

    def cell(column: str, key: tuple[str | int | None, ...]) -> str:
        named = next(iter(found[column]))
        name = found[column].get(tuple(None if given is None else part for part, given in zip(key, named, strict=True)))
        return Path(os.path.relpath(root / name, Path(output).parent)).as_posix() if name else ""

    rows = [[*key, *(cell(column, key) for column in found)] for key in sorted(found["photo"])]
    if outside := next((row for row in rows if row[1] not in LIGHTS or row[2] not in POSES), None):
        raise InputError(f"{outside[3]} would have light {outside[1]} and pose {outside[2]}; they run 1-6 and 1-12.")
    require_replaceable(output, FileKind("a UHDB11 manifest", rb"(?i).{0,20}subject\W+light\W+pose"))
    write_table(output, [*Key._fields, *found], rows)
    return {column: sum(bool(row[3 + index]) for row in rows) for index, column in enumerate(found)}


def _matches(root: Path, names: list[str], pattern: str) -> dict[tuple[str | int | None, ...], str]:
    """By subject, light and pose, with None for a field that the pattern lacks."""
    expression = ""
    for index, piece in enumerate(re.split(r"(\{[^{}]*\}|\*+)", pattern.replace("\\", "/").removeprefix("./"))):
        field = piece[1:-1].lower()
        if index % 2 == 0 or piece[0] == "*":
            expression += "[^/]*" if index % 2 else re.escape(piece)
        elif field not in _FIELDS:
            raise InputError(f"The pattern {pattern} has {piece}; the fields are {{subject}}, {{light}} and {{pose}}.")
        else:
            expression += f"(?P={field})" if f"(?P<{field}>" in expression else f"(?P<{field}>{_FIELDS[field]})"
    found: dict[tuple[str | int | None, ...], str] = {}
    for name in names:
        if match := re.fullmatch(f"(?:.*/)?(?![.]){expression}", name, re.IGNORECASE):
            subject, light, pose = (match.groupdict().get(field) for field in _FIELDS)
            key = (subject and subject_key(subject), light and int(light), pose and int(pose))
            if found.setdefault(key, name) != name:
                raise InputError(f"Both {found[key]} and {name} fit the pattern {pattern} alike; narrow it.")
    if not found:
        example = f", where one is {names[len(names) // 2]}" if names else ""
        raise InputError(f"No file fits the pattern {pattern} in {root}{example}.")
    return found


def _one_of(row: Row, column: str, allowed: range) -> int:
    if (number := row.number(column)) not in allowed:
        raise row.error(f"the {column} must be a whole number from 1 to {allowed[-1]}, not {row[column]!r}")
    return int(number)
