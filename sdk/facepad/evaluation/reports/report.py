"""What any evaluation gives, and the files that it is written to."""

import base64
import datetime
import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import facepad
from facepad.evaluation.reports.plots import Plot, to_svg
from facepad.evaluation.reports.terms import terms_in
from facepad.files import PathLike, write_atomically
from facepad.tables import write_table

REPORT_FORMAT = 1
Cell = str | int | float | None

_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "±": r"$\pm$", "–": "--"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}"}
_LATEX |= {character: f"\\{character}" for character in "&%$#_{}"} | dict.fromkeys("\r\n", " ")


@dataclass(frozen=True)
class Table:
    name: str
    """The stem of its CSV and LaTeX files."""
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    in_terminal: bool = True
    details: Sequence[str] = ()
    """Columns that a terminal has no room for."""
    is_list: bool = False
    """It may be long, so a terminal shows only its start."""

    def narrowed(self) -> "Table":
        return self._with_columns([index for index, name in enumerate(self.header) if name not in self.details])

    def without_empty_columns(self) -> "Table":
        columns = enumerate(zip(*finite(self.rows), strict=True))
        return self._with_columns([index for index, cells in columns if any(cell not in (None, "") for cell in cells)])

    def _with_columns(self, kept: Sequence[int]) -> "Table":
        return replace(self, header=[self.header[i] for i in kept], rows=[[row[i] for i in kept] for row in self.rows])

    def texts(self) -> list[list[str]]:
        return [["–" if finite(cell) is None else str(cell) for cell in row] for row in self.rows]

    def to_latex(self) -> str:
        """A table that needs the package booktabs."""
        header, *rows = (" & ".join(map(_latex, row)) + r" \\" for row in [self.header, *self.texts()])
        opening = [r"\begin{table}", rf"\caption{{{_latex(self.title)}}}"]
        opening += [rf"\begin{{tabular}}{{l{'r' * (len(self.header) - 1)}}}", r"\toprule", header, r"\midrule"]
        return "\n".join([*opening, *rows, r"\bottomrule", r"\end{tabular}", r"\end{table}", ""])


class Headline(NamedTuple):
    label: str
    value: str
    detail: str = ""


@dataclass
class Report:
    """The result of an evaluation.

    Attributes:
        title: What was run.
        facts: What was evaluated and how, such as the model's hash.
        notes: What a reader must know to use the figures.
        figures: The metrics by name. Rates are fractions.
        tables: The tables that are printed and written.
        plots: The charts of the HTML page.
        scores: Tables of scores, which are only written to CSV files.
        pictures: Captions and JPEG files. They show faces, so they are added only on request.
        unreadable: How many input files could not be read.
        headline: The few figures that the report opens with, each a label, a value and a detail.
        about_pictures: What the pictures show, and how many are left out.
        date: The day on which the report was made.
    """

    title: str
    facts: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    figures: dict[str, Any] = field(default_factory=dict)
    tables: list[Table] = field(default_factory=list)
    plots: list[Plot] = field(default_factory=list)
    scores: list[Table] = field(default_factory=list)
    pictures: list[tuple[str, bytes]] = field(default_factory=list)
    unreadable: int = 0
    headline: list[Headline] = field(default_factory=list)
    about_pictures: str = ""
    date: str = field(default_factory=lambda: datetime.date.today().isoformat())

    def to_dict(self) -> dict[str, Any]:
        """Return the content of report.json: the facts, notes and figures, with None for NaN."""
        about = {"format": REPORT_FORMAT, "title": self.title, "facts": self.facts, "notes": self.notes}
        return finite(about | {"date": self.date, "unreadable": self.unreadable} | self.figures)

    def to_html(self) -> str:
        """Return one page that needs no other file, and runs no script."""
        import jinja2

        tables = shown(self.tables)
        source = Path(__file__).with_name("report.html").read_text(encoding="utf-8")
        return jinja2.Template(source, autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined).render(
            report=self,
            tables=tables,
            terms=abbreviations(self, tables, self.plots),
            version=facepad.__version__,
            plots=[(plot.title, _data_url("svg+xml", to_svg(plot))) for plot in self.plots],
            pictures=[(caption, _data_url("jpeg", jpeg)) for caption, jpeg in self.pictures],
        )

    def write(self, folder: PathLike) -> None:
        """Write scores/*.csv, tables/*.csv, tables/*.tex, report.json and report.html, in that order.

        Args:
            folder: Where to write them. It is created if need be.
        """
        root = Path(folder)
        for table in self.scores:
            write_table(root / "scores" / f"{_file_name(table.name)}.csv", table.header, table.rows)
        for table in self.tables:
            stem = root / "tables" / _file_name(table.name)
            write_table(f"{stem}.csv", table.header, finite(table.rows))
            write_atomically(
                f"{stem}.tex",
                (table.without_empty_columns() if table.rows else table).to_latex().encode(errors="backslashreplace"),
            )
        write_atomically(root / "report.json", json.dumps(self.to_dict(), indent=2, allow_nan=False) + "\n")
        write_atomically(root / "report.html", self.to_html().encode(errors="backslashreplace"))


def shown(tables: Iterable[Table]) -> list[Table]:
    """For a reader. The CSV files keep every table and column."""
    return [table.without_empty_columns() for table in tables if table.rows]


def abbreviations(report: Report, tables: Sequence[Table], plots: Sequence[Plot] = ()) -> dict[str, str]:
    texts = [*report.notes, *(text for figure in report.headline for text in figure)]
    texts += [text for table in tables for text in (table.title, *table.header, str(table.rows[-1][0]))]
    return terms_in([*texts, *(text for plot in plots for text in (plot.title, plot.x_label, plot.y_label))])


def stage_in_words(stage: Mapping[str, Any]) -> str:
    """A stage's name and options, from its record in a manifest."""
    return stage["name"] + "".join(f" {name}={value}" for name, value in stage["options"].items())


def percent(rate: float) -> float:
    """A table's cell."""
    return round(100 * rate, 1)


def share(rate: float) -> str:
    """A headline's value. A rare error is not rounded to none."""
    return "–" if math.isnan(rate) else f"{100 * rate:.2g}%" if 0 < rate < 0.001 else f"{rate:.1%}"


def short(score: float) -> float:
    """A score or a threshold, to show. A confident network's crowd just under 1, so those keep more digits."""
    return float(f"{score:.{8 if 0.999 < score < 1 else 4}g}")


def finite(value: Any) -> Any:
    """With None for each NaN or infinity, which JSON does not have."""
    if isinstance(value, Mapping):
        return {key: finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _latex(text: str) -> str:
    return text.translate(str.maketrans(_LATEX))


def _file_name(name: str) -> str:
    return re.sub(r"[^\w-]", "_", name)[:80]


def _data_url(kind: str, content: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
