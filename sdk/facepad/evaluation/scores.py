"""Evaluates scores that any system gave."""

from collections.abc import Sequence

from facepad._data.samples import require_both_classes, require_columns
from facepad.errors import InputError
from facepad.evaluation.oulu_npu.protocols import SUBSETS, Video, folds_of
from facepad.evaluation.pad_report import pad_report
from facepad.evaluation.report import Report
from facepad.evaluation.score_files import read_scores
from facepad.evaluation.study import Experiment, Fold, Study, Trial
from facepad.files import PathLike


def evaluate_scores(
    dev: PathLike, test: PathLike, *, oulu_protocol: int | None = None, by: Sequence[str] = (), seed: int = 0
) -> Report:
    """The threshold is set on `dev`. With `oulu_protocol`, each of its folds takes its own videos from the files."""
    dev_trials, test_trials = read_scores(dev), read_scores(test)
    for path, trials in ((dev, dev_trials), (test, test_trials)):
        require_both_classes(trials, str(path))
    folds, notes = [Fold("all", dev_trials, test_trials)], []
    if oulu_protocol is not None:
        folds = [
            Fold(
                fold.name,
                _listed(dev_trials, fold.videos("dev"), dev, "dev"),
                _listed(test_trials, fold.videos("test"), test, "test"),
            )
            for fold in folds_of(oulu_protocol)
        ]
    elif shared := sorted(({t.subject for t in dev_trials} & {t.subject for t in test_trials}) - {""}):
        notes = [f"The subject {shared[0]!r} is in both files, so the error rates are too hopeful."]
    title = f"OULU-NPU, protocol {oulu_protocol}, from score files" if oulu_protocol else "Attack detection scores"
    facts = {"Dev scores": str(dev), "Test scores": str(test), "Threshold": "the dev set's equal-error point"}
    columns = require_columns(test_trials, by)
    return pad_report(Study(title, facts, [Experiment(folds, oulu_protocol)], notes, columns, seed))


def _listed(trials: Sequence[Trial], videos: Sequence[Video], path: PathLike, subset: str) -> list[Trial]:
    """In the list's order, and with no score where the file has none."""
    by_name = {trial.name: trial for trial in trials}
    if not any(video.name in by_name for video in videos):
        users = SUBSETS[subset]
        raise InputError(
            f"{path} has none of the {subset} videos of one of the protocol's folds, such as {videos[0].name}; "
            f"--{subset} takes the scores of users {users[0]} to {users[-1]}, for every fold."
        )
    return [by_name.get(video.name) or Trial(video.name, video.kind, video.subject, video.columns) for video in videos]
