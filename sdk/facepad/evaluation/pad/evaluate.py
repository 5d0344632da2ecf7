"""Evaluates attack detection on a user's own captures."""

from collections.abc import Sequence
from dataclasses import replace

from facepad._data.runner import Runner
from facepad._data.samples import Data, require_both_classes, require_columns
from facepad.errors import InputError
from facepad.evaluation.pad.method import Method
from facepad.evaluation.pad.run import Extras, Run
from facepad.evaluation.pad.sources import Sources
from facepad.evaluation.pad.splits import DEFAULT_FOLDS, SINGLE_FOLD, Split, subject_folds
from facepad.evaluation.pad.study import Experiment, PadStudy
from facepad.evaluation.reports.report import Report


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
        data: The test set: class folders, a manifest, a data set as NAME:FOLDER, or a list of those.
        method: What to measure. The default is the built-in model.
        train: Captures to fit the stages on.
        dev: Captures to set the threshold on.
        folds: The number of subject-disjoint folds. Without `train`, it is 5 for stages that need fitting, and for a
            model in each fold.
        by: Columns of the manifest to break the results down by.
        verdicts: Also report a finished model's verdicts, with its quality gates and a session for each video.
        runner: Sets the cache, the threads or the cluster.
        extras: Optional outputs.

    Returns:
        The report.

    Raises:
        InputError: The data cannot be read or split, or a subject is in two sets.
    """
    method, runner = method or Method(), runner or Runner()
    if folds is not None and (train or folds < 2):
        raise InputError("Give at least 2 folds, or a training set, and not both.")
    run = Run(method, runner, extras or Extras(), trains=bool(train))
    if train and not run.trains:
        raise InputError("A finished model is not trained again; leave out the training set, or name the stages.")
    sources = Sources(runner, needs_subjects=bool(run.trains or dev or folds))
    samples, fitted_on, tuned_on = map(sources.read, (data, train, dev), ("Data", "Training data", "Dev data"))
    columns = require_columns(samples, by)
    for given, what in ((fitted_on, "the training set"), (tuned_on, "the dev set")):
        if given:
            require_both_classes(given, what)

    splits, notes = [Split(SINGLE_FOLD, fitted_on, tuned_on, samples)], sources.notes
    if folds or (run.trains and not train):
        splits = [replace(split, dev=tuned_on) for split in subject_folds(samples, folds or DEFAULT_FOLDS, method.seed)]
        splits = [split.fingerprinted() for split in splits] if method.is_per_fold else splits
        if not all(sample.subject for sample in samples):
            notes.append("Some subjects are not named, so a person may be in several folds, which flatters the result.")
    if len({sample.is_live for sample in samples}) < 2:
        notes.append("The data has one class only, so only that class's error rate can be given.")
    source = "the dev set" if dev else "held-out training files" if run.trains else "the other folds"
    threshold = f"the equal-error point of {source}" if run.trains or dev or folds else "the model's own, for live"
    experiment = Experiment(run.folds(splits, attempts=verdicts))
    facts = sources.facts | {"Threshold": threshold}
    return run.report(PadStudy("Attack detection", facts, notes, [experiment], columns))
