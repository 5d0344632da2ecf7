"""Tables III to VII, laid out as in the paper, with its colour-LBP figures beside ours."""

from facepad.evaluation.pad.figures import Figures
from facepad.evaluation.pad.rate_tables import MEAN, Column, fold_rows, rate, threshold
from facepad.evaluation.protocols.oulu_npu.rules import PHONES, Conditions, Rule, controls_of, folds_of
from facepad.evaluation.reports.report import Cell, Table

_TITLES = {
    "III": "protocol 1, unseen light and background",
    "IV": "protocol 2, unseen printer and display",
    "V": "protocol 3's control, one phone throughout",
    "VI": "protocol 3, unseen phone",
    "VII": "protocol 4, all three unseen",
}
# For each table's rows: the dev EER, and the overall APCER, BPCER and ACER.
_PUBLISHED = {
    "III": {"protocol-1-control": "2.9 2.9 2.4 2.7", "protocol-1": "4.7 5.8 21.3 13.5"},
    "IV": {"protocol-2-control": "4.9 10.3 4.0 7.2", "protocol-2": "4.3 21.5 7.0 14.2"},
    "V": {
        "protocol-3-control-1": "4.8 3.9 9.2 6.5",
        "protocol-3-control-2": "3.8 8.6 3.8 6.2",
        "protocol-3-control-3": "1.8 4.7 9.0 6.8",
        "protocol-3-control-4": "7.7 10.3 7.8 9.1",
        "protocol-3-control-5": "4.2 8.9 3.5 6.2",
        "protocol-3-control-6": "1.9 4.2 1.8 3.0",
        MEAN: "4.0±2.2 6.8±2.8 5.9±3.2 6.3±1.9",
    },
    "VI": {
        "protocol-3-1": "5.4 5.6 19.1 12.3",
        "protocol-3-2": "5.2 17.6 6.2 11.9",
        "protocol-3-3": "5.0 7.2 19.9 13.5",
        "protocol-3-4": "4.3 15.1 5.8 10.4",
        "protocol-3-5": "4.8 8.2 4.9 6.6",
        "protocol-3-6": "4.9 25.2 10.4 17.8",
        MEAN: "4.9±0.4 13.1±7.6 11.0±6.8 12.1±3.7",
    },
    "VII": {
        "protocol-4-1": "5.0 13.4 18.7 16.1",
        "protocol-4-2": "6.0 23.0 16.4 19.7",
        "protocol-4-3": "5.6 5.8 38.4 22.1",
        "protocol-4-4": "5.2 42.7 36.4 39.6",
        "protocol-4-5": "5.2 10.0 21.1 15.5",
        "protocol-4-6": "4.4 100.0 0.3 50.2",
        MEAN: "5.2±0.6 32.5±35.6 21.9±14.1 27.2±14.3",
    },
}
_COLUMNS: dict[str, Column] = {
    "Dev EER": rate("dev_eer"),
    **{
        f"{kind.title()} {name}": column
        for kind in ("replay", "print")
        for name, column in {
            "APCER": rate("apcer_by_type", kind),
            "BPCER": rate("bpcer"),
            "ACER": rate("acer_by_type", kind),
        }.items()
    },
    **{f"Overall {name.upper()}": rate(name) for name in ("apcer", "bpcer", "acer")},
    "Pooled ACER": rate("hter"),
    "Threshold": threshold("threshold"),
    "No score": lambda fold: fold["no_score"],
}
_PAPER_COLUMNS = [f"Paper's {name}" for name in ("dev EER", "APCER", "BPCER", "ACER")]
_DETAILS = [
    "Replay BPCER",
    "Replay ACER",
    "Print BPCER",
    "Print ACER",
    "Overall APCER",
    "Threshold",
    *_PAPER_COLUMNS[:3],
]


def paper_tables(protocol: int, summary: Figures, level: str) -> list[Table]:
    rules = {rule.name: rule for rule in (*folds_of(protocol), *controls_of(protocol))}
    main = fold_rows(summary, _COLUMNS)
    controls = fold_rows(summary["controls"], _COLUMNS) if "controls" in summary else []
    tables = (
        {"V": controls, "VI": main} if protocol == 3 else {{1: "III", 2: "IV", 4: "VII"}[protocol]: controls + main}
    )
    unit = "video" if level == "file" else level
    return [
        Table(
            f"table-{number}-per-{unit}",
            f"Table {number}: {_TITLES[number]}; per {unit} (%)",
            ["Train", "Test", *_COLUMNS, *_PAPER_COLUMNS],
            [[*_sides(rules.get(str(name))), *cells, *_published(number, str(name))] for name, *cells in rows],
            details=_DETAILS,
        )
        for number, rows in tables.items()
        if rows
    ]


def _published(table: str, row: str) -> list[Cell]:
    return [figure.replace("±", " ± ") for figure in _PUBLISHED[table][row].split()]


def _sides(rule: Rule | None) -> list[Cell]:
    return [_in_words(rule.seen, rule.protocol), _in_words(rule.unseen, rule.protocol)] if rule else [MEAN, ""]


def _in_words(conditions: Conditions, protocol: int) -> str:
    if protocol == 1:
        return "Session " + ",".join(map(str, conditions.sessions))
    if protocol == 2:
        return f"Printer, display {1 if 2 in conditions.files else 2}"
    return "Phone " + ",".join(str(phone) for phone in PHONES if phone in conditions.phones)
