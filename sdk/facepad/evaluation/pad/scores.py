"""Evaluates scores that any system gave."""

from collections.abc import Sequence

from facepad._data.samples import require_both_classes, require_columns
from facepad.errors import InputError
from facepad.evaluation.pad.report import pad_report
from facepad.evaluation.pad.score_files import read_scores
from facepad.evaluation.pad.study import Experiment, Fold, PadStudy, Trial
from facepad.evaluation.protocols.oulu_npu.rules import SUBSETS, Video, folds_of
from facepad.evaluation.reports.report import Report
from facepad.files import PathLike


def evaluate_scores(
    dev: PathLike, test: PathLike, *, oulu_protocol: int | None = None, by: Sequence[str] = (), seed: int = 0
) -> Report:
    """Measure any system from its files of `name,score` lines.

    Args:
        dev: The scores that set the threshold. Higher means more likely live.
        test: The scores to measure.
        oulu_protocol: An OULU-NPU protocol number. Each of its folds then takes its own videos from the two files.
        by: Columns to break the results down by.
        seed: Seeds the bootstrap.

    Returns:
        The report.

    Raises:
        InputError: A line cannot be read, or a file has only one class.
    """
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
    return pad_report(PadStudy(title, facts, notes, [Experiment(folds, oulu_protocol)], columns, seed))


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
