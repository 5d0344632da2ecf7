"""Runs the tool chain that .ci/install/swift brings. A test that calls these is skipped when it is missing."""

import functools
from pathlib import Path

from platforms.hosts import ROOT, need, run

ENTER = Path("/opt/facepad-swift/enter")
BUILD = ROOT / "build" / "swift"


def tool(*command, **options):
    need(ENTER)
    return run(ENTER, *command, cwd=ROOT, **options)


def swift(command, *arguments, **options):
    return tool("swift", command, "--scratch-path", BUILD, *arguments, **options)


@functools.cache
def build_tests():
    output = swift("build", "--build-tests")
    assert "warning:" not in output, output


def worker():
    """The command that starts the benchmark's optimised program."""
    swift("build", "--configuration", "release", "--product", "PlatformsWorker")
    return [ENTER, BUILD / "release" / "PlatformsWorker"]
