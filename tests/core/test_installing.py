"""facepad as a stranger installs it, in fresh environments outside the checkout, and plugins written there."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from core.pages import ROOT, blocks, run
from facepad import Pipeline
from platforms.hosts import java_self_test

# CI names the oldest and the newest Python that the package claims.
OLDEST, NEWEST = (os.environ.get(f"FACEPAD_{age}_PYTHON", sys.executable) for age in ("OLDEST", "NEWEST"))
KINDS = "detector", "feature", "classifier", "matcher", "gate", "step"


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", "--system-certs", *map(str, arguments)], check=True)


class Environment:
    def __init__(self, folder, python, requirement):
        self._programs, self._env = folder / "venv/bin", {"FACEPAD_CACHE": str(folder / "cache")}
        uv("venv", "--python", python, folder / "venv")
        self.install(requirement)

    def install(self, *requirements):
        uv("pip", "install", "--python", self._programs / "python", *requirements)

    def run(self, code, folder, language="sh"):
        # Without compiled modules, each command would spend seconds on its imports.
        return run(language, code, folder, self._programs, self._env | {"PYTHONDONTWRITEBYTECODE": ""})


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    uv("build", "--wheel", "--out-dir", folder := tmp_path_factory.mktemp("wheel"), ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def installed(tmp_path_factory, wheel):
    return Environment(tmp_path_factory.mktemp("oldest"), OLDEST, wheel)


def test_the_wheel_is_typed_and_holds_only_the_product(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    packages = {name.split("/")[0] for name in names if ".dist-info" not in name}
    assert packages == {"facepad", "facepad_plugins", "facepad_export"}
    assert all(f"{package}/py.typed" in names for package in packages)


def assert_the_readme_works(environment, folder):
    examples = [(kind, code) for kind, code in blocks("README.md") if not code.startswith(("pip install", "make "))]
    printed = "".join(environment.run(code, folder, kind) for kind, code in examples)
    assert "portrait.jpg: live" in printed and "simulated-replay.jpg: attack" in printed


def test_from_the_wheel_on_the_oldest_python(installed, tmp_path):
    assert_the_readme_works(installed, tmp_path)


def test_from_a_git_url_on_the_newest_python(tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    assert_the_readme_works(Environment(tmp_path, NEWEST, f"git+{ROOT.as_uri()}"), tmp_path)


def test_a_missing_extra_gives_the_command_that_installs_it(installed, users_folder):
    (users_folder / "head.ply").write_text("ply\n")
    assert "facepad[mesh]" in installed.run("! facepad enroll ana head.ply --gallery g.db 2>&1", users_folder)
    assert "facepad[cluster]" in installed.run(
        "! facepad train captures --recipe small --scheduler nonsense:// -o x 2>&1", users_folder
    )


def test_the_tutorial(installed, users_folder):
    files = iter(re.findall(r"Put this in\s`(.*?)`", (ROOT / "docs/plugin-tutorial.md").read_text(encoding="utf-8")))
    for language, code in blocks("docs/plugin-tutorial.md"):
        if language == "python":
            (users_folder / next(files)).write_text(code)
        else:
            printed = installed.run(code, users_folder)
    assert printed.endswith("undecided (ended_early: come_closer)\n")
    manifest = json.loads((users_folder / "exported/manifest.json").read_text())
    assert [stage["options"] for stage in manifest["stages"] if stage["distribution"] == "facepad-detail"] == [
        {"side": 48}
    ]


def test_the_example_plugin_passes_its_own_tests(installed, tmp_path):
    project = shutil.copytree(ROOT / "plugins/example", tmp_path / "example")
    installed.install(project, "pytest")
    assert "2 passed" in installed.run("pytest -q", project)


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_goes_from_an_empty_folder_to_java(installed, users_folder, kind):
    name = f"my-{kind}"
    installed.run(f"facepad plugins new {name} --kind {kind} --dir project", users_folder)
    installed.install(users_folder / "project", "pytest")
    make = "train captures --jobs 1 --force" if kind in ("feature", "classifier") else "build"
    steps = f"""
        pytest -q project >&2
        facepad {make} --recipe small --{kind} {name} -o mine.onnx >&2
        facepad evaluate pad captures --jobs 1 --model mine.onnx >&2
        facepad export --target android --model mine.onnx -o exported >&2
    """
    installed.run(steps, users_folder)
    elsewhere = Pipeline.load(users_folder / "exported/model.onnx")  # the plugin is not installed here
    assert name in [stage["name"] for stage in elsewhere.manifest.stages]
    assert elsewhere.check(users_folder / "selfie.jpg").score is not None
    java_self_test(users_folder / "exported")
