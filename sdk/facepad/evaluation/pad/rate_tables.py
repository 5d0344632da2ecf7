"""Tables with a row for each fold, and one for their mean."""

import math
from collections.abc import Callable, Mapping

from facepad.evaluation.pad.figures import Figures
from facepad.evaluation.reports.report import Cell, percent, short

Column = Callable[[Figures], Cell]
MEAN = "mean ± std"


def rate(name: str, key: str | None = None) -> Column:
    """A percentage, with its standard deviation where it has one. `key` picks from a dictionary of rates."""

    def cell(figures: Figures) -> Cell:
        mean, deviation = (
            figures.get(part, math.nan) if key is None else figures.get(part, {}).get(key, math.nan)
            for part in (name, f"{name}_std")
        )
        return percent(mean) if math.isnan(deviation) else f"{percent(mean)} ± {percent(deviation)}"

    return cell


def threshold(name: str) -> Column:
    return lambda figures: short(figures.get(name, math.nan))


def fold_rows(summary: Figures, columns: Mapping[str, Column]) -> list[list[Cell]]:
    rows = summary["folds"] + [summary | {"name": MEAN}] * (len(summary["folds"]) > 1)
    return [[row["name"], *(column(row) for column in columns.values())] for row in rows]
