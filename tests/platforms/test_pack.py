"""A pack that the Java runner has run gives the report of the Python run."""

import json
import shutil

import av
import pytest

from facepad import Frame
from facepad._runtime.inputs import frame_inputs, settings
from facepad.evaluation.pack import PackWriter, read_plan, read_results
from harness import manual
from platforms.hosts import desktop_jar, java_runner
from platforms.material import LIVE, LIVE_AGAIN, PRINT, STRANGER, handheld, picture


def figures(command, folder):
    return json.loads(manual.run(f"facepad evaluate {command} --json", folder).stdout)


def on_java(command, folder):
    """The desktop's figures, the runner's, and the pack's steps."""
    desktop_jar()
    desktop = figures(f"{command} --jobs 1 --pack pack", folder)
    java_runner("pack", folder / "pack", folder / "results.tsv")
    device = figures("device pack results.tsv", folder)

    gaps = device["device"]
    assert gaps["largest_score_difference"] < 1e-3 and not (gaps["largest_similarity_difference"] or 0) >= 1e-3
    counts = "changed_cells", "other_verdicts", "other_reasons", "scored_on_one_side_only", "compared_on_one_side_only"
    assert [gaps[name] for name in counts] == [0] * len(counts)
    assert gaps["latency_ms"]["device"]["median"] > 0
    _, header, *steps = (line.split("\t") for line in (folder / "pack/steps.tsv").read_text().splitlines())
    return desktop, device, dict(zip(header, zip(*steps, strict=True), strict=True))


def write_clip(path, frames):
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(path, "w") as container:
        stream = container.add_stream("mpeg4", 8, bit_rate=8_000_000)
        stream.codec_context.height, stream.codec_context.width, _ = frames[0].shape
        for rgb in [*frames, None]:
            container.mux(stream.encode(None if rgb is None else av.VideoFrame.from_ndarray(rgb.copy(), "rgb24")))


@pytest.fixture(scope="module")
def pad(pipeline, samples, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pad")
    for label, name, pattern in ("live", LIVE, "bona_fide/spec*"), ("spoof", PRINT, "print/*"):
        write_clip(folder / "captures" / label / "clip.mp4", handheld(picture(samples / name), 16))
        for path in samples.glob(pattern):
            shutil.copy(path, folder / "captures" / label)
    pipeline.save(folder / "small.onnx")
    return folder, *on_java("pad captures --model small.onnx --frames 3", folder)


def test_pictures_and_sessions(pad):
    _, desktop, device, steps = pad
    assert "1" in steps["continues"]
    for rate in "apcer", "bpcer", "acer":
        assert device[rate] == desktop[rate]


def test_oulu_npu_with_a_model_for_each_fold(tmp_path):
    manual.run("facepad evaluate simulate-oulu-npu oulu --users 1 --frames 1", tmp_path)
    *_, steps = on_java("oulu-npu oulu --protocol 1 --feature color-lbp --frames 1 --faces eyes", tmp_path)
    assert set(steps["given_points"]) != {"-"}


def test_matching(pipeline, samples, tmp_path):
    others = STRANGER, STRANGER.replace("background", "flash")
    for person, (enrolled, probe) in {"one": (LIVE, LIVE_AGAIN), "two": others}.items():
        for role, name in ("gallery", enrolled), ("probes", probe):
            (tmp_path / role / person).mkdir(parents=True)
            shutil.copy(samples / name, tmp_path / role / person)
    pipeline.save(tmp_path / "small.onnx")
    *_, steps = on_java("matching gallery probes --model small.onnx", tmp_path)
    assert set(steps["templates"]) != {"-"}


def test_templates_that_the_device_enrols_join_the_desktops(pipeline, samples, tmp_path):
    live, stranger = (Frame.from_rgb(picture(samples / name)) for name in (LIVE, STRANGER))
    writer = PackWriter(tmp_path)
    writer.use(pipeline)
    writer.add_templates("people", [pipeline.check(live, enroll=True).template])
    for frame in stranger, Frame.from_rgb(picture(samples / LIVE)[:8, :8]):
        writer.run(frame_inputs(frame) | {"settings": settings(enroll=1)}, enroll_into="people")
    writer.run(frame_inputs(stranger), templates="people")
    writer.finish("none", None)

    java_runner("pack", tmp_path, tmp_path / "results.tsv")
    about = read_plan(tmp_path)
    steps = read_results(tmp_path / "results.tsv", about["identity"], about["steps"]).steps
    assert [step.template_bytes for step in steps] == [pipeline.manifest.template_bytes, 0, 0]
    assert len(steps[2].similarities) == 3 and steps[2].matched
    assert steps[2].similarities == pytest.approx(writer.results[2].similarities, abs=1e-3, nan_ok=True)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text.replace("facepad-pack\t1", "facepad-pack\t2"), "newer format"),
        (lambda text: "".join(text.splitlines(keepends=True)[:3]), "damaged"),
        (lambda text: text.replace("frames/", "frames/gone-"), "gone-"),
        (lambda text: text.replace("frames/", "../pack/frames/"), "outside"),
    ],
)
def test_a_faulty_pack_is_named_and_leaves_no_results(pad, tmp_path, change, message):
    steps = shutil.copytree(pad[0] / "pack", tmp_path / "pack") / "steps.tsv"
    steps.write_text(change(steps.read_text()))
    assert message in java_runner("pack", tmp_path / "pack", tmp_path / "results.tsv", status=1)
    assert [path.name for path in tmp_path.iterdir()] == ["pack"]
