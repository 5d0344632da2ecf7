import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest import mock

import numpy as np
import pytest

import facepad
from facepad._cli import main
from facepad._runtime.templates import wrap


class Done(NamedTuple):
    stdout: str
    stderr: str

    def lines(self):
        return [json.loads(line) for line in self.stdout.splitlines()]


@pytest.fixture(scope="session")
def run():
    """Runs a command in this process, which saves starting Python and loading Open3D each time."""

    def run(*arguments, status=0):
        stdout, stderr = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
        argv = mock.patch.object(sys, "argv", ["facepad", *map(str, arguments)])
        with argv, redirect_stdout(stdout), redirect_stderr(stderr), pytest.raises(SystemExit) as ended:
            main()
        done = Done(stdout.buffer.getvalue().decode(), stderr.buffer.getvalue().decode())
        assert (ended.value.code or 0) == status, done
        return done

    return run


@pytest.fixture(scope="session")
def london(shared):
    """The people whom the matcher was not tuned on."""
    from recipes.relight3d.photos import split_london

    return split_london(shared / "data" / "london")[1]


@pytest.fixture
def gallery(tmp_path, small):
    return facepad.Gallery(tmp_path / "people.db", small)


@pytest.fixture
def noise(small):
    """Makes templates of nobody."""
    rng = np.random.default_rng(0)
    return lambda: wrap(rng.bytes(small.manifest.template_bytes), small.manifest)
