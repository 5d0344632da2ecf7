import base64
import csv
import datetime
import json
import re
from xml.etree import ElementTree

import pytest

from facepad.errors import FacepadError
from facepad.evaluation import evaluate_scores
from facepad.tables import write_table

MARKUP, FORMULA, LATEX = "<script>alert(1)</script>", "=1+cmd|' /c calc'!a0", r"\input{x}$^&%"
HEADER = ["name", "score", "label", "attack_type", "subject", "../<b>"]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    dev, test = (tmp_path_factory.mktemp("scores") / name for name in ("dev.csv", "test.csv"))
    write_table(dev, HEADER, [["a", 0.9, "live"], ["b", 0.5, "live"], ["c", 0.1, "attack"]])
    rows = [
        [MARKUP, 0.8, "live", "", "ana", FORMULA],
        [FORMULA, "NaN", "live", "", "ana", FORMULA],
        ["c", 0.5, "live", "", "ben", MARKUP],
        ["d", 0.6, "attack", MARKUP, "ben", LATEX],
        ["e", float("-inf"), "attack", LATEX, "ana", LATEX],
    ]
    write_table(test, HEADER, rows)
    return evaluate_scores(dev, test, by=["../<b>"])


@pytest.fixture(scope="module")
def folder(report, tmp_path_factory):
    report.write(folder := tmp_path_factory.mktemp("report"))
    return folder


def test_figures(folder):
    figures = json.loads((folder / "report.json").read_text())
    expected = {"format": 1, "threshold": 0.5, "apcer": 1, "bpcer": 0.5, "acer": 0.75, "hter": 0.5, "no_score": 1}
    assert {name: figures[name] for name in expected} == expected
    assert figures["bpnrr"] == pytest.approx(1 / 3)
    assert figures["by"]["../<b>"][FORMULA]["bpcer"] == 0
    assert figures["by"]["../<b>"][FORMULA]["apcer"] is None
    assert "1 of 8 dev and test files have no score" in figures["notes"][0]


def test_the_score_files_give_the_report_again(report, folder):
    again = evaluate_scores(folder / "scores/dev.csv", folder / "scores/test.csv").to_dict()
    assert again["folds"] == report.to_dict()["folds"]


def test_every_error_is_named_the_worst_first(report, folder):
    expected = [("d", MARKUP, 0.6, True), ("c", "live", 0.5, False)]
    assert [(e["name"], e["kind"], e["score"], e["accepted"]) for e in report.figures["errors"]] == expected
    rows = list(csv.reader((folder / "tables/errors.csv").read_text().splitlines()))
    assert [row[:4] for row in rows[1:]] == [["d", MARKUP, "0.6", "accepted"], ["c", "live", "0.5", "rejected"]]


def test_the_page_leads_with_plain_figures_and_explains_itself(report, folder):
    page = (folder / "report.html").read_text()
    assert [figure.value for figure in report.headline] == ["100.0%", "50.0%", "75.0%", "0.5"]
    assert page.index("test.csv") < page.index("Live faces rejected") < page.index("<table>")
    assert abs(datetime.date.fromisoformat(report.date) - datetime.date.today()).days <= 1 and report.date in page
    used = set(re.findall(r"\b[A-Z]{3,}\b", re.sub(r'src="[^"]*"', "", page)))
    assert sorted(re.findall(r"<dt>([A-Z]+)</dt>", page)) == sorted(used) and "APCER" in used
    assert "EER, attacks pooled" in page and "BPCER at APCER 10%, worst type" in page
    assert "<th>Fold</th>" not in page and "verdict</th>" not in page


def test_markup_stays_text_and_the_page_needs_nothing_else(folder):
    page = (folder / "report.html").read_text()
    assert "<script" not in page and "<b>" not in page and "&lt;script&gt;" in page
    sources = re.findall(r'(?:src|href)="([^"]*)"', page)
    assert [source.partition(",")[0] for source in sources] == ["data:image/svg+xml;base64"] * 3
    chart = ElementTree.fromstring(base64.b64decode(sources[0].partition(",")[2]))
    assert {MARKUP, LATEX} <= set(chart.itertext())
    assert r"\textbackslash{}input\{x\}\$\textasciicircum{}\&\%" in (folder / "tables/by-____b_.tex").read_text()


def test_no_cell_is_a_formula(folder):
    cells = {
        cell for path in folder.rglob("*.csv") for row in csv.reader(path.read_text().splitlines()) for cell in row
    }
    assert f"'{FORMULA}" in cells
    assert not [cell for cell in cells if cell.startswith(("=", "+", "@"))]


@pytest.mark.parametrize("room", [0, 3, 8])
def test_a_full_disk_leaves_the_last_report_whole(report, folder, fill_disk, room):
    def files():
        return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    before = files()
    fill_disk(room)
    with pytest.raises(FacepadError, match="No space left on device"):
        report.write(folder)
    assert files() == before
