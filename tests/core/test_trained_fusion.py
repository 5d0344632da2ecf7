"""A model that is trained from a fused recipe keeps its thresholds, its second look and its other stages."""

import numpy as np
import pytest
from PIL import Image

import facepad
from core.stages import registry_with, scoring
from core.test_sessions import play
from facepad._frames.samples import portrait
from facepad.plugin import Choice, Recipe, Thresholds
from facepad.starters.gate import MyPlugin as EvenLight
from facepad.starters.step import MyPlugin as Movement
from footage import turning

FUSED = Recipe(Choice("mediapipe-face"), (Choice("corner"), Choice("costly")), thresholds=Thresholds(0.75, 0.25, "."))


def train(folder, bar=0, **options):
    """On three subjects whose two scores are 0.9 when live, and 0.1 in a print."""
    for kind, score in {"live": 0.9, "print": 0.1}.items():
        rgb = portrait().copy()
        rgb[:8] = round(score * 250)
        for subject in "abc":
            (folder / kind / subject).mkdir(parents=True)
            Image.fromarray(np.pad(rgb, ((0, 0), (bar, bar), (0, 0)))).save(folder / kind / subject / "1.png")
    return facepad.train(folder, recipe=FUSED, registry=registry_with(gate=EvenLight, step=Movement), **options)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    return train(tmp_path_factory.mktemp("captures"))


def test_it_starts_from_the_fused_score_and_the_recipes_thresholds(trained):
    assert (trained.manifest.thresholds["live"], trained.manifest.thresholds["attack"]) == FUSED.thresholds[:2]
    assert trained.check(scoring(portrait(), 0.9, 0.1)).score == pytest.approx(0.5, abs=0.1)


def test_live_still_needs_the_second_look_and_only_the_deciding_frame_gets_it(trained):
    def results(second):
        return play((scoring(rgb, 0.9, second) for rgb in turning(portrait(), step_ms=50)), 50, trained)

    *earlier, last = results(0.8)
    assert [result.score for result in earlier] == pytest.approx([0.9] * len(earlier), abs=1e-4)
    assert last.verdict == "live" and last.score != pytest.approx(0.9, abs=1e-3)
    assert results(0.004)[-1].verdict == "attack"


@pytest.mark.parametrize("scores", [(np.nan, 0.9), (0.9, np.nan), (0.9, 1.012)])
def test_an_invalid_score_stays_invalid(trained, scores):
    assert trained.check(scoring(portrait(), *scores)).reason == "invalid_score"


def test_training_reads_between_the_bars_and_adds_gates_and_steps(tmp_path):
    model = train(tmp_path, bar=64, gates=["gate"], steps=["step"])
    assert model.manifest.training["comparison"]["before"]["eer"] == 0  # the bars' own pixels score alike
    assert {"gate", "step"} < {stage["kind"] for stage in model.manifest.stages}
