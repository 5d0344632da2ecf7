"""Lays out the files of ios/Tests, runs `swift test` on them, and compares what it writes with Python's results."""

import base64
import itertools
import json
import os
import re
import runpy
import shutil

import numpy as np
import pytest
from PIL import Image, ImageOps

import facepad
from core.stages import scripted
from facepad import Gallery, Pipeline
from facepad._frames.buffers import FORMATS, camera_buffer
from facepad.starters.gate import MyPlugin as EvenLight
from facepad.starters.step import MyPlugin as Movement
from facepad_export.folder import export_folder
from facepad_export.self_test import portrait
from facepad_export.targets import Target
from footage import turning
from harness import manual
from platforms import material, test_forwarding, test_java, test_parity
from platforms.hosts import ROOT
from platforms.swift import BUILD, build_tests, swift, tool
from verifier.attempts import Clock

IOS = ROOT / "ios"
PICTURES = {"live": material.LIVE, "again": material.LIVE_AGAIN, "stranger": material.STRANGER, "print": material.PRINT}
CARDS = {
    "card": "faults/id_card.jpg",
    "card-owner": "london/002/smiling_front.jpg",
    "card-stranger": "london/001/neutral_front.jpg",
}
CLIP_FRAMES, FRAME_MS = 16, 100

cases = test_parity.cases


def swift_test(name, folder):
    build_tests()
    environment = os.environ | {"FACEPAD_FIXTURES": str(folder)}
    output = swift("test", "--skip-build", "--disable-swift-testing", "--filter", name, env=environment)
    assert re.search(r"Executed [1-9]\d* tests?, with 0 failures", output) and "skipped" not in output, output
    return output


def write_json(path, value):
    path.write_text(json.dumps(value, default=lambda content: base64.b64encode(content).decode()))


def write_frames(folder, buffers):
    for name, buffer in buffers.items():
        (folder / f"{name}.bin").write_bytes(buffer.data)
        write_json(folder / f"{name}.json", buffer.layout)


@pytest.fixture(scope="module")
def buffers(samples, shared):
    build_tests()
    pictures = {name: material.picture(samples / path) for name, path in PICTURES.items()}
    for name in "live", "print":
        pictures |= {f"{name}-{at}": rgb for at, rgb in enumerate(turning(pictures[name], CLIP_FRAMES, FRAME_MS))}
    pictures |= {name: material.picture(shared / "data" / path, 900) for name, path in CARDS.items()}
    pictures["empty"] = np.zeros((48, 64, 3), np.uint8)
    buffers = {name: camera_buffer(rgb, "ios-nv12", 0 if name in CARDS else 90) for name, rgb in pictures.items()}
    return buffers | {kind: camera_buffer(pictures["live"], kind) for kind in ("ios-nv12", "ios-bgra")}


@pytest.fixture(scope="module")
def folder(buffers, pipeline, tmp_path_factory):
    folder = tmp_path_factory.mktemp("swift")
    write_frames(folder, buffers)
    live, stranger = (pipeline.check(buffers[name].to_frame(), enroll=True) for name in ("live", "stranger"))
    (folder / "python.template").write_bytes(live.template)
    write_json(folder / "points.json", np.ravel(live.face.points).tolist())
    gallery = Gallery(folder / "people.db", pipeline)
    gallery.add("Zoë", [live.template])
    gallery.add("Kim", [stranger.template])
    export_folder(pipeline, Target.IOS, folder / "facepad.bundle", gallery.path)
    (shutil.copytree(folder / "facepad.bundle", folder / "cut") / "self-test.bin").write_bytes(bytes(1000))

    plugins = scripted(gate=EvenLight, step=Movement)
    models = test_java.unfit_models(pipeline.content, folder) | {"small": pipeline.content, "plugins": plugins.content}
    models["reordered"] = test_forwarding.with_reversed_codes(plugins).content
    models |= {f"format-{old}": (ROOT / f"tests/core/model-format-{old}.onnx").read_bytes() for old in (1, 2)}
    for name, content in models.items():
        (folder / f"{name}.onnx").write_bytes(content)
    return folder


def test_the_api(folder):
    swift_test("PipelineTests", folder)


def test_the_views_logic(folder):
    (texts := folder / "German.bundle/en.lproj").mkdir(parents=True)
    strings = '"facepad_no_face" = "Gesicht in die Mitte";\n"facepad_try_again" = "Noch einmal";\n'
    (texts / "Localizable.strings").write_text(strings)
    swift_test("CheckTests", folder)


def test_frames(folder):
    upright = portrait()[:51]
    layouts = list(itertools.product(FORMATS, (0, 90, 180, 270), (False, True)))
    write_frames(folder, {f"preview-{at}": camera_buffer(upright, *layout) for at, layout in enumerate(layouts)})
    tolerances = {f"preview-{at}": 0 if kind in ("rgba", "ios-bgra") else 2.5 for at, (kind, *_) in enumerate(layouts)}
    write_json(folder / "previews.json", tolerances)
    (folder / "upright.rgba").write_bytes(Image.fromarray(upright).convert("RGBA").tobytes())

    def turned(orientation):
        image = Image.frombytes("L", (3, 2), bytes(range(1, 7)))
        image.getexif()[0x0112] = orientation
        return list(ImageOps.exif_transpose(image).tobytes())

    write_json(folder / "exif.json", [turned(orientation) for orientation in range(1, 9)])
    random = np.random.default_rng(0)
    numbers = random.integers(0, [7, 7, 4, 2, 6, 16, 4, 16, 4, 24, 24, 24], (3000, 12)) * [1, 1, 90, *[1] * 9]
    odd = random.choice([-(2**31), -1, 2, 2**31 - 1], numbers.shape)
    write_json(folder / "layouts.json", np.where(random.random(numbers.shape) < 0.05, odd, numbers).tolist())
    swift_test("FrameTests", folder)


def test_memory(folder):
    print(swift_test("MemoryTests", folder))


def self_test(folder):
    swift_test("ParityTests/testSelfTest", folder)
    report = (folder / "report.txt").read_text()
    print(report)
    return report


def test_the_cases_that_java_replays(cases, pipeline, folder, tmp_path):
    assert "Self-test passed" in self_test(material.with_cases(folder / "facepad.bundle", tmp_path, pipeline, cases))


def test_the_manuals_export_of_the_default_model_passes_its_self_test(tmp_path):
    build_tests()
    [command] = manual.commands("ios.md")
    assert "Add the folder to your app's target" in manual.run(command, tmp_path).stdout
    assert "Self-test passed" in self_test(tmp_path / "facepad.bundle")


def test_the_self_test_notices_each_kind_of_difference(folder, tmp_path):
    table = shutil.copytree(folder / "facepad.bundle", tmp_path / "copy") / "self-test.tsv"
    title, header, *rows = (line.split("\t") for line in table.read_text().splitlines())
    verifying = next(row for row in rows if row[header.index("template")] != "-")
    for row, column in (rows[0], "score"), (verifying, "similarities"):
        row[header.index(column)] = str(float(row[header.index(column)]) + 0.002)
    rows[1][header.index("box")], rows[-1][header.index("reason")] = "1,2,3,4", "too_far"
    table.write_text("".join("\t".join(row) + "\r\n" for row in [title, header, *rows]))
    summary, *failures = self_test(table.parent).splitlines()
    assert "FAILED" in summary
    assert [re.search(r": (\w+) is", line)[1] for line in failures] == ["score", "box", "similarities", "reason"]


def play(model, names, **options):
    timestamps = [FRAME_MS * index for index in range(len(names))]
    return {"model": f"{model}.onnx", "frames": names, "timestamps": timestamps} | options


def clip(name, count=60):
    return [f"{name}-{index % CLIP_FRAMES}" for index in range(count)]


def in_swift(folder, plays):
    write_json(folder / "plays.json", plays)
    swift_test("ParityTests/testPlays", folder)
    return json.loads((folder / "played.json").read_text())


def in_python(model, buffers, frames, timestamps, **options):
    session = model.session(**options)
    played = session.play((buffers[name].to_frame(), at) for name, at in zip(frames, timestamps, strict=True))
    return [*(session.result for _ in played), session.finish()]


def test_sessions_give_pythons_results_with_every_kind_of_model(folder, buffers, pipeline):
    template = (folder / "python.template").read_bytes()
    painted = {f"scored-{name}": camera_buffer(rgb, "ios-bgra") for name, rgb in test_forwarding.pictures().items()}
    write_frames(folder, painted)
    face, empty, half_dark, dimmer = (f"scored-{name}" for name in ("face", "empty", "half-dark", "dimmer"))
    shorts = [[], [face], [face, empty], [face, half_dark], [face] * 20, [dimmer, face] * 10]
    plays = [
        *(play(model, names) for model in ("plugins", "reordered", "format-1", "format-2") for names in shorts),
        play("small", ["live", "live"], timestamps=[0, 0]),
        play("small", clip("live"), enroll=True),
        play("small", clip("print"), enroll=True),
        play("small", clip("live"), template=template),
        play("small", ["stranger"] * 30, template=template),
        play("small", clip("live"), ticket="fp1:0123456789abcdef:1,0,0,0,2,8,7,1200.5,0,1"),
    ]
    models = {name: Pipeline.load(folder / name) for name in {asked["model"] for asked in plays}}
    seen = []
    for asked, played in zip(plays, in_swift(folder, plays), strict=True):
        model = models[asked["model"]]
        results = in_python(model, buffers | painted, **{name: asked[name] for name in asked.keys() - {"model"}})
        for result, found in zip(results, played["results"], strict=True):
            cause_guidance = model.manifest.guidance.get(result.cause)
            assert found["words"] == [result.verdict, result.reason, result.guidance, result.cause, cause_guidance]
            counts = [int(result.final), result.step, result.step_count, result.time_left_ms]
            measures = [result.progress, result.score, *(result.similarities or [None])]
            assert found["numbers"] == pytest.approx([*counts, *measures], abs=1e-3)
            assert ("template" in found) == (result.template is not None)
            if result.template:
                own = base64.b64decode(found["template"])
                assert pipeline.check(buffers["again"].to_frame(), templates=[own]).verdict == "live"
        seen += results
    endings = {result.reason for result in seen if result.final}
    assert {"looks_live", "looks_like_attack", "no_face", "uneven_light", "challenge_failed", "no_match"} <= endings
    assert any(result.template for result in seen) and "late_action" in {result.cause for result in seen}


def test_pythons_verifier_judges_the_evidence(folder, pipeline, tmp_path):
    verifier = facepad.Verifier(tmp_path / "tickets.db", pipeline, clock=Clock())
    plays = [play("small", clip(name), ticket=verifier.issue(challenge=0)) for name in ("live", "print")]
    live, attack = (base64.b64decode(played["evidence"]) for played in in_swift(folder, plays))
    template = (folder / "python.template").read_bytes()
    assert verifier.verify(live, ticket=plays[0]["ticket"], template=template).verdict == "live"
    assert verifier.verify(attack, ticket=plays[1]["ticket"]).verdict == "attack"


def test_apples_part_and_the_manual_compile_against_stand_ins(tmp_path):
    def for_linux(name, source):
        source = re.sub(r"^#(if os\(iOS\)|endif)$", "", source, flags=re.MULTILINE)
        (tmp_path / name).write_text(re.sub(r"^import (?!Facepad)\w+$", "import StandIns", source, flags=re.MULTILINE))
        return tmp_path / name

    build_tests()
    apple = [for_linux(path.name, path.read_text()) for path in IOS.glob("Sources/Facepad/Apple/*")]
    paths = ["-I", IOS / "Tests/StandIns", "-I", BUILD / "debug/CFacepad.build", "-I", tmp_path]
    swiftc = ["swiftc", "-swift-version", "5", "-module-cache-path", BUILD / "stand-ins", *paths]
    # Only code generation checks that each value is initialised, and not used after it is gone.
    library = ["-module-name", "Facepad", "-wmo", "-emit-module", "-c", "-o", tmp_path / "Facepad.o"]
    assert "error" not in tool(*swiftc, *library, *IOS.glob("Sources/Facepad/Core/*"), *apple)
    examples = [for_linux(f"example{at}.swift", code) for at, code in enumerate(manual.blocks("ios.md", "swift"))]
    assert examples and not tool(*swiftc, "-typecheck", "-parse-as-library", "-wmo", *examples)


def test_the_sources_are_formatted():
    assert not tool("swift-format", "lint", "--strict", "--recursive", IOS)


def test_the_generated_source_is_current():
    generator = runpy.run_path(IOS / "generate.py")
    assert generator["PATH"].read_text() == generator["source"](), "Run ios/generate.py."


def test_the_manual_has_each_of_the_views_texts():
    source = (IOS / "Sources/Facepad/Core/Guidance.swift").read_text()
    texts, page = re.findall(r'case \.\w+: "(.*)"', source), (manual.DOCS / "ios.md").read_text()
    assert texts and all(f"| {text} |" in page for text in texts)
