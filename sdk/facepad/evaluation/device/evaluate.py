"""The report on a device's results, with its latency and its differences from the desktop."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from facepad.errors import FacepadError, InputError
from facepad.evaluation.matching import pack as matching_pack
from facepad.evaluation.pack import StepResult, read_plan, read_results
from facepad.evaluation.pad import pack as pad_pack
from facepad.evaluation.pad.errors import ERRORS_TABLE
from facepad.evaluation.reports.report import Cell, Report, Table
from facepad.files import PathLike

# For each kind of pack, what makes the report from its plan and one machine's results.
REPORTERS: dict[str, Callable[[Any, Sequence[StepResult]], Report]] = {
    pad_pack.KIND: pad_pack.report_from,
    matching_pack.KIND: matching_pack.report_from,
}

_PERCENTILES = {"p10": 10, "median": 50, "p90": 90, "p99": 99}


def evaluate_device(pack: PathLike, results: PathLike) -> Report:
    """Report on a pack that a device has run.

    Args:
        pack: The pack's folder.
        results: The results.tsv that the device wrote.

    Returns:
        The evaluation's report from the device's scores, with its latency and its differences from the desktop.

    Raises:
        InputError: The pack is damaged, or the results are incomplete or belong to another pack.
    """
    about = read_plan(pack)
    theirs, ours = (
        read_results(path, about["identity"], about["steps"], about["reasons"])
        for path in (results, Path(pack, "desktop.tsv"))
    )
    try:
        report, desktop = (REPORTERS[about["kind"]](about["plan"], run.steps) for run in (theirs, ours))
    except FacepadError:
        raise
    except (ValueError, LookupError, TypeError) as error:
        raise InputError(f"The plan of the pack {pack} is damaged; write the pack again.") from error
    differences = _differences(theirs.steps, ours.steps)
    latency = {"device": _latency(theirs.steps), "desktop": _latency(ours.steps)}
    changed = _changed_cells(report.tables, desktop.tables)
    report.facts["Device"] = theirs.device
    report.figures["device"] = differences | {"changed_cells": len(changed), "latency_ms": latency}
    measures = [(name.replace("_", " ").capitalize(), _short(value)) for name, value in differences.items()]
    times: list[list[Cell]] = [[name, *map(_short, values.values())] for name, values in latency.items()]
    report.tables += [
        Table("differences", "Differences from the desktop", ["Measure", "Value"], measures),
        Table("latency", "Milliseconds a step", ["Machine", *_PERCENTILES], times),
    ]
    if changed:
        header = ["Table", "Row", "Column", "Device", "Desktop"]
        report.tables.append(Table("changed", "Cells that differ from the desktop's report", header, changed))
    else:
        report.notes.append("Every table above the differences is the same as the desktop's.")
    return report


def _differences(theirs: Sequence[StepResult], ours: Sequence[StepResult]) -> dict[str, float]:
    pairs = list(zip(theirs, ours, strict=True))
    scores = np.array([(a.score, b.score) for a, b in pairs]).reshape(-1, 2)
    compared = [(a.similarities, b.similarities) for a, b in pairs if len(a.similarities) == len(b.similarities) > 0]
    return {
        "steps": len(pairs),
        "largest_score_difference": _largest(*scores.T),
        "largest_similarity_difference": _largest([_largest(*pair) for pair in compared], 0),
        "scored_on_one_side_only": int(np.sum(np.isnan(scores).sum(1) == 1)),
        "compared_on_one_side_only": sum(len(a.similarities) != len(b.similarities) for a, b in pairs),
        "other_verdicts": sum(a.verdict != b.verdict for a, b in pairs),
        "other_reasons": sum(a.reason != b.reason for a, b in pairs),
    }


def _largest(first: Any, second: Any) -> float:
    return float(np.fmax.reduce(np.abs(np.subtract(first, second, dtype=np.float64)), initial=math.nan))


def _latency(steps: Sequence[StepResult]) -> dict[str, float]:
    values = np.percentile([step.latency_ms for step in steps] or [math.nan], list(_PERCENTILES.values()))
    return dict(zip(_PERCENTILES, values.tolist(), strict=True))


def _changed_cells(theirs: Sequence[Table], ours: Sequence[Table]) -> list[list[Cell]]:
    """Thresholds are scores, and so differ as scores do. So does the order of the errors."""

    def cells(tables: Sequence[Table]) -> dict[tuple[str, str, str], str]:
        return {
            (table.name, f"{number}. {row[0]}", column): cell
            for table in tables
            if table.name != ERRORS_TABLE
            for number, row in enumerate(table.texts(), 1)
            for column, cell in zip(table.header, row, strict=True)
            if not column.startswith("Threshold")
        }

    device, desktop = cells(theirs), cells(ours)
    return [
        [*key, device.get(key), desktop.get(key)] for key in device | desktop if device.get(key) != desktop.get(key)
    ]


def _short(value: float) -> float:
    return value if isinstance(value, int) else float(f"{value:.3g}")
