"""Evaluates attack detection across data sets."""

from collections.abc import Sequence

from facepad._data.runner import Runner
from facepad._data.samples import Data, require_columns
from facepad.evaluation.pad.method import Method
from facepad.evaluation.pad.run import Extras, Run
from facepad.evaluation.pad.sources import Sources
from facepad.evaluation.pad.splits import leaving_out
from facepad.evaluation.pad.study import Experiment, PadStudy
from facepad.evaluation.reports.report import Report


def evaluate_cross(
    data: Data,
    method: Method | None = None,
    *,
    leave_out: str = "data_set",
    test: Sequence[str] = (),
    by: Sequence[str] = (),
    runner: Runner | None = None,
    extras: Extras | None = None,
) -> Report:
    """Leave each data set out in turn: fit and set the threshold on the others, and test on all of it.

    Args:
        data: Two or more data sets, each as class folders, a manifest or NAME:FOLDER, or one that has several parts.
        method: What to measure. The default is `facepad.train`'s stages. A finished model is not fitted.
        leave_out: The column whose values are left out in turn.
        test: The only values to leave out. The default is each of them.
        by: Columns to break the results down by.
        runner: Sets the cache, the threads or the cluster.
        extras: Optional outputs.

    Returns:
        The report, with HTER at the source sets' threshold and at the test set's own, AUC, and TPR at 1% FPR.

    Raises:
        InputError: There is only one data set, the source sets lack a class, or a subject is on both sides.
    """
    method, runner = method or Method(), runner or Runner()
    sources = Sources(runner)
    samples = sources.read(data)
    splits, columns = leaving_out(samples, leave_out, test), require_columns(samples, by)
    run = Run(method, runner, extras or Extras(), trains=not method.names_features)
    held_out = "subjects held out of " * run.trains
    facts = sources.facts | {"Threshold": f"the equal-error point of {held_out}the source sets, and the test set's own"}
    experiment = Experiment(run.folds(splits), is_cross=True)
    return run.report(PadStudy("Attack detection across data sets", facts, sources.notes, [experiment], columns))
