"""Packs that an earlier release wrote still give their report. Their frames and models are not needed for that."""

import json
from pathlib import Path

import pytest

from facepad.evaluation import evaluate_device


@pytest.mark.parametrize("kind", ["pad", "matching"])
def test_a_pack_of_format_1_gives_the_same_report(kind):
    pack = Path(__file__).with_name("pack-format-1") / kind
    figures = evaluate_device(pack, pack / "desktop.tsv").to_dict()
    del figures["device"], figures["facts"]["Device"]
    assert "same as the desktop" in figures["notes"].pop()
    assert_holds(figures, json.loads((pack / "report.json").read_text()))


def assert_holds(new, old):
    """Today's report may have more figures."""
    if isinstance(old, dict):
        for key in old:
            assert_holds(new[key], old[key])
    elif isinstance(old, list):
        for pair in zip(new, old, strict=True):
            assert_holds(*pair)
    else:
        assert new == old
