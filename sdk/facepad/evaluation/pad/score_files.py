"""Files of `name,score` lines, from facepad or any other system."""

import dataclasses
import math
from collections.abc import Sequence
from pathlib import PurePosixPath

from facepad._data.labels import (
    ATTACK,
    COLUMN_ALIASES,
    LIVE,
    data_set_key,
    kind_in_folders,
    kind_in_row,
    subject_of,
)
from facepad.evaluation.pad.study import Trial
from facepad.evaluation.protocols.oulu_npu.rules import Video
from facepad.files import PathLike
from facepad.tables import Row, is_number, read_table

_ALIASES = {alias: "name" if ours == "path" else ours for alias, ours in COLUMN_ALIASES.items()}
_ALIASES |= {"path": "name", "id": "name", "sample": "name", "scores": "score"}


def read_scores(path: PathLike) -> list[Trial]:
    """A name may come once or, with a `frame` column, once for each frame."""
    rows: dict[str, list[Row]] = {}
    for row in read_table(path, ("name", "score"), _ALIASES, _is_record):
        video = Video.parse(row.text("name"))
        rows.setdefault(video.name if video else row["name"].replace("\\", "/"), []).append(row)
    return [_trial(name, its_rows) for name, its_rows in rows.items()]


def _is_record(cells: Sequence[str]) -> bool:
    return is_number(cells[1]) or Video.parse(cells[0]) is not None or _kind_in_path(cells[0]) is not None


def _kind_in_path(name: str) -> str | None:
    return kind_in_folders(PurePosixPath(name.replace("\\", "/")).parent.parts)


def _trial(name: str, rows: Sequence[Row]) -> Trial:
    trial = _unscored(name, rows[0])
    scores: dict[int, float] = {}
    for row in rows:
        frame, score = row.number("frame") if "frame" in row.cells else 0.0, row.number("score")
        if math.isnan(frame) and math.isnan(score):
            continue
        if not (frame.is_integer() and frame >= 0):
            raise row.error("the frame must be a whole number")
        if frame in scores:
            raise row.error(f"{name[:80]!r} has a score already; keep one, or tell them apart in a frame column")
        if row is not rows[0] and _unscored(name, row).kind != trial.kind:
            raise row.error(f"{name[:80]!r} has another label on line {rows[0].line}")
        scores[int(frame)] = score
    return dataclasses.replace(trial, frames=tuple(scores), scores=tuple(scores.values()), lost=len(rows) - len(scores))


def _unscored(name: str, row: Row) -> Trial:
    video = Video.parse(name)
    kind = kind_in_row(row) if row["label"] and not (video and is_number(row["label"])) else None
    if video and kind in (None, video.kind, *[ATTACK] * (video.kind != LIVE)):
        return Trial(name, video.kind, video.subject, video.columns | row.cells)
    if not (kind := kind or _kind_in_path(name)):
        raise row.error(
            f"cannot tell whether {name[:80]!r} is live; add a header and a label column, or use OULU-NPU's names"
        )
    return Trial(name, kind, subject_of(row["subject"], data_set_key(row["data_set"])), row.cells)
