"""Java and the browser only forward: with plugins' reasons, other codes or an older format, they answer as Python."""

import dataclasses
import hashlib
import json
import shutil
from pathlib import Path

import numpy as np
import onnx
import pytest

from core.stages import scripted
from facepad import Frame, Pipeline
from facepad._frames.samples import portrait
from facepad._graph.model_file import serialize
from facepad.starters.gate import MyPlugin as EvenLight
from facepad.starters.step import MyPlugin as Movement
from facepad_export.folder import export_folder
from facepad_export.targets import Target
from platforms.browser import in_page
from platforms.hosts import QUICK_JVM, ROOT, desktop_jar, java_self_test, run

HEIGHT, WIDTH = 600, 512
FORMAT_1 = ROOT / "tests/core/model-format-1.onnx"
MODELS = "plugins", "reordered", "format-1", "format-1-exported-again"


def clip(*names):
    return [(name, 200 * index) for index, name in enumerate(names)]


SESSIONS = [
    [],
    clip("face"),
    clip("face", "empty"),
    clip("face", "half-dark"),
    [("face", 0), ("face", 0)],
    clip(*["face"] * 8),
    clip(*["face"] * 20),
    clip(*["dimmer", "face"] * 10),
]

IN_BROWSER = f"""
    const lines = [];
    const read = async (name) => new Uint8Array(await (await fetch(name)).arrayBuffer());
    for (const folder of {json.dumps(MODELS)}) {{
      const model = await Pipeline.load(folder);
      const note = ({{ isLive, reason, guidance, final, template, progress }}, isBestFrame) =>
        lines.push([folder, isLive, reason, guidance, final, isBestFrame, template !== null, progress]);
      for (const frames of {json.dumps(SESSIONS)}) {{
        const session = model.session({{ enroll: Boolean(model.manifest.matcher) }});
        for (const [name, ms] of frames) {{
          if (session.result.final) break;
          const result = await session.update({{ data: await read(name), width: {WIDTH}, height: {HEIGHT} }}, ms);
          note(result, result.isBestFrame);
        }}
        note(session.finish(), false);
      }}
    }}
    return lines;"""


def pictures():
    """In RGB. The first pixel is the scripted model's score."""
    face = portrait()
    half_dark = np.concatenate([face[:, :267] // 8, face[:, 267:]], 1)
    every = {"face": face.copy(), "dimmer": face // 20 * 19, "half-dark": half_dark, "empty": face * 0}
    for rgb in every.values():
        rgb[0, 0] = 225
    return every


def with_reversed_codes(model):
    """The same model, with its verdicts and its reasons numbered backwards."""
    graph, codes = (proto := onnx.load_from_string(model.content)).graph, model.manifest.codes
    for output, kind in ("verdict", "verdicts"), ("reason", "reasons"), ("finish_reason", "reasons"):
        for node in graph.node:
            for names in node.input, node.output:
                names[:] = [f"forward_{name}" if name == output else name for name in names]
        graph.initializer.append(onnx.numpy_helper.from_array(np.int32(len(codes[kind]) - 1), f"last_{output}"))
        graph.node.append(onnx.helper.make_node("Sub", [f"last_{output}", f"forward_{output}"], [output]))
    backwards = codes | {kind: codes[kind][::-1] for kind in ("verdicts", "reasons")}
    return Pipeline(serialize(proto, dataclasses.replace(model.manifest, codes=backwards)))


def write_as_format_1_was_exported(folder):
    """Its manifest.json has neither guidance nor limits."""
    folder.mkdir()
    shutil.copy(FORMAT_1, folder / "model.onnx")
    metadata = {entry.key: entry.value for entry in onnx.load(FORMAT_1).metadata_props}
    manifest = json.loads(metadata["facepad.manifest"]) | {"sha256": hashlib.sha256(FORMAT_1.read_bytes()).hexdigest()}
    (folder / "manifest.json").write_text(json.dumps(manifest))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, plugins = tmp_path_factory.mktemp("forwarding"), scripted(gate=EvenLight, step=Movement)
    export_folder(plugins, Target.ONNX, folder / "plugins")
    export_folder(with_reversed_codes(plugins), Target.ONNX, folder / "reordered")
    write_as_format_1_was_exported(folder / "format-1")
    export_folder(Pipeline.load(FORMAT_1), Target.ONNX, folder / "format-1-exported-again")
    for name, rgb in pictures().items():
        (folder / name).write_bytes(np.dstack([rgb, np.full((HEIGHT, WIDTH), 255, np.uint8)]).tobytes())
    lines = (" ".join(f"{name} {ms}" for name, ms in frames) + "\n" for frames in SESSIONS)
    (folder / "sessions.txt").write_text("".join(lines))
    return folder


@pytest.fixture(scope="module")
def expected(folder):
    """Python's results, in the form that the hosts print."""
    lines, frames = [], {name: Frame.from_rgb(rgb) for name, rgb in pictures().items()}

    def note(model, result, is_best_frame):
        words = [model, result.verdict == "live", result.reason, result.guidance, result.final, is_best_frame]
        lines.append([*words, result.template is not None, pytest.approx(result.progress, abs=1e-3)])

    for name in MODELS:
        model = Pipeline.load(folder / name / "model.onnx")
        for played in SESSIONS:
            session, best_ms = model.session(enroll=bool(model.manifest.matcher)), None
            for _ in session.play((frames[frame], ms) for frame, ms in played):
                note(name, session.result, session.result.best_timestamp_ms not in (None, best_ms))
                best_ms = session.result.best_timestamp_ms
            note(name, session.finish(), False)
    return lines


def test_the_sessions_reach_the_plugins_reasons_and_each_kind_of_ending(expected):
    by_model = {name: [line[1:] for line in expected if line[0] == name] for name in MODELS}
    endings = {name: {line[1] for line in lines if line[3]} for name, lines in by_model.items()}
    common = {"no_face", "ended_early", "bad_timestamp", "looks_live"}
    assert common <= endings["format-1"] and common | {"uneven_light", "frozen"} <= endings["plugins"]
    assert [False, "please_move", "Move your head a little"] in [line[:3] for line in by_model["plugins"]]
    assert {line[1] for lines in by_model.values() for line in lines if line[0]} == {"looks_live"}
    assert by_model["reordered"] == by_model["plugins"]


def test_java(folder, expected):
    script = Path(__file__).parent / "java/Sessions.java"
    output = run("java", *QUICK_JVM, "-cp", desktop_jar(), script, WIDTH, HEIGHT, *MODELS, cwd=folder)
    assert [json.loads(line) for line in output.splitlines() if line.startswith('["')] == expected


def test_the_browser(folder, expected, site):
    shutil.copytree(site, folder, dirs_exist_ok=True)
    assert in_page(folder, IN_BROWSER) == [expected]


def test_the_self_test_passes_with_plugins_and_with_format_1(folder):
    for name in "plugins", "format-1-exported-again":
        assert "Self-test passed" in java_self_test(folder / name)
