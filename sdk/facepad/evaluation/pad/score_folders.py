"""A report's scores/ folder: a file for each fold's dev and test scores, and a list of the folds."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from facepad._data.labels import label_cells
from facepad.errors import InputError
from facepad.evaluation.pad.splits import SINGLE_FOLD
from facepad.evaluation.pad.study import PadStudy, Trial
from facepad.evaluation.reports.report import Cell, Table
from facepad.tables import read_table

_LIST = "folds"
_LIST_HEADER = ["fold", "dev", "test", "threshold", "evaluation", "title"]
_HEADER = ["name", "score", "label", "attack_type", "subject"]
_FILE = re.compile(r"(?:(.+)[-_])?(dev|test)(-frames)?", re.IGNORECASE)


class FoldFiles(NamedTuple):
    name: str
    dev: Path | None
    test: Path
    threshold: float | None = None
    """A finished model's own, where there is no dev set."""


class ScoreFolder(NamedTuple):
    folds: list[FoldFiles]
    is_cross: bool = False
    title: str = ""


def score_tables(study: PadStudy, per_frame: bool) -> Iterator[Table]:
    """The list comes last. It keeps the files of an earlier run into the same folder from being read."""
    columns, listed = [column for column in study.by if column not in (*_HEADER, "frame")], []

    def cells(trial: Trial, score: float) -> list[Cell]:
        return [trial.name, score, *label_cells(trial.kind), trial.subject, *map(trial.columns.get, columns)]

    for fold in study.folds:
        files = dict.fromkeys(["dev", "test"], "")
        for part, trials in {"dev": fold.dev, "test": fold.test}.items():
            if not trials:
                continue
            name = part if fold.name == SINGLE_FOLD else f"{fold.name}-{part}"
            yield Table(name, "", [*_HEADER, *columns], [cells(trial, trial.score) for trial in trials])
            if per_frame:
                rows = [
                    [*cells(trial, score), trial.frames[index] if index < len(trial.frames) else None]
                    for trial in trials
                    for index, score in enumerate(trial.frame_scores)
                ]
                yield Table(f"{name}-frames", "", [*_HEADER, *columns, "frame"], rows)
            files[part] = name + "-frames" * per_frame + ".csv"
        evaluation = "cross" if study.experiments[0].is_cross else "pad"
        listed.append([fold.name, *files.values(), fold.threshold, evaluation, study.title])
    yield Table(_LIST, "", _LIST_HEADER, listed)


def read_score_folder(folder: Path) -> ScoreFolder:
    """From a report's folder or its scores/, or any folder of files named FOLD-dev.csv and FOLD-test.csv."""
    folder = folder / "scores" if (folder / "scores").is_dir() else folder
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder; give a report's scores folder, or files with --dev and --test.")
    if not (listing := folder / f"{_LIST}.csv").exists():
        return ScoreFolder(_paired_by_name(folder, sorted(folder.iterdir())))
    rows, folds = read_table(listing, _LIST_HEADER), {}
    for row in rows:
        dev, threshold = row.path("dev") if row["dev"] else None, row.number("threshold")
        if bool(dev) != math.isnan(threshold) or row.text("fold") in folds:
            raise row.error("each fold comes once, with either a dev file or a threshold")
        if row["evaluation"].lower() not in ("pad", "cross"):
            raise row.error("the evaluation must be pad or cross")
        folds[row["fold"]] = FoldFiles(row["fold"], dev, row.path("test"), None if dev else threshold)
    return ScoreFolder(list(folds.values()), rows[0]["evaluation"].lower() == "cross", rows[0]["title"])


def _paired_by_name(folder: Path, paths: Sequence[Path]) -> list[FoldFiles]:
    files: dict[str, dict[tuple[str, bool], Path]] = {}
    for path in paths:
        if not path.name.startswith(".") and (found := _FILE.fullmatch(path.stem)):
            first = files.setdefault(found[1] or SINGLE_FOLD, {}).setdefault((found[2].lower(), bool(found[3])), path)
            if first != path:
                raise InputError(f"{first} and {path} are for the same set; keep one.")
    if not files:
        raise InputError(f"{folder} has no score files such as fold-1-dev.csv and fold-1-test.csv.")
    folds = []
    for name, parts in files.items():
        dev, test = (parts.get((part, True)) or parts.get((part, False)) for part in ("dev", "test"))
        if not (dev and test):
            raise InputError(f"{dev or test} has no {'test' if dev else 'dev'} file beside it; a fold needs both.")
        folds.append(FoldFiles(name, dev, test))
    return folds
