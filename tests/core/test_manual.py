"""The manual's examples run, and its tables and links are those of the code."""

import re

import pytest

import facepad.plugin
from core.pages import ROOT, blocks, run
from facepad import Reason
from facepad._graph.vision.quality import LIMITS, OPEN_EYES
from facepad_plugins.mobilefacenet import NETWORK

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", ["backend.md", "checking.md", "sessions.md", "plugin-api.md", "speed.md"])
def test_the_examples_run(page, users_folder):
    examples = [(language, code) for language, code in blocks(f"docs/{page}") if not code.startswith("make ")]
    assert examples
    for language, code in examples:
        if "weights fetch" not in code or NETWORK.path().exists():  # it rightly fails where a file cannot be had
            run(language, code, users_folder)


def test_a_bare_onnx_runtime_script_gives_the_same_score(pipeline, users_folder):
    pipeline.save(users_folder / "model.onnx")
    [(_, script)] = blocks("docs/model-file.md")
    verdict, reason, score = run("python", f"import sys; sys.modules['facepad'] = None\n{script}", users_folder).split()
    expected = pipeline.check(users_folder / "selfie.png")
    assert (verdict, reason, float(score)) == (
        expected.verdict,
        expected.reason,
        pytest.approx(expected.score, abs=1e-5),
    )


def test_every_reason_and_gate_is_documented():
    page = (ROOT / "docs/sessions.md").read_text(encoding="utf-8")
    assert all(f"`{reason}`" in page for reason in Reason)
    page, limits = (ROOT / "docs/quality.md").read_text(encoding="utf-8"), (LIMITS | OPEN_EYES).values()
    documented = re.findall(r"\| (from|up to) ([\d.]+) \|[^|]+\| `(\w+)` \|", page)
    gates = [("from", low, reason) if low else ("up to", high, reason) for low, high, reason in limits]
    assert [(side, float(limit), reason) for side, limit, reason in documented] == gates


def test_every_name_for_plugin_authors_is_documented():
    page = (ROOT / "docs/plugin-api.md").read_text(encoding="utf-8")
    assert [name for name in facepad.plugin.__all__ if not re.search(rf"\b{name}\b", page)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
