import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import facepad
from facepad_plugins.mediapipe_face import MediapipeFace
from facepad_plugins.mobilefacenet import MobileFaceNet

SHARED = Path(__file__).resolve().parents[2] / "shared"

os.environ.setdefault("FACEPAD_WEIGHTS", str(SHARED / "models"))
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


def pytest_sessionfinish(session):
    """With FACEPAD_NO_SKIPS set, as in CI, a skipped test fails the run."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("FACEPAD_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the test data in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def open3d():
    return pytest.importorskip("open3d", reason="needs Open3D's system libraries", exc_type=ImportError)


@pytest.fixture(scope="session")
def samples(shared):
    return shared / "data" / "samples"


@pytest.fixture(scope="session")
def pipeline():
    """The default built-in model."""
    return facepad.Pipeline.load()


@pytest.fixture(scope="session")
def small():
    """The faster built-in model, for tests that are not about the default's scores."""
    return facepad.Pipeline.load(recipe="small")


@pytest.fixture
def empty_cache(tmp_path, small):
    """The environment of a first run. The small model's weights are at hand, so only the test's fault is met."""
    (folder := tmp_path / "weights").mkdir()
    for weights in (*MediapipeFace.weights, *MobileFaceNet.weights):
        if weights.path().exists():
            (folder / weights.file_name).write_bytes(weights.read())
    return {"FACEPAD_CACHE": str(tmp_path / "cache"), "FACEPAD_WEIGHTS": str(folder)}


@pytest.fixture(scope="session")
def portrait():
    """A real, public-domain portrait, in RGB."""
    from skimage.data import astronaut

    return astronaut()


@pytest.fixture(scope="session")
def cli():
    """Runs the program as a user would, and checks its exit status and that it shows no traceback."""

    def run(*arguments, status=0, env=None, **options):
        command = [sys.executable, "-m", "facepad._cli", *map(str, arguments)]
        environment = os.environ | {name: str(value) for name, value in (env or {}).items()}
        done = subprocess.run(command, capture_output=True, text=True, env=environment, **options)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run
