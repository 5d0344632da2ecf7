"""Runs the protocols on a copy of the data set."""

import functools
from collections.abc import Iterator, Sequence
from pathlib import Path

from facepad._data.runner import Runner
from facepad._data.samples import Sample, require_both_classes, require_columns
from facepad.evaluation.pad.method import Method
from facepad.evaluation.pad.run import Extras, Run, Split
from facepad.evaluation.pad.study import Experiment, PadStudy
from facepad.evaluation.protocols.oulu_npu.files import Dataset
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
        method: What to measure. The default is `facepad.train`'s stages. A finished model is not fitted.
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
    runner, copy = runner or Runner(), Dataset(Path(root), eyes)
    run = Run(method or Method(), runner, extras or Extras(), trains=True)
    sample = functools.cache(copy.sample)

    def split(rule: Rule) -> Split:
        used = (subset for subset in SUBSETS if subset != "train" or run.trains)
        parts = {subset: list(map(sample, copy.videos(rule, subset))) for subset in used}
        return Split(rule.name, parts.get("train", []), parts["dev"], parts["test"])

    main = {protocol: list(map(split, folds_of(protocol))) for protocol in protocols}
    matched = {protocol: list(map(split, controls_of(protocol))) if controls else [] for protocol in protocols}
    notes = ["These videos are simulated. The figures say nothing about OULU-NPU."] * copy.is_simulated
    present = set(copy.paths.values())
    for protocol, splits in matched.items():
        if not all(_has_both_classes(part, present) for each in splits for part in _parts(each).values()):
            matched[protocol] = []
            notes.append(f"The controls of protocol {protocol} are left out, as the copy lacks their videos.")
    every = [each for splits in (*main.values(), *matched.values()) for each in splits]
    notes += _shortcomings(copy, every, present, eyes)
    for note in notes:
        runner.notify(note)
    for each in every:
        for subset, part in _parts(each).items():
            held = [sample for sample in part if sample.path in present]
            require_both_classes(held, f"this copy's {subset} set of {each.name}", "unpack all of the data set")
    columns = require_columns(every[0].test, by)

    run.read(every)
    folds = {fold.name: fold for fold in run.folds(every)}
    experiments = [
        Experiment([folds[each.name] for each in main[protocol]], protocol, [folds[c.name] for c in matched[protocol]])
        for protocol in main
    ]
    facts = {"Faces": "the eye files" if eyes else "the detector", "Threshold": "each dev set's equal-error point"}
    title = "A simulated set in OULU-NPU's layout" if copy.is_simulated else "OULU-NPU"
    return run.report(PadStudy(title, facts, notes, experiments, columns))


def _parts(split: Split) -> dict[str, list[Sample]]:
    return {subset: part for subset in SUBSETS if (part := getattr(split, subset))}


def _has_both_classes(samples: Sequence[Sample], present: set[Path]) -> bool:
    return len({sample.is_live for sample in samples if sample.path in present}) == 2


def _shortcomings(copy: Dataset, splits: Sequence[Split], present: set[Path], eyes: bool) -> Iterator[str]:
    needed = {sample for split in splits for part in _parts(split).values() for sample in part}
    if copy.unlisted:
        yield f"{_some(copy.unlisted, 'protocol lists')}; the rule that gives the official lists stands in for them."
    if missing := [sample.name for sample in needed if sample.path not in present]:
        yield f"{_some(missing, f'of the {len(needed)} videos')}; they get no score."
    if eyes and (bare := [sample.name for sample in needed if sample.path in present and not sample.eye_file]):
        yield f"{_some(bare, 'eye files')}; the detector stands in for them."


def _some(names: Sequence[str], what: str) -> str:
    return f"The copy lacks {len(names)} {what} ({', '.join(sorted(names)[:5])}{', ...' if names[5:] else ''})"
