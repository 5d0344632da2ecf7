"""A report's charts."""

import io
import itertools
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_DET_TICKS = np.array([0.1, 1, 5, 20, 50, 80, 95])
_MAX_POINTS, _MAX_LABELS, _BINS = 2000, 10, 40
_MARKS = (("o", "-"), ("x", "--"), ("+", ":"))


@dataclass(frozen=True)
class Plot:
    title: str
    x_label: str
    y_label: str
    lines: Mapping[str, tuple[ArrayLike, ArrayLike]]
    """By label, x and y."""
    style: Literal["linear", "log_x", "det", "histogram"] = "linear"
    """A DET plot takes percentages. A histogram's x are the edges of its bins."""
    marks: Mapping[str, Sequence[tuple[float, float]]] = field(default_factory=dict)
    """By label, the points of a threshold. A histogram draws an upright line through each."""


def histogram(
    title: str, x_label: str, scores: Mapping[str, ArrayLike], thresholds: Mapping[str, Sequence[float]] | None = None
) -> Plot:
    """Of the finite scores under each label, with a line at each threshold."""
    kept = {label: np.asarray(values, np.float64) for label, values in scores.items()}
    kept = {label: values[np.isfinite(values)].clip(-1e30, 1e30) for label, values in kept.items()}
    kept = {label: values for label, values in kept.items() if values.size}
    every = np.concatenate(list(kept.values())) if kept else np.zeros(1)
    edges = np.linspace(every.min(), every.max() + 1e-6 * np.abs(every).max() + 1e-30, _BINS + 1)
    lines = {label: (edges, 100 * np.histogram(values, edges)[0] / len(values)) for label, values in kept.items()}
    marks = {label: [(value, 0.0) for value in values] for label, values in (thresholds or {}).items()}
    return Plot(title, x_label, "% of each", lines, "histogram", marks)


def to_svg(plot: Plot) -> bytes:
    import matplotlib

    content = io.BytesIO()
    # Labels come from users' files, so they are not read as formulas; the browser has the fonts for them.
    settings = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "facepad"}
    with matplotlib.rc_context(settings), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph")
        to_figure(plot).savefig(content, format="svg", metadata={"Date": None})
    return content.getvalue()


def to_figure(plot: Plot) -> "Figure":
    from matplotlib.figure import Figure

    figure = Figure(figsize=(4.4, 3.8))
    axes = figure.add_axes((0.16, 0.13, 0.8, 0.79), title=plot.title, xlabel=plot.x_label, ylabel=plot.y_label)
    handles = [_draw(axes, plot.style, np.asarray(x), np.asarray(y)) for x, y in plot.lines.values()]
    if plot.style == "log_x":
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:g}")
        axes.minorticks_off()
    elif plot.style == "det":
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_ticks(_probit(_DET_TICKS), [f"{tick:g}" for tick in _DET_TICKS])
        limits = _probit([0, 100]) + np.array([-0.1, 0.1])
        axes.set(xlim=limits, ylim=limits)
    axes.grid(alpha=0.3)
    labels = list(plot.lines) if len(handles) <= _MAX_LABELS else []  # more would repeat the colours
    del handles[len(labels) :]
    for (label, points), look in zip(plot.marks.items(), itertools.cycle(_MARKS)):
        if finite := [point for point in points if np.isfinite(point).all()]:
            handles.append(_mark(axes, plot.style, np.clip(finite, -1e30, 1e30), *look))
            labels.append(label)
    if handles:
        axes.legend(handles, ["".join(filter(str.isprintable, label))[:40] for label in labels], fontsize="small")
    return figure


def _mark(axes: "Axes", style: str, points: np.ndarray, marker: str, line: Any) -> "Artist":
    if style == "histogram":
        return axes.vlines(points[:, 0], 0, 1, "black", line, linewidth=1, transform=axes.get_xaxis_transform())
    x, y = (_probit(points) if style == "det" else points).T
    return axes.plot(x, y, marker, color="black", markerfacecolor="none")[0]


def _draw(axes: "Axes", style: str, x: np.ndarray, y: np.ndarray) -> "Artist":
    if style == "histogram":
        return axes.stairs(y, x, fill=True, alpha=0.5)
    if len(x) > _MAX_POINTS:  # densest at the ends, where the scales stretch
        near = np.geomspace(1, len(x) / 2, _MAX_POINTS // 2).astype(int)
        kept = np.unique([near - 1, len(x) - near])
        x, y = x[kept], y[kept]
    return axes.plot(*((_probit(x), _probit(y)) if style == "det" else (x, y)))[0]


def _probit(percentages: ArrayLike) -> np.ndarray:
    """0 and 100 lie just inside the edges of the chart, so that a curve or a mark which reaches them can be seen."""
    from scipy.special import ndtri

    return ndtri(np.clip(percentages, 0.04, 98) / 100)
