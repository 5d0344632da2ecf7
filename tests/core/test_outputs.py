"""What commands write and print: no file is lost to a mistyped name, and no name forges a line."""

import os
import stat
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest
from PIL import Image

import facepad
from facepad import files
from facepad._cli import main
from facepad.errors import FacepadError

SMALL = ["--recipe", "small"]
PATTERN = ["--photo", "{subject}_{light}_{pose}.png"]
WRITERS = {
    "model": (["build", *SMALL, "-o"], ["train", ".", *SMALL, "-o"], ["calibrate", ".", *SMALL, "-o"]),
    "picture": (["verify", "me", "s1_1_1.png", "--gallery", "people.db", *SMALL, "--draw"],),
    "manifest": (["evaluate", "uhdb11-manifest", ".", *PATTERN, "-o"],),
}
EXPORT = ["export", "--target", "android", "--model", "model.onnx", "--gallery", "people.db", "-o", "app"]


@pytest.fixture
def run(monkeypatch, capsys):
    """Runs a command in this process, where a traceback is an exception. Gives its status and all that it printed."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["facepad", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code or 0, "".join(capsys.readouterr())

    return run


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, small, portrait):
    monkeypatch.chdir(tmp_path)
    Image.fromarray(portrait).save("s1_1_1.png", compress_level=0)
    facepad.Gallery("people.db", small).enroll("me", "s1_1_1.png")
    small.save("model.onnx")
    Path("loop.png").symlink_to("loop.png")


@pytest.mark.parametrize("kind", WRITERS)
def test_no_command_replaces_a_file_of_another_kind(run, kind):
    contents = {
        "gallery": Path("people.db").read_bytes(),
        "model": Path("model.onnx").read_bytes(),
        "picture": Path("s1_1_1.png").read_bytes(),
        "manifest": b"subject,light,pose,photo\r\n",
        "labels": b"path,label\n",
        "network": onnx.ModelProto(ir_version=8, producer_name="pytorch").SerializeToString(),
        "noise": np.random.default_rng(0).bytes(1000),
    }
    own, target = contents.pop(kind), Path("target.png")
    for command in WRITERS[kind]:
        for content in contents.values():
            target.write_bytes(content)
            status, said = run(*command, target)
            assert status == 1 and "target.png: it exists, and is not" in said and target.read_bytes() == content
    for content in (own[:-1], b""):
        target.write_bytes(content)
        run(*WRITERS[kind][0], target)
        assert target.read_bytes() != content


def test_python_replaces_old_models_but_never_a_gallery_or_a_pipe(small):
    Path("old.onnx").write_bytes(Path(__file__).with_name("model-format-1.onnx").read_bytes())
    small.save("old.onnx")
    assert Path("old.onnx").read_bytes() == small.content
    os.mkfifo("pipe")
    Path("report.json").symlink_to("people.db")
    for name in ("people.db", "report.json", "pipe"):
        with pytest.raises(FacepadError, match="Cannot write"):
            small.save(name)
        with pytest.raises(FacepadError, match="Cannot write"):
            files.write_atomically(name, "{}")
    assert len(facepad.Gallery("people.db", small).people()) == 1


def test_exported_templates_are_private_from_the_start_and_leave_no_draft(run, monkeypatch):
    modes, sync = {}, os.fsync

    def noting_modes(descriptor):
        modes.update({draft.suffix: stat.S_IMODE(draft.stat().st_mode) for draft in Path("app").glob(".*.draft.bin")})
        sync(descriptor)

    Path("app").mkdir()
    Path("app/.0123456789ab.draft.bin").write_bytes(b"templates, left by a killed export")
    Path("app/.my.draft.txt").touch()
    monkeypatch.setattr(os, "fsync", noting_modes)
    assert run(*EXPORT)[0] == 0
    assert modes == {".bin": 0o600} and stat.S_IMODE(Path("app/gallery.bin").stat().st_mode) == 0o600
    assert [path.name for path in Path("app").glob(".*")] == [".my.draft.txt"]
    assert Path("app/model.onnx").stat().st_mode == Path("s1_1_1.png").stat().st_mode


def test_a_name_cannot_start_a_line(run):
    name, gallery = "a\u2028\x85\x1b[1G\r\nx.png: live.png", ["--gallery", "people.db", *SMALL]
    for exists in (False, True):
        if exists:
            Path(name).symlink_to("s1_1_1.png")
        for command in (["check", *SMALL], ["identify", *gallery], ["verify", "me", *gallery], ["inspect"]):
            [line] = run(*command, name)[1].splitlines()
            assert line.isprintable() and "x.png: live.png" in line
    status, said = run("verify", "me", "s1_1_1.png", name, *gallery)
    assert status == 2 and not {"\r", "\x1b"} & set(said) and "\nx.png" not in said


@pytest.mark.parametrize("path", [".", "loop.png"])
def test_a_path_that_is_no_file_gets_a_sentence(run, path):
    photo, gallery = "s1_1_1.png", ["--gallery", "people.db"]
    loaders = [["check", photo], ["bench"], ["camera"], ["calibrate", ".", "-o", "new.onnx"], EXPORT[:3] + EXPORT[-2:]]
    loaders += [["enroll", "me", photo, *gallery], ["verify", "me", photo, *gallery], ["identify", photo, *gallery]]
    loaders += [["evaluate", "pad", "."], ["evaluate", "matching", ".", "."]]
    commands = [[*command, "--model"] for command in loaders] + [*WRITERS["model"], *WRITERS["picture"]]
    commands += [*WRITERS["manifest"], ["inspect"], ["enroll", "me", photo, *SMALL, "--gallery"]]
    if path != ".":
        commands += [["check", ".", *SMALL, "--draw"], EXPORT[:-1], ["evaluate", "simulate-uhdb11", "--subjects", 1]]
    for command in commands:
        status, said = run(*command, path)
        assert status in (1, 2) and said.strip(), command


def test_the_root_folder_is_no_model_file(run):
    assert run("build", "-o", "/") == (
        1,
        "facepad: Cannot write /: it is a folder or a device; give the name of a file.\n",
    )


@pytest.mark.parametrize("option", ["--apcer", "--bpcer", "--far"])
def test_a_vanishing_error_rate_is_refused(run, option):
    status, said = run("calibrate", ".", *SMALL, option, "1e-320", "-o", "new.onnx")
    assert status == 1 and "1e-9 or more" in said
