"""The file itself: its form, its damage, and inputs that no host should give."""

import dataclasses
import functools
import json
from pathlib import Path

import numpy as np
import onnx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import facepad
from core.stages import scoring, scripted
from facepad._frames.samples import portrait
from facepad._graph.model_file import THRESHOLDS, serialize, with_thresholds
from facepad._graph.ops.compose import all_nodes
from facepad._runtime import inputs
from facepad.codes import Reason, Verdict
from facepad.plugin import Thresholds

LIVE = scoring(portrait(), 0.99)


def run(**changes):
    return scripted().engine.run(inputs.frame_inputs(LIVE) | changes)


def reason_of(outputs):
    return list(Reason)[outputs["reason"]]


def in_session(time, state, **asked):
    return run(settings=inputs.settings(session=1, **asked), timestamp_ms=np.array([float(time)]), state=state)


@functools.cache
def nearly_accepted():
    return in_session(300, in_session(0, np.zeros(0))["next_state"])["next_state"]


def test_the_built_in_model_is_plain_onnx(pipeline):
    model = onnx.load_from_string(pipeline.content)
    onnx.checker.check_model(model)
    assert (model.ir_version, [(opset.domain, opset.version) for opset in model.opset_import]) == (8, [("", 17)])
    assert {node.domain for node in all_nodes(model.graph)} == {""}
    assert all(file["licence"] for stage in pipeline.manifest.stages for file in stage["weights"])


def test_a_saved_file_gives_the_results_of_the_cached_model(pipeline, tmp_path):
    pipeline.save(tmp_path / "model.onnx")
    assert facepad.Pipeline.load(tmp_path / "model.onnx").check(LIVE) == pipeline.check(LIVE)


def test_building_again_gives_the_same_bytes():
    assert scripted.__wrapped__().content == scripted().content


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: content[: len(content) // 2],
        lambda content: content[:999_999] + bytes([content[999_999] ^ 1]) + content[1_000_000:],
    ],
)
def test_a_damaged_file_is_refused(damage):
    with pytest.raises(facepad.FacepadError, match=r"damaged.*copy it again"):
        facepad.Pipeline(damage(scripted().content))


def test_a_newer_file_asks_for_an_upgrade():
    newer = serialize(
        onnx.load_from_string(scripted().content), dataclasses.replace(scripted().manifest, format_version=4)
    )
    with pytest.raises(facepad.FacepadError, match=r"format 4.*upgrade facepad"):
        facepad.Pipeline(newer)


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.onnx").open("wb") as file:
        file.truncate(2**40)
    with pytest.raises(facepad.FacepadError, match="limit of 1 GiB"):
        facepad.Pipeline.load(tmp_path / "huge.onnx")


@pytest.mark.parametrize(
    "location", ["secret.bin", "./secret.bin", "{folder}/secret.bin", "../errors.py", "../../errors.py"]
)
def test_a_model_cannot_read_other_files(tmp_path, monkeypatch, location):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "secret.bin").write_bytes(bytes(12))
    model = onnx.load_from_string(scripted().content)
    stolen = onnx.numpy_helper.from_array(np.zeros(3, np.float32), "stolen")
    onnx.external_data_helper.set_external_data(stolen, location.format(folder=tmp_path), 0, 12)
    stolen.ClearField("raw_data")
    model.graph.initializer.append(stolen)
    model.graph.node.append(onnx.helper.make_node("Add", ["stolen", THRESHOLDS], ["leak"]))
    model.graph.output.append(onnx.helper.make_tensor_value_info("leak", onnx.TensorProto.FLOAT, [3]))
    with pytest.raises(facepad.FacepadError, match="cannot load"):
        facepad.Pipeline(serialize(model, scripted().manifest))


def test_a_score_at_a_threshold_is_undecided():
    score = scripted().check(LIVE).score
    level = facepad.Pipeline(with_thresholds(scripted().content, Thresholds(score, score, "For tests.")))
    assert level.check(LIVE).verdict == "undecided"


def test_given_points_stand_in_for_the_detector(pipeline):
    found = pipeline.check(LIVE)
    given_eyes = pipeline.check(LIVE, points=found.face.points[:2])
    assert given_eyes.score == pytest.approx(found.score, abs=0.05)
    blank = pipeline.check(facepad.Frame.from_rgb(portrait() * 0 + 128), points=found.face.points)
    assert blank.score is not None and blank.verdict == "undecided"


def test_a_result_cannot_be_mistaken_for_a_yes():
    with pytest.raises(TypeError):
        bool(scripted().check(LIVE))
    assert json.loads(json.dumps(scripted().check(LIVE).to_dict()))["verdict"] == "live"


@settings(max_examples=300)
@given(st.dictionaries(st.integers(0, 11), st.integers(-(2**31), 2**31 - 1) | st.integers(-2, 2000), min_size=1))
def test_any_layout_is_either_inside_the_planes_or_a_bad_frame(changes):
    layout = [changes.get(index, int(value)) for index, value in enumerate(LIVE.layout)]
    width, height, rotation, mirrored, color, *rest = layout
    steps, strides = [1, *[2 if color else 1] * 2], [rest[:2], rest[2:4], rest[2:4]]
    is_valid = (
        0 < min(width, height) <= max(width, height) <= 32768
        and rotation in (0, 90, 180, 270)
        and mirrored in (0, 1)
        and color in range(5)
        and min(rest[:4]) > 0 <= min(rest[4:])
        and all(
            offset + (height - 1) // step * row + (width - 1) // step * pixel < plane.size
            for plane, offset, step, (row, pixel) in zip(LIVE.planes, rest[4:], steps, strides, strict=True)
        )
    )
    layout = np.array(layout, np.int32)
    assert (reason_of(run(layout=layout)) != "bad_frame") == is_valid
    tracked = run(
        layout=layout, settings=inputs.settings(session=1), timestamp_ms=np.array([350.0]), state=nearly_accepted()
    )
    assert (reason_of(tracked) != "bad_frame") == is_valid


def test_empty_planes_are_a_bad_frame():
    assert reason_of(run(**dict.fromkeys(["plane0", "plane1", "plane2"], np.zeros(0, np.uint8)))) == "bad_frame"


@settings(max_examples=200)
@given(st.integers(0, 40) | st.integers(0, 2000), st.floats().filter(lambda change: not abs(change) < 1e-3))
def test_a_damaged_state_ends_the_session(place, change):
    assert reason_of(in_session(600, nearly_accepted())) == "looks_live"
    damaged = nearly_accepted().copy()
    damaged[place % len(damaged)] += change
    outputs = in_session(600, damaged)
    assert (reason_of(outputs), outputs["final"]) == ("bad_state", 1)
    assert reason_of(in_session(700, outputs["next_state"])) == "bad_state"


def test_a_cut_or_rounded_state_ends_the_session():
    whole = nearly_accepted()
    for state in (whole[:-1], whole[:-3], whole[:10], whole * 0, np.append(whole, 0), np.float32(whole)):
        assert reason_of(in_session(600, np.float64(state))) == "bad_state"


def test_a_state_that_has_ended_holds_nothing_of_the_face():
    assert np.count_nonzero(nearly_accepted()) > 1000
    for ending in (in_session(600, nearly_accepted()), in_session(60_000, nearly_accepted())):
        assert ending["final"] and np.count_nonzero(ending["next_state"]) < 9


def test_settings_cannot_change_midway():
    assert reason_of(in_session(600, nearly_accepted(), timeout_ms=5000)) == "bad_state"


@pytest.mark.parametrize(
    "asked",
    [
        {"challenge_count": 2, "challenge_seed": 5},
        {"session": 1, "challenge_count": 2},
        {"session": 1, "strictness": -1},
        {"session": np.nan},
    ],
)
def test_wrong_settings_do_not_fall_back_to_a_still(asked):
    assert reason_of(run(settings=inputs.settings(**asked))) == "bad_settings"


@pytest.mark.parametrize("points", [np.full((2, 2), np.nan), np.ones((3, 2)), np.ones((5, 2)), [[0, 0], [1e30, 1e30]]])
def test_wild_points_are_never_live(points):
    assert run(given_points=np.float32(points))["verdict"] != Verdict.LIVE.code


def test_templates_that_cannot_be_compared_are_no_match(pipeline):
    for model in (pipeline, scripted()):
        outputs = model.engine.run(inputs.frame_inputs(LIVE) | {"templates": np.zeros((1, 7), np.uint8)})
        assert reason_of(outputs) == "no_match"


def test_a_file_of_format_1_still_opens_and_gives_its_results():
    """Never remake the fixture: it stands for the files that users hold. Its stages are the plugin starters."""
    model, frame = (
        facepad.Pipeline.load(Path(__file__).with_name("model-format-1.onnx")),
        facepad.Frame.from_rgb(portrait()),
    )
    assert [stage["name"] for stage in model.manifest.stages] == ["skin", "detail", "softmax", "thumbnail"]
    result = model.check(frame, enroll=True)
    assert (result.verdict, result.score) == ("live", pytest.approx(0.94287, abs=1e-4))
    session = model.session(template=result.template)
    assert [session.update(frame, time).reason for time in (0, 200, 400, 600)] == ["hold_still"] * 3 + ["looks_live"]


@pytest.mark.parametrize("version", [1, 2])
def test_each_format_gives_the_best_frame_guidance_and_an_early_finish(version):
    model = facepad.Pipeline.load(Path(__file__).with_name(f"model-format-{version}.onnx"))
    frame, empty = facepad.Frame.from_rgb(portrait()), facepad.Frame.from_rgb(portrait() * 0)
    assert model.manifest.format_version == version
    session = model.session(enroll=True)
    results = [session.update(frame, time) for time in (0, 0, *range(100, 2000, 100))]
    assert (results[0].guidance, results[1].reason, results[-1].verdict) == ("Hold still", "bad_timestamp", "live")
    assert results[-1].template == model.check(frame, enroll=True).template
    for last, reason in ((frame, "ended_early"), (empty, "no_face")):
        session = model.session()
        session.update(last, 0)
        assert session.finish().reason == reason
    with pytest.raises(facepad.FacepadError, match="0 to 100"):
        model.session(strictness=101)


def test_a_file_of_format_3_still_opens_and_gives_its_results():
    """Never remake the fixture. Its stages are the starters' detector and matcher, and `CornerScore`."""
    model = facepad.Pipeline.load(Path(__file__).with_name("model-format-3.onnx"))
    result = model.check(LIVE, enroll=True)
    assert (model.manifest.format_version, result.verdict, result.score) == (3, "live", pytest.approx(0.992))
    session = model.session(template=result.template)
    assert [session.update(LIVE, time).time_left_ms for time in range(0, 3000, 200)][-1] == 7200
    assert (session.finish().reason, session.result.cause) == ("ended_early", "turn_head")
