"""The Java core's public API, as java/App.java uses it, and the pack runner."""

import itertools
import json
import re
import shutil
from pathlib import Path

import numpy as np
import onnx
import pytest

from facepad import Action, Frame, Gallery, Reason, Verdict, Verifier
from facepad._frames.buffers import FORMATS, camera_buffer
from facepad_export.folder import export_folder
from facepad_export.self_test import portrait
from facepad_export.targets import Target
from footage import turning
from platforms import material
from platforms.hosts import ANDROID, QUICK_JVM, ROOT, desktop_jar, java_runner, run
from verifier.attempts import Clock

PICTURES = {
    "live": material.LIVE,
    "again": material.LIVE_AGAIN,
    "stranger": material.STRANGER,
    "print": material.PRINT,
    "card": "../faults/id_card.jpg",
    "holder": "../london/002/smiling_front.jpg",
}
PREVIEWS = list(itertools.product(FORMATS, (0, 90, 180, 270), (False, True)))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("app")


@pytest.fixture(scope="module")
def buffers(samples):
    return {name: camera_buffer(material.picture(samples / path), "camera2", 270) for name, path in PICTURES.items()}


@pytest.fixture(scope="module")
def verifier(folder, pipeline):
    return Verifier(folder / "tickets.db", pipeline, clock=Clock())


@pytest.fixture(scope="module")
def said(folder, buffers, samples, pipeline, verifier):
    jar, live = desktop_jar(), material.picture(samples / material.LIVE)
    gallery = Gallery(folder / "people.db", pipeline)
    for name, picture in ("Zoë", "live"), ("Zoë", "again"), ("Kim", "stranger"):
        gallery.add(name, [pipeline.check(buffers[picture].to_frame(), enroll=True).template])
    export_folder(pipeline, Target.ANDROID, folder, gallery.path)

    previews = {f"preview{index}": camera_buffer(portrait()[:51], *layout) for index, layout in enumerate(PREVIEWS)}
    clips = {
        f"{name}{index}": camera_buffer(rgb, "camera2", 270)
        for name in ("live", "stranger")
        for index, rgb in enumerate(turning(material.picture(samples / PICTURES[name]), 8, 200))
    }
    for name, buffer in (buffers | previews | clips).items():
        (folder / f"{name}.bin").write_bytes(buffer.data)
        (folder / f"{name}.layout").write_text(",".join(map(str, buffer.layout)))
    (folder / "python.template").write_bytes(pipeline.check(buffers["live"].to_frame(), enroll=True).template)
    for name in "owner", "print":
        (folder / f"{name}.ticket").write_text(verifier.issue(challenge=0))
    (folder / "live.nv21").write_bytes(camera_buffer(live, "nv21", 270).data)
    (folder / "live.rgba").write_bytes(camera_buffer(live, "rgba", mirrored=True).data)
    for name, content in unfit_models(pipeline.content, folder).items():
        (folder / f"{name}.onnx").write_bytes(content)

    output = run("java", *QUICK_JVM, "-cp", jar, Path(__file__).parent / "java/App.java", cwd=folder)
    return dict(line.split("\t") for line in output.splitlines() if "\t" in line)


def unfit_models(content, folder):
    def refer_to_a_file(model):
        tensor = next(tensor for tensor in model.graph.initializer if tensor.name == "thresholds")
        (folder / "private.bin").write_bytes(tensor.raw_data)
        onnx.external_data_helper.set_external_data(tensor, "private.bin")
        tensor.ClearField("raw_data")

    return {
        "damaged": material.flipped(content),
        "cut": content[:-1000],
        "empty": b"",
        "old": (ROOT / "tests/core/model-format-1.onnx").read_bytes(),
        "newer": material.with_metadata(content, "format", lambda _: "4"),
        "inconsistent": material.with_metadata(content, "guidance", lambda texts: texts.partition("\n")[2]),
        "limited": material.with_metadata(content, "limits", lambda limits: limits.replace(",100,", ",2,")),
        "unloadable": material.altered(content, lambda model: setattr(model, "ir_version", 99)),
        "external": material.altered(content, refer_to_a_file),
        "renamed": material.with_metadata(content, "reasons", lambda names: names.replace("no_face", "nobody")),
    }


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("padded", "undecided (no_face)"),
        ("enrolled attack", "null"),
        ("enrolled early", "null"),
        ("session same", "live (looks_live)"),
        ("session stranger", "undecided (no_match)"),
        ("frozen", "false"),
        ("strict", "undecided (timed_out)"),
        ("unmet", "undecided (challenge_failed)"),
        ("prompts", "[TURN_RIGHT, NOD]"),
        ("repeated time", "undecided (bad_timestamp)"),
        ("ended early", "undecided (ended_early)"),
        ("cause", "[null, NO_FACE, no_face, Put your face in the middle]"),
        ("cause of a verdict", "null null"),
        ("step", "1 of 3, 2000.0"),
        ("ticket", "undecided (nod) of 2, 750.25"),
        ("ticket again", "false"),
        ("evidence of no frame", b"FPEV\x01\x16fp1:0123456789abcdef:1".hex()),
        ("final stays", "undecided (ended_early)"),
        ("state after the end", "[null, null] [null, null]"),
        ("attempts", "3 attack (looks_like_attack) null"),
        ("best frame", "true false"),
        ("stranger", "undecided (no_match)"),
        ("python's template", "live (looks_live)"),
        ("compare verdicts", "[true, true, false]"),
        ("compare stranger", "false"),
        ("card", "true"),
        ("card of another", "false"),
        ("sideways card", "true"),
        ("gallery", "2 live (looks_live)"),
        ("gallery other", "undecided (no_match)"),
        ("store", "true"),
        ("store emptied", "0"),
        ("unknown reason", "UNKNOWN undecided (nobody)"),
        ("threads", "[true]"),
        ("closed while running", "[IllegalState]"),
    ],
)
def test_outcomes(said, name, expected):
    assert said[name] == expected


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("short plane", "INPUT: The V plane has 215006 bytes, but its size and strides need 215007"),
        ("narrow stride", "INPUT: The Y plane's strides"),
        ("huge stride", "INPUT: The Y plane has 430048 bytes"),
        ("no size", "INPUT: A frame's sides"),
        ("rotation", "INPUT: The rotation must be .* not 45"),
        ("bad challenge", "INPUT: The challenge count must be at most 8, not 9"),
        ("empty challenge", "INPUT: A challenge has at least one action"),
        ("model's limit", "INPUT: The strictness must be at most 2, not 2.5"),
        ("bad strictness", "INPUT: The strictness"),
        ("evidence with no ticket", "INPUT: Only a session with a ticket"),
        ("ticket and option", "INPUT: A ticket sets the session's options"),
        ("bad tickets", r"\[INPUT: The ticket is damaged[^:]*\]$"),
        ("old model's ticket", "INPUT: This model file is too old"),
        ("compare nobody", r"INPUT: The second picture cannot be compared \(no face\)"),
        ("no templates", "INPUT: There is no template"),
        ("null template", "INPUT: There is no template"),
        ("cut template", "TEMPLATE: .*damaged"),
        ("newer template", "TEMPLATE: .*newer version"),
        ("foreign template", "TEMPLATE: .*not made by this model's matcher"),
        ("gallery unknown", "INPUT: .*no one named 'Max'"),
        ("store unknown", "TEMPLATE: 'you' is not enrolled"),
        ("store other key", "TEMPLATE: .*its key is gone"),
        ("store swapped", "TEMPLATE: .*damaged"),
        ("store damaged", "TEMPLATE: .*damaged"),
        ("damaged model", "MODEL: .*damaged"),
        ("cut model", "MODEL: .*cut short"),
        ("empty model", "MODEL: .*not a facepad model"),
        ("missing model", "INPUT: Cannot read missing.onnx"),
        ("newer model", "MODEL: .*format 4.*upgrade"),
        ("inconsistent model", "MODEL: .*inconsistent"),
        ("unloadable model", "MODEL: .*ONNX Runtime says"),
        ("external model", "MODEL: .*ONNX Runtime says"),
        ("closed", "java.lang.IllegalStateException: The pipeline has been closed"),
        ("closed session", "java.lang.IllegalStateException: The pipeline has been closed"),
    ],
)
def test_bad_input_is_named(said, name, message):
    assert re.match(message, said[name])


def test_each_factory_gives_pythons_result(said, buffers, pipeline, samples):
    result = pipeline.check(buffers["live"].to_frame(), enroll=True)
    rgb = pipeline.check(Frame.from_rgb(material.picture(samples / material.LIVE)))
    similarity = pipeline.check(buffers["again"].to_frame(), templates=[result.template]).similarities[0]
    found = [float(said[name]) for name in ("score", "nv21", "rgba", "similarity", "compare")]
    assert found == pytest.approx([result.score, result.score, rgb.score, similarity, similarity], abs=1e-3)
    assert json.loads(said["points"]) == pytest.approx(np.ravel(result.face.points), abs=0.1)


def test_a_stored_template_opens_in_python_and_is_encrypted(said, folder, pipeline, buffers):
    identity = pipeline.manifest.matcher["id"].encode()
    head, stored = b"FPTP\1" + bytes([len(identity)]) + identity, (folder / "session.template").read_bytes()
    assert stored.startswith(head)
    assert pipeline.check(buffers["live"].to_frame(), templates=[stored]).verdict is Verdict.LIVE
    sealed = (folder / "sealed").read_bytes()
    assert identity not in sealed and stored[-100:-68] not in sealed


def test_pythons_verifier_judges_javas_evidence(said, folder, verifier):
    verdicts = [verifier.verify((folder / f"{name}.evidence").read_bytes()).verdict for name in ("owner", "print")]
    assert verdicts == [Verdict.LIVE, Verdict.ATTACK]


def test_the_preview_is_the_upright_picture(said, folder):
    upright = portrait()[:51].astype(int)
    for index, layout in enumerate(PREVIEWS):
        argb = np.fromfile(folder / f"preview{index}.argb", np.uint8).reshape(51, -1, 4)
        assert np.abs(argb[..., 1:] - upright).mean() < (1e-9 if layout[0] in ("rgba", "ios-bgra") else 3), layout


@pytest.mark.parametrize("codes", [Verdict, Reason, Action])
def test_java_knows_every_code(codes):
    source = (ANDROID / f"core/src/main/java/facepad/{codes.__name__}.java").read_text()
    assert {code.name for code in codes} == set(re.findall(r"^    ([A-Z_]+)", source, re.MULTILINE)) - {"UNKNOWN"}


def test_the_core_imports_nothing_of_android():
    assert not [path for path in ANDROID.glob("core/**/*.java") if "import android" in path.read_text()]


def test_the_runner_explains_its_usage(exported):
    assert "Usage" in java_runner("benchmark", exported, "many", status=2)


@pytest.mark.parametrize(("heap", "message"), [("75m", "damaged"), ("30m", "memory is too small")])
def test_a_model_file_needs_its_size_in_memory_only_once(heap, message, tmp_path):
    (tmp_path / "model.onnx").write_bytes(bytes(40_000_000))
    assert message in run("java", *QUICK_JVM, f"-Xmx{heap}", "-jar", desktop_jar(), "self-test", tmp_path, status=1)


def test_a_cut_self_test_is_named(exported, tmp_path):
    data = shutil.copytree(exported, tmp_path / "copy") / "self-test.bin"
    data.write_bytes(data.read_bytes()[:1000])
    assert "damaged; copy it again" in java_runner("self-test", data.parent, status=1)
