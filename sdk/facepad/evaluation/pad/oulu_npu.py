"""Runs the protocols on a copy of the data set."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from facepad._data.data_sets import DataSet
from facepad._data.runner import Runner
from facepad._data.samples import Sample, data_in_words, require_both_classes, require_columns
from facepad.evaluation.pad.method import Method
from facepad.evaluation.pad.run import Extras, Run
from facepad.evaluation.pad.splits import Split
from facepad.evaluation.pad.study import Experiment, PadStudy
from facepad.evaluation.protocols.oulu_npu.files import NAME, Dataset
from facepad.evaluation.protocols.oulu_npu.rules import PROTOCOLS, SUBSETS, Rule, controls_of, folds_of
from facepad.evaluation.reports.report import Report
from facepad.files import PathLike


def evaluate_oulu_npu(
    root: PathLike,
    method: Method | None = None,
    *,
    protocols: Sequence[int] = PROTOCOLS,
    eyes: bool = False,
    controls: bool = True,
    by: Sequence[str] = (),
    runner: Runner | None = None,
    extras: Extras | None = None,
) -> Report:
    """Run OULU-NPU's protocols. Each fold fits on Train, sets its threshold on Dev and scores Test.

    Args:
        root: The folder that holds Train_files, Dev_files, Test_files and Protocols.
        method: What to measure. The default is `facepad.train`'s stages. A finished model is not fitted, and nor
            are named features that have their own score.
        protocols: Protocol numbers, from 1 to 4.
        eyes: Locate faces with the data set's eye files, and not the detector.
        controls: Add the paper's runs with matched conditions.
        by: Columns to break the results down by: "phone", "session", "instrument" or "subject".
        runner: Sets the cache, the threads or the cluster.
        extras: Optional outputs.

    Returns:
        The report, with the paper's Tables III to VII.

    Raises:
        InputError: The folder has no videos, or a set has only one class.
    """
    runner, method, copy = runner or Runner(), method or Method(), _dataset(root, eyes)
    run = Run(method, runner, extras or Extras(), trains=not method.names_features)
    main = {protocol: _splits(copy, folds_of(protocol), run.trains) for protocol in protocols}
    matched = {protocol: _splits(copy, controls_of(protocol) * controls, run.trains) for protocol in protocols}
    notes = ["These videos are simulated. The figures say nothing about OULU-NPU."] * copy.is_simulated
    present = set(copy.paths.values())
    for protocol, splits in matched.items():
        is_whole = all(_has_both_classes(part, present) for each in splits for part in each.subsets.values())
        if splits and (method.is_per_fold or not is_whole):
            matched[protocol] = []
            cause = "they would need networks of their own" if is_whole else "the copy lacks their videos"
            notes.append(f"The controls of protocol {protocol} are left out, as {cause}.")
    every = [each for splits in (*main.values(), *matched.values()) for each in splits]
    notes = _checked(copy, every, notes, eyes, runner)
    columns = require_columns(every[0].test, by)

    folds = {fold.name: fold for fold in run.folds(every)}
    experiments = [
        Experiment([folds[each.name] for each in main[protocol]], protocol, [folds[c.name] for c in matched[protocol]])
        for protocol in main
    ]
    facts = {
        "Data": data_in_words(root, list(_needed(every))),
        "Faces": "the eye files" if eyes else "the detector",
        "Threshold": "each dev set's equal-error point",
    }
    title = "A simulated set in OULU-NPU's layout" if copy.is_simulated else "OULU-NPU"
    return run.report(PadStudy(title, facts, notes, experiments, columns))


def protocol_splits(root: PathLike, protocols: Sequence[int], eyes: bool, runner: Runner) -> list[Split]:
    """The folds of these protocols, without their controls."""
    copy = _dataset(root, eyes)
    splits = _splits(copy, [rule for protocol in dict.fromkeys(protocols) for rule in folds_of(protocol)], True)
    _checked(copy, splits, [], eyes, runner)
    return splits


def _dataset(root: PathLike, eyes: bool) -> Dataset:
    published = DataSet.parse(Path(root))
    return Dataset(published.folder if published and published[:2] == (NAME, []) else Path(root), eyes)


def _splits(copy: Dataset, rules: Sequence[Rule], trains: bool) -> list[Split]:
    def samples(rule: Rule, subset: str) -> list[Sample]:
        return list(map(copy.sample, copy.videos(rule, subset))) if trains or subset != "train" else []

    return [Split(rule.name, *(samples(rule, subset) for subset in SUBSETS)) for rule in rules]


def _checked(copy: Dataset, splits: Sequence[Split], notes: list[str], eyes: bool, runner: Runner) -> list[str]:
    """The notes, with what the copy lacks. The user is told of them before any video is read."""
    present = set(copy.paths.values())
    notes = [*notes, *_shortcomings(copy, splits, present, eyes)]
    for note in notes:
        runner.notify(note)
    for split in splits:
        for subset, part in split.subsets.items():
            held = [sample for sample in part if sample.path in present]
            require_both_classes(held, f"this copy's {subset} set of {split.name}", "unpack all of the data set")
    return notes


def _needed(splits: Sequence[Split]) -> set[Sample]:
    return {sample for split in splits for part in split.subsets.values() for sample in part}


def _has_both_classes(samples: Sequence[Sample], present: set[Path]) -> bool:
    return len({sample.is_live for sample in samples if sample.path in present}) == 2


def _shortcomings(copy: Dataset, splits: Sequence[Split], present: set[Path], eyes: bool) -> Iterator[str]:
    needed = _needed(splits)
    if copy.unlisted:
        yield f"{_some(copy.unlisted, 'protocol lists')}; the rule that gives the official lists stands in for them."
    if missing := [sample.name for sample in needed if sample.path not in present]:
        yield f"{_some(missing, f'of the {len(needed)} videos')}; they get no score."
    if eyes and (bare := [sample.name for sample in needed if sample.path in present and not sample.eye_file]):
        yield f"{_some(bare, 'eye files')}; the detector stands in for them."


def _some(names: Sequence[str], what: str) -> str:
    return f"The copy lacks {len(names)} {what} ({', '.join(sorted(names)[:5])}{', ...' if names[5:] else ''})"
