"""The commands around one model: check, camera, demo and bench."""

import json
import shutil

import numpy as np
import pytest
from PIL import Image

from facepad._frames.samples import portrait
from facepad._frames.videos import read_video
from facepad._graph.vision.preview import upright_rgb
from facepad.evaluation.protocols.oulu_npu.simulate import write_mjpeg
from footage import turning


def lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_a_batch_goes_on_past_bad_inputs_in_order(cli, pipeline, users_folder):
    (users_folder / "empty.jpg").touch()
    (users_folder / "nothing").mkdir()
    Image.new("RGB", (64, 64)).save(users_folder / "black.png")
    names = ["empty.jpg", "selfie.jpg", "missing.png", "nothing", "clip.mp4", "black.png"]
    empty, selfie, missing, nothing, clip, black = found = lines(
        cli("check", *names, "--json", cwd=users_folder, status=1)
    )
    assert [line["path"] for line in found] == names
    assert all(line.keys() == {"path", "error"} for line in (empty, missing, nothing))
    assert all(line.keys() == {"path", "verdict", "reason", "cause", "score", "face"} for line in (selfie, clip, black))
    assert selfie["score"] == pipeline.check(users_folder / "selfie.jpg").score
    assert clip["verdict"] == pipeline.check_video(users_folder / "clip.mp4").verdict == "live"
    assert (black["verdict"], black["reason"], black["score"], black["face"]) == ("undecided", "no_face", None, None)


def test_drawing_beside_the_inputs_overwrites_none_of_them(cli, users_folder):
    photos = users_folder / "photos"
    for name in ("one.checked.jpg", "deeper/one.jpg", "\x1b[31m.jpg"):
        (photos / name).parent.mkdir(exist_ok=True)
        shutil.copy(photos / "one.jpg", photos / name)
    before = {path: path.read_bytes() for path in photos.rglob("*.jpg")}
    assert "\x1b" not in cli("check", photos, "--draw", photos).stdout
    assert {path: path.read_bytes() for path in before} == before
    assert len(list(photos.rglob("*.jpg"))) == 2 * len(before)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["check"], 2, "Missing argument"),
        (["chekc"], 2, "No such command"),
        (["check", "a.jpg", "--model", __file__], 1, "not a facepad model file"),
        (["build", "--feature", "color-lbp", "-o", "x.onnx"], 1, "needs training"),
        (["camera", "clip.mp4", "--record", "clips"], 2, "go together"),
    ],
)
def test_a_mistake_gets_a_message_and_leaves_no_file(cli, tmp_path, arguments, status, message):
    assert message in cli(*arguments, status=status, cwd=tmp_path).stderr
    assert not any(tmp_path.iterdir())


def test_camera_guides_and_records_a_labelled_clip(cli, users_folder):
    done = cli(
        "camera",
        "clip.mp4",
        "--record",
        "clips",
        "--label",
        "live",
        "--subject",
        "ana",
        "--seconds",
        1,
        "--json",
        cwd=users_folder,
    )
    [result] = lines(done)
    assert result["verdict"] == "live" and "Hold still" in done.stderr and result["clip"].startswith("clips/live/ana/")
    frames, times = zip(*read_video(users_folder / result["clip"]), strict=True)
    assert times == pytest.approx(np.arange(16) * 66, abs=1)
    assert np.abs(upright_rgb(frames[0]) - np.float32(portrait())).mean() < 5


def test_a_clip_is_judged_by_the_frames_it_has_whatever_its_header_says(pipeline, tmp_path):
    write_mjpeg(path := tmp_path / "clip.avi", turning(portrait(), 45, step_ms=33))
    content = path.read_bytes()
    path.write_bytes(content[: len(content) // 8])
    assert pipeline.check_video(path).reason == "ended_early"
    understated = bytearray(content)
    for header, offset in ((b"avih", 24), (b"strh", 40)):
        understated[content.index(header) + offset] = 2
    path.write_bytes(understated)
    assert pipeline.check_video(path).verdict == "live"


def test_the_demo_tells_the_portrait_from_its_replay(cli, tmp_path):
    cli("demo", cwd=tmp_path)
    folder = tmp_path / "facepad-demo"
    assert Image.open(folder / "results.png").width > 2000
    for model in ([], ["--model", "color-lbp.onnx"]):
        live, replay = lines(cli("check", "portrait.jpg", "simulated-replay.jpg", "--json", *model, cwd=folder))
        assert live["score"] > replay["score"] and replay["verdict"] != "live"
        assert model or (live["verdict"], replay["verdict"]) == ("live", "attack")


def test_bench_accounts_for_every_stage(cli):
    [report] = lines(cli("bench", "--runs", 3, "--json"))
    assert report["latency_ms"].keys() == {"check", "session", "verify"} and report["peak_memory_mb"] > 10
    assert {"detector mediapipe-face", "feature padnet", "quality"} <= report["stage_shares"].keys()
    assert sum(report["stage_shares"].values()) == pytest.approx(1)


def test_a_name_that_the_output_cannot_encode_is_escaped(cli, users_folder):
    shutil.copy(users_folder / "selfie.jpg", users_folder / "사진.jpg")
    assert cli("check", "사진.jpg", cwd=users_folder, env={"PYTHONIOENCODING": "cp1252"}).stdout.startswith("\\uc0ac")
