"""Captures whose folders tell their class and subject. A subject is guessed only where there is one reading."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from facepad._data.labels import ATTACK, COLUMN_ALIASES, KINDS, SUBSETS, kind_in_folders
from facepad._frames.folders import media_in
from facepad._graph.stages.captures import Capture
from facepad.errors import InputError
from facepad.files import real_path
from facepad.tables import keyword

Notify = Callable[[str], None]
_Folders = tuple[str, ...]

_FIELD = re.compile(r"\{([^{}]+)\}")
# Subsets, cameras, media and conditions, as in "train_release", "iPhone 15 Pro" or "session2".
_NO_PERSON = re.compile(
    rf"({'|'.join(SUBSETS)}|fold|split|iphone|ipad|pixel|galaxy|samsung|android|ios|phone|mobile|tablet|laptop|webcam"
    r"|camera|cam|device|photo|picture|image|video|clip|frame|paper|monitor|display|fixed|hand|indoor|outdoor|session"
    r"|scene|take|day|night|data|capture)s?([\d_].*)?"
)
_UNEVEN = " As the folders differ in depth, give a pattern for each part, such as live/{subject} and spoof/*/{subject}."


def split_pattern(source: Path) -> tuple[Path, _Folders]:
    """The folder and the pattern in `captures/*/{subject}`. The pattern is empty for a plain path."""
    if source.exists() or not any(map(_FIELD.fullmatch, source.parts)):
        return source, ()
    fixed = list(itertools.takewhile(lambda part: part != "*" and not _FIELD.fullmatch(part), source.parts))
    return Path(*fixed), source.parts[len(fixed) :]


def read_by_pattern(root: Path, pattern: _Folders) -> Iterator[Capture]:
    """Each `{name}` makes its folder a column, `*` is any folder, and other parts choose the folders to read."""
    fields = {place: keyword(found[1]) for place, part in enumerate(pattern) if (found := _FIELD.fullmatch(part))}
    fields = {place: COLUMN_ALIASES.get(name, name) for place, name in fields.items()}
    if len(set(fields.values())) < len(fields):
        raise InputError(f"{root.joinpath(*pattern)} names one column twice; write * for a folder that has no meaning.")
    fixed = {place: part for place, part in enumerate(pattern) if place not in fields and part != "*"}
    for path, folders in _files(root).items():
        if any(folders[place : place + 1] != (part,) for place, part in fixed.items()):
            continue
        if len(folders) < len(pattern):
            raise InputError(f"{path} is in fewer folders than {root.joinpath(*pattern)} has; give a pattern for each.")
        columns = {name: folders[place] for place, name in fields.items()}
        capture = _capture(root, path, [name for place, name in enumerate(folders) if fields.get(place) != "subject"])
        kind = keyword(columns.get("attack_type", ATTACK)) if capture.kind == ATTACK else capture.kind
        yield replace(capture, kind=kind, subject=columns.get("subject", ""), columns={**capture.columns, **columns})


def read_class_folders(root: Path, notify: Notify, ask: Notify) -> list[Capture]:
    """`notify` is told which folders were taken as subjects. If that is unclear, none are, and `ask` is called."""
    files = _files(root)
    captures = [_capture(root, path, folders) for path, folders in files.items()]
    layouts: dict[tuple[bool, ...], list[_Folders]] = {}
    for folders in dict.fromkeys(files.values()):
        layouts.setdefault(tuple(keyword(name) in KINDS for name in folders), []).append(folders)
    subjects: dict[_Folders, str] = {}
    for is_class, alike in layouts.items():
        levels = {place: sorted(set(names)) for place, names in enumerate(zip(*alike, strict=True))}
        levels = {place: names for place, names in levels.items() if not is_class[place]}
        possible = {place: names for place, names in levels.items() if any(map(_may_be_person, names))}
        if len(possible) > 1 or not all(_may_be_person(name) for names in possible.values() for name in names):
            ask(_question(root, possible) + _UNEVEN * (len(layouts) > 1))
            return captures
        subjects |= {folders: folders[place] for folders in alike for place in possible}
    if names := sorted(set(subjects.values())):
        notify(f"In {root}, each of these folders is taken to be one person: {_some(names)}.")
    return [replace(capture, subject=subjects.get(files[capture.path], "")) for capture in captures]


def _files(root: Path) -> dict[Path, _Folders]:
    if not root.is_dir():
        raise InputError(f"There is no folder {root}.")
    return {path: path.relative_to(root).parent.parts for path in media_in(root)}


def _capture(root: Path, path: Path, folders: Sequence[str]) -> Capture:
    if not (kind := kind_in_folders(folders) or kind_in_folders([real_path(root).name, *folders])):
        raise InputError(
            f"Cannot tell whether {path} is live: put it under one folder named live (or real), or spoof (or fake, "
            "attack, print, replay), or list it in a manifest. Give a published data set as NAME:FOLDER."
        )
    return Capture(path, kind, columns={"folder": path.relative_to(root).parent.as_posix()})


def _may_be_person(folder: str) -> bool:
    return not _NO_PERSON.fullmatch(keyword(folder))


def _question(root: Path, levels: dict[int, list[str]]) -> str:
    answers = (f'"{root.joinpath(*"*" * place, "{subject}")}" for {_some(names)}' for place, names in levels.items())
    return (
        f"Which folders in {root} name the people? In its place, give {', or '.join(answers)}. "
        f'If none does, give "{root / "{group}"}".'
    )


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5:,} more" if names[5:] else "")
