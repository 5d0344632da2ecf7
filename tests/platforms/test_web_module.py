"""The module in a page of one's own, in Chromium, against Python, docs/web.md and docs/model-file.md."""

import json
import shutil
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import cv2
import pytest

from facepad import Frame
from harness import manual
from platforms.browser import chromium, serving
from platforms.material import LIVE, STRANGER, flipped, picture
from verifier import serving as facepad_serve
from verifier.attempts import frames_of

TICKET = "fp1:0123456789abcdef:1,0,0,0,2,0,7,1000,0,1"
HELPERS = """
    window.read = async (name) => createImageBitmap(await (await fetch(name)).blob());
    window.bytes = (count) => new Uint8Array(count);
    window.face = await read("face.png");
    window.blank = new ImageData(2, 2);
    window.width = pipeline.manifest.matcher.template_bytes;"""


@pytest.fixture(scope="module")
def folder(site, pipeline, shared, samples, owner, tmp_path_factory):
    folder = shutil.copytree(site, tmp_path_factory.mktemp("module"), dirs_exist_ok=True)
    (folder / "app.html").write_text("<!doctype html><h1></h1><video id=video></video>")
    card = picture(shared / "data/faults/id_card.jpg", 2000)
    stills = {"face": picture(samples / LIVE), "stranger": picture(samples / STRANGER), "card": card}
    stills |= {"sideways": cv2.rotate(card, cv2.ROTATE_90_CLOCKWISE)} | dict(enumerate(owner))
    for name, rgb in stills.items():
        cv2.imwrite(folder / f"{name}.png", rgb[..., ::-1])
    pictures = b"".join(b"FRAME\n" + cv2.cvtColor(rgb, cv2.COLOR_RGB2YUV_I420).tobytes() for rgb in owner)
    height, width, _ = owner[0].shape
    (folder / "clip.y4m").write_bytes(f"YUV4MPEG2 W{width} H{height} F15:1 Ip A1:1 C420jpeg\n".encode() + pictures)

    manifest = json.loads((site / "manifest.json").read_text())
    models = {
        "damaged": (flipped(pipeline.content), {}),
        "newer": (pipeline.content, {"format_version": 4}),
        "limited": (pipeline.content, {"limits": manifest["limits"] | {"strictness": 2}}),
    }
    for name, (model, changes) in models.items():
        (folder / name).mkdir()
        (folder / name / "model.onnx").write_bytes(model)
        (folder / name / "manifest.json").write_text(json.dumps(manifest | changes))
    return folder


@pytest.fixture(scope="module")
def backend():
    """An app's own server, as docs/web.md expects it. A test gives it a `facepad` to call."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            if self.path == "/api/ticket":
                server.ticket = answer = server.facepad.post("/issue", challenge=0)["ticket"]
            else:
                server.evidence = self.rfile.read(int(self.headers["Content-Length"]))
                time.sleep(frames_of(server.evidence)[-1][0] / 1000)  # the film may run faster than a real camera
                answer = json.dumps(server.facepad.post("/verify", evidence=server.evidence, ticket=server.ticket))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(answer.encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def page(folder, backend):
    """The page's own thread has no WebAssembly, so the model cannot be running there."""
    camera = "--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"
    with (
        serving(folder, f"location /api/ {{ proxy_pass http://127.0.0.1:{backend.server_port}; }}") as address,
        chromium(*camera, f"--use-file-for-fake-video-capture={folder / 'clip.y4m'}") as page,
    ):
        page.open(address + "app.html")
        page.run("delete window.WebAssembly; window.openRealCamera = MediaDevices.prototype.getUserMedia")
        page.load_module()
        page.run(HELPERS)
        yield page


def as_module(script, *names):
    """A script that runs this one as a module of the page, and gives its variables of these names."""
    source = f"{script}\nreport([{', '.join(names)}])"
    return f"""return new Promise((report, fail) => {{
        Object.assign(window, {{ report, onerror: (message) => fail(new Error(message)) }});
        const module = Object.assign(document.createElement("script"), {{ type: "module", onerror: fail }});
        document.head.append(Object.assign(module, {{ text: {json.dumps(source)} }}));
    }})"""


def test_the_manuals_script_verifies(page, owner):
    page.film(owner)
    assert page.run(as_module(manual.blocks("web.md", "js")[0], "isLive")) == [True]


def test_the_manuals_script_is_believed_by_facepad_serve_once(page, backend, owner, tmp_path):
    [script] = (block for block in manual.blocks("web.md", "js") if "evidence" in block)
    with facepad_serve.serving(tmp_path, "--recipe", "small") as backend.facepad:
        page.film(owner)
        result, answer = page.run(as_module(script, "session.result", "await answer.json()"))
        assert result["verdict"] == answer["verdict"] == "live" and len(backend.evidence) < 2e6
        status, _ = backend.facepad.request("POST", "/verify", {"evidence": backend.evidence})
        assert status == 422
        page.film(owner[:1], 400)
        result, answer = page.run(as_module(script, "session.result", "await answer.json()"))
        assert result["verdict"] == answer["verdict"] == "undecided"


def test_a_page_on_another_site_can_use_the_mjs_names(page, folder, owner):
    script = """
        const { Pipeline } = await import(other + "facepad.mjs");
        const { GUIDANCE, runCamera } = await import(other + "camera.mjs");
        const pipeline = await Pipeline.load(other), shown = [];
        const { isLive } = await runCamera(pipeline.session(), video, ({ reason }) => shown.push(GUIDANCE[reason]));
        await pipeline.close();
        return [isLive, shown[0]];"""
    page.film(owner)
    with serving(folder, "types { text/javascript js mjs; } add_header Access-Control-Allow-Origin *;") as other:
        assert page.run(script, other=other) == [True, "Hold still"]


def test_a_signal_ends_the_camera_and_the_session(page, owner):
    script = """
        const stop = new AbortController(), session = pipeline.session();
        const running = runCamera(session, video, { signal: stop.signal, onProgress: () => stop.abort("enough") });
        const thrown = [await running.catch((reason) => reason)];
        thrown.push(await runCamera(pipeline.session(), video, { signal: stop.signal }).catch((reason) => reason));
        const { final, isLive } = session.result;
        return [thrown, final, isLive, video.srcObject, camera.streams.map(({ active }) => active)]"""
    page.film(owner)
    assert page.run(script) == [["enough", "enough"], True, False, None, [False]]


def test_a_cameras_own_planes_give_what_a_canvas_gives(page):
    script = """
        const { Grabber } = await import(new URL("facepad-lib/grabber.js", location.href));
        video.srcObject = await openRealCamera.call(navigator.mediaDevices, { video: true });
        await video.play();
        video.pause();
        const canvas = new OffscreenCanvas(video.videoWidth, video.videoHeight);
        canvas.getContext("2d").drawImage(video, 0, 0);
        const sources = [video, canvas, await createImageBitmap(canvas)];
        const frames = await Promise.all(sources.map((source) => new Grabber().grab(source)));
        const results = await Promise.all(sources.map((source) => pipeline.check(source)));
        video.srcObject.getTracks()[0].stop();
        return [frames.map(({ layout }) => layout[4] > 0), results];"""
    are_yuv, results = page.run(script)
    assert are_yuv == [True, False, False]
    for result in results:  # the browser's conversion to RGB rounds, and blends the chroma
        assert result["score"] == pytest.approx(results[1]["score"], abs=0.02)
        assert result["face"]["box"] == pytest.approx(results[1]["face"]["box"], abs=2)


def test_a_picture_gives_pythons_score_and_leaves_no_trace(page, pipeline, folder):
    script = """
        const [canvas, clear] = [1, 2].map(() => new OffscreenCanvas(face.width, face.height).getContext("2d"));
        canvas.drawImage(face, 0, 0);
        const pixels = canvas.getImageData(0, 0, face.width, face.height), scores = [];
        for (const source of [face, pixels, pixels, canvas.canvas]) scores.push((await pipeline.check(source)).score);
        return [scores, (await pipeline.check(clear.canvas)).guidance, GUIDANCE];"""
    scores, after, guidance = page.run(script)
    assert scores == pytest.approx([pipeline.check(folder / "face.png").score] * 4, abs=1e-3)
    assert guidance == pipeline.manifest.guidance and after == guidance["no_face"]


def test_a_tickets_session_has_pythons_steps_time_and_cause(page, pipeline, owner):
    script = """
        const session = pipeline.session({ ticket }), results = [];
        for (let index = 0; !session.result.final; index += 2) {
          results.push(await session.update(await read(`${index % 24}.png`), 66 * index));
        }
        const rows = results.map((r) => [r.reason, r.cause, r.causeGuidance, r.step, r.stepCount, r.timeLeftMs]);
        return [rows, [...session.evidence().slice(0, 6 + ticket.length)]];"""
    session, expected = pipeline.session(ticket=TICKET), []
    while not session.result.final:
        r = session.update(Frame.from_rgb(owner[2 * len(expected) % 24]), 132 * len(expected))
        expected.append([r.reason, r.cause, r.cause_guidance, r.step, r.step_count, r.time_left_ms])
    rows, head = page.run(script, ticket=TICKET)
    assert rows == expected and rows[-1][:2] == ["challenge_failed", "late_action"]
    assert bytes(head) == b"FPEV\x01" + bytes([len(TICKET)]) + TICKET.encode()


def test_templates_pass_between_python_and_the_browser_and_through_indexeddb(page, pipeline, folder):
    script = """
        const { template } = await pipeline.check(face, { enroll: true });
        const templates = [Uint8Array.from(pythons), template, template.toBytes().buffer, structuredClone(template)];
        return [[...template.toBytes()], (await pipeline.check(await read("6.png"), { templates })).similarities];"""
    pythons = pipeline.check(folder / "face.png", enroll=True).template
    browsers, similarities = page.run(script, pythons=list(pythons))
    in_python = pipeline.check(folder / "6.png", templates=[pythons, bytes(browsers)]).similarities
    assert [*similarities, *in_python] == pytest.approx([in_python[0]] * 6, abs=5e-3)
    assert in_python[0] > pipeline.manifest.matcher["threshold"]


def test_an_identity_card_is_compared_as_in_python(page, pipeline, folder):
    script = "return pipeline.compare(await read(first), await read(second))"
    for first, second, match in ("card", "sideways", True), ("stranger", "card", False), ("face", "6", True):
        found = page.run(script, first=f"{first}.png", second=f"{second}.png")
        expected = pipeline.compare(folder / f"{first}.png", folder / f"{second}.png")
        assert found["match"] == expected.match == match and found["second"]["template"] is None
        assert found["similarity"] == pytest.approx(expected.similarity, abs=5e-3)


REFUSALS = {
    "pipeline.check(new Frame([bytes(16), bytes(4), bytes(3)], [4, 4, 0, 0, 1, 4, 1, 2, 1, 0, 0, 0]))": "input: The V plane has 3",  # noqa: E501
    "pipeline.check({ data: new Float32Array(16), width: 2, height: 2 })": "input: Pixels must be bytes",
    "pipeline.check(document.createElement('video'))": "input: There is no picture yet",
    "pipeline.check(new File([], 'face.jpg'))": "input: A file must be decoded first",
    "pipeline.compare(face, blank)": "face: The second picture does not show one clear face (no_face)",
    "pipeline.session({ template: {} })": "input: There is no option template",
    "pipeline.session({ templates: undefined })": "template: templates must list",
    "pipeline.session({ templates: [null] })": "template: templates must list",
    "pipeline.check(blank, { templates: [] })": "template: templates must list",
    "pipeline.session({ templates: [{ matcher: 'other', data: bytes(width) }] })": "template: A template is from",
    "pipeline.session({ templates: [bytes(width)] })": "template: A template is damaged",
    "pipeline.session({ challenge: 9 })": "input: challenge must be 0 to 8",
    "pipeline.session({ challenge: 1, actions: ['wink'] })": "input: The actions must be",
    "pipeline.session({ strictness: NaN })": "input: strictness must be",
    "pipeline.session({ ticket: undefined })": "input: The ticket is damaged",
    f"pipeline.session({{ ticket: '{TICKET}', challenge: 0 }})": "input: There is no option challenge",
    "session.evidence()": "input: Only a session with a ticket",
    "Promise.all([session.update(blank, 0), session.update(blank, 1)])": "input: A session takes one frame",
    "runCamera(session, null)": "input: runCamera needs a video element",
    "Pipeline.load('damaged')": "model: Cannot load the model: it is damaged",
    "Pipeline.load('newer/')": "model: Cannot load the model: it has format 4",
    "Pipeline.load('missing')": "input: Cannot read",
    "(window.other = await Pipeline.load('limited')).session({ strictness: 3 })": "input: strictness must be 0 to 2",
    "Promise.all([other.check(blank), other.close(), other.check(blank)])": "closed: The pipeline has been",
}


def test_bad_input_is_named(page):
    script = "const session = pipeline.session(); try { await %s } catch (e) { return `${e.kind}: ${e.message}` }"
    for call, expected in REFUSALS.items():
        assert (page.run(script % call) or "").startswith(expected), call
