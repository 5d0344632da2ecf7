"""The demo page and the module, in headless Chromium with a clip as its camera."""

import json
import re
import shutil

import cv2
import pytest

from facepad import Frame
from facepad.codes import OVAL_WIDTH
from harness import manual
from platforms.browser import browse, in_page, need_browser
from platforms.material import LIVE, PRINT, flipped, handheld, picture

IDLE = {"wait": "#check:enabled"}


def tap(button):
    return [{"click": f"#{button}"}, IDLE, {"text": "#message"}]


@pytest.fixture(scope="module")
def clips(samples, tmp_path_factory):
    folder = tmp_path_factory.mktemp("clips")
    for name, path in ("live", LIVE), ("attack", PRINT):
        frames = [rgb[:704, :400].copy() for rgb in handheld(picture(samples / path, 728), 38)]
        pictures = b"".join(b"FRAME\n" + cv2.cvtColor(rgb, cv2.COLOR_RGB2YUV_I420).tobytes() for rgb in frames)
        (folder / f"{name}.y4m").write_bytes(b"YUV4MPEG2 W400 H704 F30:1 Ip A1:1 C420jpeg\n" + pictures)
    return folder


def test_a_live_clip_is_accepted_enrolled_and_verified(site, clips, tmp_path):
    steps = [*tap("check"), {"screenshot": tmp_path / "live.png"}, {"text": "#details"}, *tap("enrol"), *tap("verify")]
    camera = {"script": 'return document.querySelector("video").srcObject.active'}
    seen = browse(site, "demo.html", *steps, camera, *tap("forget"), clip=clips / "live.y4m")
    assert seen[:2] == ["Live", "live (looks_live)"]
    assert seen[2:] == ["Enrolled. Now try Verify", "Live, and it is you", False, "Your template is deleted"]


def test_an_attack_clip_is_refused_and_not_enrolled(site, clips, tmp_path):
    steps = [*tap("check"), {"screenshot": tmp_path / "attack.png"}, {"text": "#details"}, *tap("enrol")]
    seen = browse(site, "demo.html", *steps, {"wait": "#verify:disabled"}, clip=clips / "attack.y4m")
    assert seen == ["Not live", "attack (looks_like_attack)", "Not live"]


def test_a_challenge_prompts_and_a_still_face_fails_it(site, clips, tmp_path):
    prompted = {"wait": "#message:text-matches('Turn|Nod|Blink|Open')", "screenshot": tmp_path / "challenge.png"}
    steps = {"click": "#challenge"}, prompted, IDLE, {"text": "#details"}
    assert browse(site, "demo.html", *steps, clip=clips / "live.y4m") == ["undecided (challenge_failed)"]


def test_the_oval_is_a_share_of_the_frames_shorter_side(site, clips):
    measuring = """
        const video = document.querySelector("video"), shown = video.getBoundingClientRect();
        const zoom = Math.max(shown.width / video.videoWidth, shown.height / video.videoHeight);
        const oval = document.querySelector("#oval"), width = oval.getBBox().width * oval.getScreenCTM().a;
        return width / zoom / Math.min(video.videoWidth, video.videoHeight);"""
    _, share = browse(site, "demo.html", *tap("check"), {"script": measuring}, clip=clips / "attack.y4m")
    assert share == pytest.approx(OVAL_WIDTH, abs=0.005)


def test_the_manuals_script_verifies(site, clips):
    [script] = manual.blocks("web.md", "js")
    assert browse(site, "demo.html", IDLE, {"script": f"{script}return isLive"}, clip=clips / "live.y4m") == [True]


def test_the_table_of_guidance_is_the_models(site, pipeline):
    script = "return [GUIDANCE, (await pipeline.check(new ImageData(2, 2))).guidance]"
    assert in_page(site, script) == [[pipeline.manifest.guidance, pipeline.manifest.guidance["no_face"]]]


def test_a_cameras_own_planes_give_what_a_canvas_gives(site, clips):
    script = """
        const { Pipeline } = await import("./facepad.mjs"), { Grabber } = await import("./grabber.mjs");
        const video = document.querySelector("video"), pipeline = await Pipeline.load();
        video.srcObject = await navigator.mediaDevices.getUserMedia({ video: true });
        await video.play();
        video.pause();
        const canvas = new OffscreenCanvas(video.videoWidth, video.videoHeight);
        canvas.getContext("2d").drawImage(video, 0, 0);
        const sources = [video, canvas, await createImageBitmap(canvas)];
        const colors = await Promise.all(sources.map(async (source) => (await new Grabber().grab(source)()).layout[4]));
        return [colors, await Promise.all(sources.map((source) => pipeline.check(source)))];"""
    [(colors, results)] = browse(site, "demo.html", IDLE, {"script": script}, clip=clips / "live.y4m")
    assert [color > 0 for color in colors] == [True, False, False]
    for result in results:  # the browser's conversion to RGB rounds, and blends the chroma
        assert result["score"] == pytest.approx(results[1]["score"], abs=0.02)
        assert result["face"]["box"] == pytest.approx(results[1]["face"]["box"], abs=2)


def test_a_denied_camera_is_named_and_the_self_test_still_runs(site, clips, tmp_path):
    steps = *tap("check"), *tap("test"), {"text": "#details", "screenshot": tmp_path / "self-test.png"}
    denied, tested, report = browse(site, "demo.html", *steps, clip=clips / "live.y4m", allow_camera=False)
    assert "camera is not allowed" in denied and "gives the desktop's scores" in tested
    assert re.search(r"^verify( +\d+\.\d\d){3}$", report, re.MULTILINE)


def test_the_manuals_export_needs_no_outside_host(tmp_path):
    need_browser()
    manual.run(*manual.commands("web.md"), tmp_path)
    [message] = browse(tmp_path / "site", "demo.html", *tap("check"))
    assert "camera" in message  # there is none


REFUSALS = {
    "pipeline.check(new Frame([bytes(16), bytes(4), bytes(3)], [4, 4, 0, 0, 1, 4, 1, 2, 1, 0, 0, 0]))": "input: The V plane has 3",  # noqa: E501
    "pipeline.check({ data: new Float32Array(16), width: 2, height: 2 })": "input: Pixels must be bytes",
    "pipeline.check(document.createElement('video'))": "input: There is no picture yet",
    "pipeline.session({ template: {} })": "input: There is no option template",
    "pipeline.session({ templates: undefined })": "template: templates must list",
    "pipeline.session({ templates: [null] })": "template: templates must list",
    "pipeline.check(blank, { templates: [] })": "template: templates must list",
    "pipeline.session({ templates: [{ matcher: 'other', data: bytes(width) }] })": "template: A template is",
    "pipeline.session({ challenge: 9 })": "input: challenge must be 0 to 8",
    "pipeline.session({ challenge: 1, actions: ['wink'] })": "input: The actions must be",
    "pipeline.session({ strictness: NaN })": "input: strictness must be",
    "Promise.all([session.update(blank, 0), session.update(blank, 1)])": "input: A session takes one frame",
    "Pipeline.load('damaged')": "model: Cannot load the model: it is damaged",
    "Pipeline.load('newer/')": "model: Cannot load the model: it has format 4",
    "(await Pipeline.load('limited')).session({ strictness: 3 })": "input: strictness must be 0 to 2",
    "Pipeline.load('missing')": "input: Cannot read",
    "Promise.all([pipeline.check(blank), pipeline.close(), pipeline.check(blank)])": "closed: The pipeline has been",
}


def test_the_module_reads_a_picture_and_names_bad_input(site, pipeline, samples, tmp_path):
    shutil.copytree(site, tmp_path, dirs_exist_ok=True)
    rgb = picture(samples / LIVE)
    cv2.imwrite(tmp_path / "face.png", rgb[..., ::-1])
    manifest = json.loads((site / "manifest.json").read_text())
    folders = {
        "damaged": (flipped(pipeline.content), {}),
        "newer": (pipeline.content, {"format_version": 4}),
        "limited": (pipeline.content, {"limits": manifest["limits"] | {"strictness": 2}}),
    }
    for name, (model, changes) in folders.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "model.onnx").write_bytes(model)
        (tmp_path / name / "manifest.json").write_text(json.dumps(manifest | changes))

    reading = """
        const face = await createImageBitmap(await (await fetch("face.png")).blob());
        const seen = await pipeline.check(face), clear = new OffscreenCanvas(face.width, face.height);
        clear.getContext("2d");
        window.bytes = (count) => new Uint8Array(count);
        Object.assign(window, { blank: new ImageData(2, 2), session: pipeline.session() });
        window.width = pipeline.manifest.matcher.template_bytes;
        return [seen.score, (await pipeline.check(clear)).reason];"""
    tries = (
        f"try {{ await {call} }} catch (error) {{ return `${{error.kind}}: ${{error.message}}` }}" for call in REFUSALS
    )
    (score, after), *messages = in_page(tmp_path, reading, *tries)
    assert score == pytest.approx(pipeline.check(Frame.from_rgb(rgb)).score, abs=1e-3) and after == "no_face"
    for message, expected in zip(messages, REFUSALS.values(), strict=True):
        assert (message or "").startswith(expected)
