"""Labelled pictures and videos, from class folders or a manifest."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol

from facepad._frames.folders import media_in
from facepad.errors import InputError
from facepad.files import PathLike
from facepad.tables import Row, keyword, read_table, subject_key

LIVE, ATTACK = "live", "attack"
MANIFEST_NAME = "manifest.csv"
COLUMN_ALIASES = (
    dict.fromkeys(["file", "filename", "file_name", "filepath", "file_path", "image", "video"], "path")
    | dict.fromkeys(["class", "ground_truth"], "label")
    | dict.fromkeys(["subject_id", "person", "user", "client", "identity"], "subject")
    | dict.fromkeys(["attack", "attacktype", "pai", "spoof_type"], "attack_type")
)
_KINDS = (
    dict.fromkeys(["live", "real", "bona_fide", "bonafide", "genuine"], LIVE)
    | dict.fromkeys(["attack", "attacks", "spoof", "spoofs", "fake"], ATTACK)
    | dict.fromkeys(["print", "prints", "printed"], "print")
    | dict.fromkeys(["replay", "replays", "screen", "screens"], "replay")
    | dict.fromkeys(["mask", "masks"], "mask")
)


@dataclass(frozen=True)
class Sample:
    """One presentation: a picture or a video."""

    name: str
    path: Path
    kind: str
    """"live", the type of attack, or "attack" when the type is not known."""
    subject: str = ""
    """Empty when it is not known."""
    columns: Mapping[str, str] = field(default_factory=dict, compare=False)
    eye_file: Path | None = None
    """The eyes in each frame, to use in place of the detector."""
    simulation_seed: int | None = None
    """When set, the file is a live capture from which this sample is simulated."""

    @property
    def is_live(self) -> bool:
        return self.kind == LIVE

    @property
    def group(self) -> str:
        """What must stay on one side of a split."""
        return self.subject or str(self.path)


Data = PathLike | Sequence[PathLike | Sample]


def read_samples(data: Data) -> list[Sample]:
    """From a manifest, a folder that has a manifest.csv, class folders, or a list of those."""
    sources = [data] if isinstance(data, str | os.PathLike) else data
    samples: dict[Path, Sample] = {}
    for source in sources:
        for sample in [source] if isinstance(source, Sample) else _read_source(Path(source)):
            if samples.setdefault(sample.path, sample) != sample:
                raise InputError(f"{sample.path} is listed twice, in different ways; keep one.")
    # Two sources may each have a live/1.jpg, and a report must tell them apart.
    names = Counter(sample.name for sample in samples.values())
    return [replace(s, name=s.path.as_posix()) if names[s.name] > 1 else s for s in samples.values()]


class Labelled(Protocol):
    @property
    def is_live(self) -> bool: ...

    @property
    def columns(self) -> Mapping[str, str]: ...


def require_columns(samples: Sequence[Labelled], names: Sequence[str]) -> list[str]:
    """The columns that `names` mean, as the samples spell them."""
    known = {column for sample in samples for column in sample.columns}
    columns = [word if word in known else COLUMN_ALIASES.get(word, word) for word in map(keyword, names)]
    if unknown := [column for column in columns if column not in known]:
        raise InputError(f"The data has no column {unknown[0]!r}; it has {', '.join(sorted(known))}.")
    return list(dict.fromkeys(columns))


def require_both_classes(samples: Sequence[Labelled], what: str, way_out: str = "add some") -> None:
    for is_live, name in ((True, "live captures"), (False, "attacks")):
        if not any(sample.is_live == is_live for sample in samples):
            raise InputError(f"There are no {name} in {what}; {way_out}.")


def kind_in_row(row: Row) -> str:
    """From the columns `label` and `attack_type`."""
    kind, attack_type = _KINDS.get(keyword(row.text("label"))), keyword(row["attack_type"])
    if kind is None:  # data sets disagree on whether 1 is live, so numbers are not guessed
        raise row.error(f"the label {row['label'][:40]!r} is not known; write live or attack")
    attack_type = _KINDS.get(attack_type, attack_type)
    if {kind, attack_type} > {LIVE} and attack_type in _KINDS.values():
        raise row.error(f"the label {row['label']!r} and the attack type {row['attack_type']!r} disagree")
    return kind if kind == LIVE or attack_type in ("", ATTACK) else attack_type


def subject_in_row(row: Row) -> str:
    return subject_key(row["subject"])


def kind_in_folders(folders: Sequence[str]) -> str | None:
    """None unless the folders' names say one thing."""
    kinds = {_KINDS[word] for word in map(keyword, folders) if word in _KINDS}
    kinds = kinds - {ATTACK} if len(kinds) > 1 and LIVE not in kinds else kinds
    return kinds.pop() if len(kinds) == 1 else None


def _read_source(source: Path) -> list[Sample]:
    if (source / MANIFEST_NAME).is_file():
        source /= MANIFEST_NAME
    if not source.is_dir():
        return [_from_row(row) for row in read_table(source, ("path", "label"), COLUMN_ALIASES)]
    if samples := [_from_folders(source, path) for path in media_in(source)]:
        return samples
    raise InputError(f"{source} has no pictures or videos; put them in folders named live and spoof.")


def _from_row(row: Row) -> Sample:
    name = row.text("path").replace("\\", "/")
    return Sample(name, row.path("path"), kind_in_row(row), subject_in_row(row), row.cells)


def _from_folders(root: Path, path: Path) -> Sample:
    name = path.relative_to(root)
    folders = name.parent.parts
    if not (kind := kind_in_folders(folders) or kind_in_folders([root.resolve().name, *folders])):
        raise InputError(
            f"Cannot tell whether {path} is live: put it under one folder named live (or real), "
            "or spoof (or fake, attack, print, replay), or list it in a manifest."
        )
    subject = next((subject_key(folder) for folder in folders if keyword(folder) not in _KINDS), "")
    return Sample(name.as_posix(), path, kind, subject, {"subject": subject, "folder": name.parent.as_posix()})
