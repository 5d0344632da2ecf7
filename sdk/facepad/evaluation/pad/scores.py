"""Evaluates scores that any system gave."""

import functools
import os
from collections.abc import Sequence
from pathlib import Path

from facepad._data.samples import require_both_classes, require_columns
from facepad.errors import InputError
from facepad.evaluation.pad.report import pad_report
from facepad.evaluation.pad.score_files import read_scores
from facepad.evaluation.pad.score_folders import FoldFiles, ScoreFolder, read_score_folder
from facepad.evaluation.pad.splits import SINGLE_FOLD
from facepad.evaluation.pad.study import Experiment, Fold, PadStudy, Trial
from facepad.evaluation.protocols.oulu_npu.rules import PROTOCOLS, SUBSETS, Video, controls_of, folds_of
from facepad.evaluation.reports.report import Report
from facepad.files import PathLike

Paths = PathLike | Sequence[PathLike]


def evaluate_scores(
    dev: Paths, test: Paths | None = None, *, oulu_protocol: int | None = None, by: Sequence[str] = (), seed: int = 0
) -> Report:
    """Measure any system from its files of `name,score` lines.

    Args:
        dev: The scores that set the threshold: a file, or one for each fold. Higher means more likely live. With no
            `test`, it is a report's `scores` folder.
        test: The scores to measure: a file, or one for each fold, in the same order.
        oulu_protocol: An OULU-NPU protocol number. Each of its folds then takes its own videos from the files.
        by: Columns to break the results down by.
        seed: Seeds the bootstrap.

    Returns:
        The report.

    Raises:
        InputError: A line cannot be read, a file has only one class, or the files do not pair up.
    """
    devs, tests = _paths(dev), _paths(test or [])
    is_folder = len(devs) == 1 and not tests
    given = read_score_folder(devs[0]) if is_folder else ScoreFolder(_paired(devs, tests))
    read = functools.cache(read_scores)
    folds = [Fold(f.name, read(f.dev) if f.dev else [], read(f.test), f.threshold) for f in given.folds]
    for files in given.folds:
        # A report's own test set may have one class, as a data set that was left out can.
        for path in filter(None, [files.dev, None if given.title else files.test]):
            require_both_classes(read(path), str(path))

    experiments = [each for each in _protocols_among(folds) if oulu_protocol in (None, each.protocol)]
    title = given.title or "Attack detection scores"
    if oulu_protocol is not None and not experiments:
        experiments = [Experiment(_protocol_folds(oulu_protocol, given.folds, folds), oulu_protocol)]
        title = f"OULU-NPU, protocol {oulu_protocol}, from score files"
    experiments = experiments or [Experiment(folds, is_cross=given.is_cross)]
    facts = {"Data": ", ".join(map(str, tests or devs))}
    facts |= {} if is_folder else {"Dev scores": ", ".join(map(str, devs)), "Test scores": facts["Data"]}
    facts["Threshold"] = "the dev set's equal-error point" if folds[0].dev else "the model's own, for live"
    measured = [fold for experiment in experiments for fold in experiment.folds]
    shared = (({t.subject for t in fold.dev} & {t.subject for t in fold.test}) - {""} for fold in measured)
    notes = [
        f"The subject {min(subjects)!r} is in both files, so the error rates are too hopeful."
        for subjects in filter(None, shared)
    ]
    columns = require_columns([trial for fold in folds for trial in fold.test], by)
    return pad_report(PadStudy(title, facts, notes[:1], experiments, columns, seed))


def _paths(given: Paths) -> list[Path]:
    return [Path(given)] if isinstance(given, str | os.PathLike) else list(map(Path, given))


def _paired(devs: Sequence[Path], tests: Sequence[Path]) -> list[FoldFiles]:
    if not tests or len(devs) not in (1, len(tests)):
        raise InputError(f"There are {len(devs)} dev and {len(tests)} test files; give a dev file for each, or one.")
    if len(tests) == 1:
        return [FoldFiles(SINGLE_FOLD, devs[0], tests[0])]
    return [FoldFiles(f"fold-{index + 1}", devs[index % len(devs)], test) for index, test in enumerate(tests)]


def _protocols_among(folds: Sequence[Fold]) -> list[Experiment]:
    """None, unless the folds are named as `evaluate_oulu_npu` names them and make up whole protocols."""
    named, experiments = {fold.name: fold for fold in folds}, []
    for protocol in PROTOCOLS:
        if all(rule.name in named for rule in folds_of(protocol)):
            main, controls = (
                [named.pop(rule.name) for rule in rules if rule.name in named]
                for rules in (folds_of(protocol), controls_of(protocol))
            )
            experiments.append(Experiment(main, protocol, controls))
    return [] if named else experiments


def _protocol_folds(protocol: int, files: Sequence[FoldFiles], folds: Sequence[Fold]) -> list[Fold]:
    """From one pair of files, or from a pair for each fold. Those are put in the order of their test phones."""
    rules = folds_of(protocol)
    if len(folds) not in (1, len(rules)):
        raise InputError(
            f"Protocol {protocol} takes one pair of files, or one for each fold ({len(rules)}), not {len(folds)}."
        )
    pairs = sorted(
        zip(files, folds, strict=True), key=lambda pair: min(t.columns.get("phone", "") for t in pair[1].test)
    )
    return [
        Fold(
            rule.name,
            _listed(fold.dev, rule.videos("dev"), paths.dev or paths.test, "dev"),
            _listed(fold.test, rule.videos("test"), paths.test, "test"),
        )
        for rule, (paths, fold) in zip(rules, pairs * len(rules), strict=False)
    ]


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
