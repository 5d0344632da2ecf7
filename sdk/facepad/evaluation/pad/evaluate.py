"""Evaluates attack detection on a user's own captures."""

from collections.abc import Sequence

from facepad._data.folds import subject_splits
from facepad._data.runner import Runner
from facepad._data.samples import Data, Sample, read_samples, require_both_classes, require_columns
from facepad.errors import InputError
from facepad.evaluation.pad.method import Method
from facepad.evaluation.pad.run import Extras, Run, Split
from facepad.evaluation.pad.study import Experiment, PadStudy
from facepad.evaluation.reports.report import Report

DEFAULT_FOLDS = 5


def evaluate_pad(
    data: Data,
    method: Method | None = None,
    *,
    train: Data | None = None,
    dev: Data | None = None,
    folds: int | None = None,
    by: Sequence[str] = (),
    verdicts: bool = True,
    runner: Runner | None = None,
    extras: Extras | None = None,
) -> Report:
    """Measure attack detection on labelled captures.

    Stages that need fitting are fitted on `train`, or else in subject-disjoint folds of `data`. The threshold is the
    equal-error point of `dev`, of the other folds, or of a cross-validation on the training set. A finished model with
    none of these is measured at its own threshold.

    Args:
        data: The test set: class folders, a manifest, or a list of those.
        method: What to measure. The default is the built-in model.
        train: Captures to fit the stages on.
        dev: Captures to set the threshold on.
        folds: The number of subject-disjoint folds. It is 5 if stages need fitting and there is no `train`.
        by: Columns of the manifest to break the results down by.
        verdicts: Also report a finished model's verdicts, with its quality gates and a session for each video.
        runner: Sets the cache, the threads or the cluster.
        extras: Optional outputs.

    Returns:
        The report.

    Raises:
        InputError: The data cannot be read or split, or a subject is in two sets.
    """
    method = method or Method()
    if folds is not None and (train or folds < 2):
        raise InputError("Give at least 2 folds, or a training set, and not both.")
    samples, fitted_on, tuned_on = (read_samples(source) if source else [] for source in (data, train, dev))
    columns = require_columns(samples, by)
    run = Run(method, runner or Runner(), extras or Extras(), trains=bool(train))
    if train and not run.trains:
        raise InputError("A finished model is not trained again; leave out the training set, or name the stages.")
    for given, what in ((fitted_on, "the training set"), (tuned_on, "the dev set")):
        if given:
            require_both_classes(given, what)

    splits, notes = [Split("all", fitted_on, tuned_on, samples)], []
    if folds or (run.trains and not train):
        splits = _folds(samples, tuned_on, folds or DEFAULT_FOLDS, method.seed, run.trains)
        if not all(sample.subject for sample in samples):
            notes.append("Some subjects are not named, so a person may be in several folds, which flatters the result.")
    if len({sample.is_live for sample in samples}) < 2:
        notes.append("The data has one class only, so only that class's error rate can be given.")
    run.read(splits, attempts=verdicts)
    source = "the dev set" if dev else "held-out training files" if run.trains else "the other folds"
    threshold = f"the equal-error point of {source}" if run.trains or splits[0].dev else "the model's own, for live"
    return run.report(
        PadStudy("Attack detection", {"Threshold": threshold}, notes, [Experiment(run.folds(splits))], columns)
    )


def _folds(samples: list[Sample], dev: list[Sample], count: int, seed: int, trains: bool) -> list[Split]:
    require_both_classes(samples, "the data", "folds need both classes")
    if not (pairs := subject_splits(samples, count, seed)):
        raise InputError("The data cannot be split by subject: each class needs at least two people. Add some.")
    return [
        Split(f"fold-{number}", rest if trains else [], dev or ([] if trains else rest), held_out)
        for number, (rest, held_out) in enumerate(pairs, 1)
    ]
