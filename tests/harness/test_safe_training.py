"""`train` and `calibrate` against the model that they start from, on flat pictures whose scores are known."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import facepad
from facepad._data.clips import Clip
from facepad._data.samples import Sample
from facepad._training.comparison import Comparison, Rates, RefusedModelError, compare
from facepad._training.thresholds import set_thresholds, tightened
from facepad.evaluation import Method, Runner, calibrate, evaluate_pad
from facepad.plugin import Classifier, Feature, Region, Registry, Thresholds
from harness import manual
from harness.test_training import Middle

START = Thresholds(0.7, 0.3, "By hand.")


class Green(Feature):
    def crop(self, frame, face):
        return frame.crop(Region.around(face.box, 1), 2).mean((0, 2, 3)) / 200

    def describe(self, crop):
        return crop[1:2] - 0.5


class Red(Green):
    """Its own score is the red value over 200."""

    thresholds = START

    def describe(self, crop):
        return crop[:1]

    def own_score(self, vector):
        return vector[0]


class Backwards(Classifier):
    def fit(self, vectors, is_live):
        pass

    def score(self, vector):
        return 1 - vector[0]


@pytest.fixture(scope="module")
def stages():
    registry = Registry()
    for stage in (Middle, Red, Green, Backwards):
        registry.add(stage.__name__.lower(), stage)
    return {"detector": "middle", "matcher": "none", "registry": registry}


@pytest.fixture(scope="module")
def start(stages):
    return facepad.build(features=["red"], **stages)


def flat(path, score, green=100):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (240, 240), (round(score * 200), green, 0)).save(path)
    return path


def captures_of(folder, live, attacks, greens=(100, 100)):
    """A subject for each score."""
    for kind, scores, green in zip(("live", "print"), (live, attacks), greens, strict=True):
        for number, score in enumerate(scores):
            flat(folder / kind / f"person{number}" / "1.png", score, green)
    return folder


def test_little_data_changes_little(stages, tmp_path):
    model = facepad.train(captures_of(tmp_path / "data", [0.8, 0.9], [0.1, 0.2]), features=["red"], **stages)
    assert [stage["name"] for stage in model.manifest.stages] == ["middle", "red", "adapter"]
    assert (model.manifest.thresholds["live"], model.manifest.thresholds["attack"]) == START[:2]
    for score in (0.05, 0.4, 0.5, 0.6, 0.95):
        assert model.check(flat(tmp_path / "other.png", score)).score == pytest.approx(score, abs=0.08)


def test_much_data_teaches_what_the_starting_score_misses(stages, tmp_path):
    """The scored feature comes second, so its part of the vector must be found."""
    data = captures_of(tmp_path, [0.8] * 20, [0.8] * 20, greens=(200, 0))
    comparison = facepad.train(data, features=["green", "red"], **stages).manifest.training["comparison"]
    assert comparison == {
        "before": {"eer": 0.5, "live_accepted": 1, "live_called_attack": 0, "attacks_accepted": 1},
        "after": {"eer": 0, "live_accepted": 1, "live_called_attack": 0, "attacks_accepted": 0},
        "held_out": "subjects",
    }


def test_an_evaluation_fits_the_same_adapter(stages, tmp_path):
    method = Method(detector="middle", features=["green", "red"], registry=stages["registry"])
    report = evaluate_pad(captures_of(tmp_path, [0.8] * 6, [0.8] * 6, greens=(200, 0)), method, folds=2)
    assert report.facts["Stages"] == "middle, green, red, adapter" and report.figures["eer"] == 0


def test_a_worse_model_is_refused_unless_forced(stages, tmp_path):
    data, notes = captures_of(tmp_path, [0.8, 0.9], [0.1, 0.2]), []
    options = {"features": ["red"], "classifier": "backwards", "runner": Runner(notify=notes.append)} | stages
    with pytest.raises(facepad.FacepadError, match=r"EER rises from 0.0% to 100.0%.*--force"):
        facepad.train(data, **options)
    assert facepad.train(data, force=True, **options).manifest.training["comparison"]["after"]["eer"] == 1
    assert "may be worse" in notes[-1]


def test_a_model_that_cannot_be_compared_is_refused(stages, tmp_path):
    with pytest.raises(RefusedModelError, match="too few files could be held out"):
        facepad.train(captures_of(tmp_path, [0.8], [0.2]), features=["red"], **stages)


def test_features_with_no_score_are_compared_with_the_built_in_model_and_kept(stages, captures):
    notes = []
    model = facepad.train(captures, features=["green"], frames=1, runner=Runner(notify=notes.append), **stages)
    comparison = model.manifest.training["comparison"]
    assert comparison["after"]["eer"] > comparison["before"]["eer"] and "EER rises" in notes[-1]


def test_two_files_loosen_no_threshold_unless_forced(start, tmp_path):
    captures_of(tmp_path / "data", [0.6], [0.4])
    start.save(tmp_path / "start.onnx")
    command = "facepad calibrate data --model start.onnx -o new.onnx"
    refused = manual.run(command, tmp_path, status=1)
    assert "falls from 0.7 to 0.5, which takes 299 files" in refused.stderr and "Starting model" in refused.stdout
    printed = json.loads(manual.run(f"{command} --json", tmp_path, status=1).stdout)
    assert (printed["path"], printed["comparison"]["held_out"], len(printed["refused"])) == (None, None, 1)
    assert not (tmp_path / "new.onnx").exists()
    manual.run(f"{command} --force", tmp_path)
    assert facepad.Pipeline.load(tmp_path / "new.onnx").manifest.thresholds["live"] == pytest.approx(0.5)


def test_enough_files_loosen_a_threshold(start, tmp_path):
    data = captures_of(tmp_path, [0.6] * 5, [0.4] * 14)  # 14 files show an APCER of 20%
    done = calibrate(data, start, apcer=0.2)
    assert done.model.manifest.thresholds["live"] == pytest.approx(0.5)
    assert done.comparison == Comparison(Rates(0, 0, 0, 0), Rates(0, 1, 0, 0), "subjects")
    with pytest.raises(RefusedModelError, match=r"attack rises from 0.3 to 0.5, which takes 14 live files, not 5"):
        calibrate(data, start, apcer=0.2, bpcer=0.2)


def test_few_files_may_tighten_a_threshold_that_lets_attacks_through(start, tmp_path):
    done = calibrate(captures_of(tmp_path, [0.75, 0.9, 0.9], [0.1, 0.1, 0.8]), start)
    assert done.model.manifest.thresholds["live"] == pytest.approx(0.85)


def clips_of(**scores):
    return [
        Clip(Sample(f"{kind}{n}", Path(f"{kind}{n}"), kind, str(n)), np.zeros(1), {"score": np.array([score])})
        for kind, values in scores.items()
        for n, score in enumerate(values)
    ]


def test_each_fold_is_judged_by_the_other_folds_thresholds():
    clips = clips_of(live=[0.9, 0.9, 0.9], replay=[0.1, 0.1, 0.6])
    comparison = compare(clips, START, clips, lambda rest: set_thresholds(rest, 0.01, None, "a test", START.attack))
    assert comparison.after.attacks_accepted == pytest.approx(1 / 3)  # without it, the threshold is 0.5
    assert comparison.regressions(0.01, None) == ["attacks accepted rise from 0.0% to 33.3%"]


def test_only_a_kind_with_enough_files_tightens_the_starting_thresholds():
    clips = clips_of(live=[0.2] * 14, replay=[0.8] * 14, print=[0.99] * 13)
    assert tightened(START, clips, 0.2, 0.2, "a test")[:2] == (0.8, 0.2)
    assert tightened(START, clips_of(live=[0.5] * 14, replay=[0.4] * 14), 0.2, 0.2, "a test")[:2] == START[:2]


@pytest.mark.parametrize(
    ("attacks_before", "after", "expected"),
    [
        (0.02, Rates(0.045, 0.895, 0.03, 0.03), []),
        (0.02, Rates(0.04, 0.45, 0, 0), ["live frames accepted fall from 90.0% to 45.0%"]),
        (0.2, Rates(0.04, 0.8, 0, 0.03), []),
        (0.2, Rates(0.04, 0.8, 0, 0.2), ["live frames accepted fall from 90.0% to 80.0%"]),
        (0.02, Rates(0.04, 0.9, 0.1, 0.02), ["live frames called attacks rise from 0.0% to 10.0%"]),
    ],
)
def test_a_trade_that_the_targets_ask_for_is_no_regression(attacks_before, after, expected):
    assert Comparison(Rates(0.04, 0.9, 0, attacks_before), after, "subjects").regressions(0.03, 0.03) == expected
