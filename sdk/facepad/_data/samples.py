"""Labelled pictures and videos, from class folders, a manifest or a published data set."""

import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NoReturn, Protocol

from facepad._data.class_folders import Notify, read_by_pattern, read_class_folders, split_pattern
from facepad._data.data_sets import DataSet
from facepad._data.labels import COLUMN_ALIASES, KINDS, LIVE, SUBSETS, data_set_key, kind_in_row, subject_of
from facepad._graph.stages.captures import Capture
from facepad.errors import InputError
from facepad.files import PathLike
from facepad.tables import Row, keyword, read_table

MANIFEST_NAME = "manifest.csv"
_PARTS_OF_A_SET = {*SUBSETS, "manifest", "labels", "list", "files", "data", ""}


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
    def data_set(self) -> str:
        return self.columns.get("data_set", "")

    @property
    def subset(self) -> str:
        """One of train, dev and test if the data says which, and otherwise empty."""
        return SUBSETS.get(keyword(self.columns.get("subset", "")), "")

    @property
    def group(self) -> str:
        """What must stay on one side of a split."""
        return self.subject or str(self.path)


Data = PathLike | Sequence[PathLike | Sample]


def read_samples(data: Data, notify: Notify = lambda _: None, *, needs_subjects: bool = True) -> list[Sample]:
    """From a manifest, a folder that has a manifest.csv, class folders, a data set, or a list of those.

    `notify` is told which folders were taken as subjects. Where that is unclear, the data is refused if the caller
    `needs_subjects`.
    """
    samples: dict[Path, Sample] = {}
    ask = _refuse if needs_subjects else lambda question: notify(f"No subjects were taken. {question}")
    for source in sources_of(data):
        for sample in [source] if isinstance(source, Sample) else _read_source(Path(source), notify, ask):
            if samples.setdefault(sample.path, sample) != sample:
                raise InputError(f"{sample.path} is listed twice, in different ways; keep one.")
    # Two sources may each have a live/1.jpg, and a report must tell them apart.
    names = Counter(sample.name for sample in samples.values())
    return [replace(s, name=s.path.as_posix()) if names[s.name] > 1 else s for s in samples.values()]


def data_in_words(data: Data, samples: Sequence[Sample]) -> str:
    """Where the samples came from, and how many there are."""
    sources = ", ".join(os.fspath(source) for source in sources_of(data) if not isinstance(source, Sample))
    live, subjects = sum(sample.is_live for sample in samples), len({sample.subject for sample in samples} - {""})
    counts = f"{live:,} live and {len(samples) - live:,} attack files" + f" of {subjects:,} subjects" * (subjects > 1)
    return f"{sources} ({counts})" if sources else counts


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


def sources_of(data: Data) -> Sequence[PathLike | Sample]:
    return [data] if isinstance(data, str | os.PathLike) else data


def _refuse(question: str) -> NoReturn:
    raise InputError(question)


def _read_source(source: Path, notify: Notify, ask: Notify) -> list[Sample]:
    if published := DataSet.parse(source):
        return [_from_capture(capture, published.folder, published.name, True) for capture in published.read()]
    root, pattern = split_pattern(source)
    data_set = _data_set_at(root)
    if pattern:
        captures = list(read_by_pattern(root, pattern))
    elif root.is_dir() and not (root / MANIFEST_NAME).is_file():
        captures = read_class_folders(root, notify, ask)
    else:
        rows = read_table(root / MANIFEST_NAME if root.is_dir() else root, ("path", "label"), COLUMN_ALIASES)
        return [_from_row(row, data_set) for row in rows]
    if not captures:
        raise InputError(f"{source} has no pictures or videos; put them in folders named live and spoof.")
    return [_from_capture(capture, root, data_set, False) for capture in captures]


def _data_set_at(source: Path) -> str:
    """A name for captures that state none: casia for casia.csv, casia_test.csv, casia/train and casia/live."""
    path = Path(os.path.abspath(source))  # noqa: PTH100  (a link keeps its own name)
    for name in [path.name if path.is_dir() else path.stem, *(parent.name for parent in path.parents)]:
        words = [word for word in re.split(r"[\s_-]+", name.casefold()) if word not in _PARTS_OF_A_SET]
        if words and not (path.is_dir() and keyword(name) in KINDS):
            return "-".join(words)
    return "captures"


def _from_row(row: Row, data_set: str) -> Sample:
    stated, name = data_set_key(row["data_set"]), row.text("path").replace("\\", "/")
    subject, columns = subject_of(row["subject"], stated), row.cells | {"data_set": row["data_set"] or data_set}
    if stated and subject:
        columns["subject"] = subject
    return Sample(name, row.path("path"), kind_in_row(row), subject, columns)


def _from_capture(capture: Capture, root: Path, data_set: str, is_stated: bool) -> Sample:
    in_pattern = capture.columns.get("data_set", "")
    subject = subject_of(capture.subject, data_set if is_stated else data_set_key(in_pattern))
    columns = {"data_set": data_set, **capture.columns, "subject": subject}
    name = capture.path.relative_to(root) if capture.path.is_relative_to(root) else capture.path
    kind = KINDS.get(keyword(capture.kind), keyword(capture.kind))
    return Sample(
        name.as_posix(), capture.path, kind, subject, columns | ({"subset": capture.subset} if capture.subset else {})
    )
