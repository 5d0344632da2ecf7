from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import facepad
from facepad._data.clips import Clip
from facepad._data.folds import subject_splits
from facepad._data.samples import Sample, read_samples
from facepad._training.thresholds import samples_needed, set_thresholds
from facepad.errors import FacepadError, InputError, PluginError
from facepad.evaluation import Method, Runner, evaluate_pad
from facepad.plugin import NumpyFeature, Registry
from facepad_plugins.softmax import Softmax
from harness.stages import Colours, Middle


class InNumpy(NumpyFeature):
    crop = Colours.crop

    def reference(self, crop):
        return crop


FITTED_ON = []


class Centred(Colours):
    def fit(self, crops, is_live):
        FITTED_ON.append(len(crops))
        self.mean = crops[is_live].mean(0)

    def describe(self, crop):
        return crop - self.mean


@dataclass
class Drifting(Softmax):
    def score(self, vector):
        return super().score(vector) * 0.9


@pytest.fixture(scope="module")
def stages():
    registry = Registry()
    for stage in (Middle, Colours, InNumpy, Centred, Drifting):
        registry.add(stage.__name__.lower(), stage)
    return {"detector": "middle", "registry": registry, "frames": 1}


def scores_of(report):
    return [row[1] for table in report.scores if table.name.endswith("test") for row in table.rows]


def test_numpy_and_learning_features_evaluate_as_the_plain_one(captures, stages, tmp_path):
    FITTED_ON.clear()
    plain, in_numpy, learnt = (
        scores_of(evaluate_pad(captures, Method(features=[name], **stages), folds=4, runner=Runner(tmp_path)))
        for name in ("colours", "innumpy", "centred")
    )
    assert len(plain) == 24
    assert in_numpy == plain
    assert learnt == pytest.approx(plain, abs=1e-3)  # the classifier centres its inputs anyway
    # Each fold fits on three subjects, and three times on two of those for its threshold.
    assert FITTED_ON == [18, 12, 12, 12] * 4


def test_a_learning_feature_trains_the_same_file_twice_and_bad_files_are_named(captures, stages, tmp_path):
    (tmp_path / "live").mkdir()
    (tmp_path / "live/cut.mp4").write_bytes(b"not a video")
    notes = []
    options = {"features": ["centred"], "matcher": "none", "runner": Runner(notify=notes.append)} | stages
    first, second = (facepad.train([captures, tmp_path], **options) for _ in range(2))
    assert first.content == second.content
    assert first.manifest.training["unreadable"] == 1 and any("cut.mp4" in note for note in notes)
    assert "subjects held out" in first.manifest.thresholds["method"]
    assert "ana" not in first.manifest.to_json().split('"')


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"features": ["innumpy"]}, PluginError, "'innumpy' cannot be built: it is written in NumPy"),
        ({"features": ["colours"], "classifier": "drifting"}, PluginError, "differs from its Python reference"),
        ({"apcer": 1}, InputError, "above 0 and below 1"),
    ],
)
def test_training_refuses(captures, stages, options, error, message):
    with pytest.raises(error, match=message):
        facepad.train(captures, matcher="none", **stages, **options)


def test_a_full_disk_keeps_the_finished_files(captures, stages, tmp_path, fill_disk):
    fill_disk(5)
    with pytest.raises(FacepadError, match="No space left on device"):
        facepad.train(captures, features=["colours"], matcher="none", runner=Runner(tmp_path), **stages)
    assert [sorted(np.load(path)) for path in tmp_path.glob("*/*")] == [["feature0", "frames", "lost"]] * 5


def test_one_class_is_refused(captures):
    with pytest.raises(InputError, match=r"no attacks in the data.*--simulate-attacks"):
        facepad.train(captures / "live")


def test_evaluation_refuses_what_would_mislead(captures, stages, small):
    samples, method = read_samples(captures), Method(features=["colours"], **stages)
    with pytest.raises(InputError, match="subject 'ana' is in both the training and the test set"):
        evaluate_pad(samples[::2], method, train=samples[1::2])
    with pytest.raises(InputError, match="cannot be split by subject"):
        evaluate_pad([samples[0], samples[8]], method)
    with pytest.raises(InputError, match="no column 'device'; it has data_set, folder, subject"):
        evaluate_pad(captures, method, by=["Device"])
    with pytest.raises(InputError, match="not trained again"):
        evaluate_pad(captures, Method(small), train=captures)
    with pytest.raises(FacepadError, match="Cannot reach the Dask scheduler"):
        evaluate_pad(captures, Method(small), runner=Runner(scheduler="nonsense://"))


@given(st.lists(st.tuples(st.integers(0, 9), st.booleans()), min_size=1), st.integers(2, 6), st.integers(0, 9))
def test_folds_keep_subjects_apart(people, count, seed):
    samples = [
        Sample(str(n), Path(str(n)), "live" if live else "print", str(who)) for n, (who, live) in enumerate(people)
    ]
    splits = subject_splits(samples, count, seed)
    assert sorted(sample.name for _, held in splits for sample in held) in ([], sorted(s.name for s in samples))
    for rest, held in splits:
        assert not {sample.subject for sample in rest} & {sample.subject for sample in held}
        assert {sample.is_live for sample in rest} == {True, False}


frames = st.lists(st.floats(0, 1, width=32), min_size=1, max_size=60).map(np.float32)


@given(frames, frames, frames, st.sampled_from([0.01, 0.1, 0.5]))
def test_thresholds_meet_their_targets(live, prints, replays, target):
    kinds = {"live": live, "print": prints, "replay": replays}
    clips = [Clip(Sample(kind, Path(kind), kind), np.arange(len(s)), {"score": s}) for kind, s in kinds.items()]
    thresholds = set_thresholds(clips, target, target, "a test")
    assert 0 <= thresholds.attack <= thresholds.live <= 1
    assert max(np.mean(prints > thresholds.live), np.mean(replays > thresholds.live)) <= target
    assert np.mean(live < thresholds.attack) <= target


def test_files_needed_follow_the_rule_of_three():
    assert [samples_needed(rate) for rate in (0.01, 0.03, 0.05)] == [299, 99, 59]
