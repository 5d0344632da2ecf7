"""Runs exported folders in the other hosts. A test that calls these is skipped when the tools are missing."""

import functools
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

ROOT = Path(__file__).resolve().parents[2]
ANDROID = ROOT / "android_demo"
BUILD = ANDROID / "build"
JAR = BUILD / "facepad-desktop.jar"
QUICK_JVM = "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"


def need(*tools):
    """Each is a program's name, or a path."""
    for tool in tools:
        if not (tool.exists() if isinstance(tool, Path) else shutil.which(tool)):
            pytest.skip(f"needs {tool}, which .ci/tools installs")


def run(*command, status=0, **options):
    """Standard output and error, together."""
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    done = subprocess.run(list(map(str, command)), timeout=600, **streams, **options)
    assert done.returncode == status, done.stdout
    return done.stdout


def locked():
    BUILD.mkdir(exist_ok=True)
    return FileLock(BUILD / "tests.lock")


def jars(profile):
    """The folder of a profile in android_demo/tools.xml."""
    need("java", "mvn")
    with locked():
        return Path(run(sys.executable, ANDROID / "toolchain.py", profile).splitlines()[-1])


@functools.cache
def desktop_jar():
    need("java", "javac", "mvn")
    sources = [*ANDROID.glob("core/**/*.java"), *ANDROID.glob("desktop/**/*.java"), ANDROID / "tools.xml"]
    with locked():
        if not JAR.exists() or JAR.stat().st_mtime < max(source.stat().st_mtime for source in sources):
            run(sys.executable, ANDROID / "build.py", "desktop")
    return JAR


def java_runner(*arguments, status=0):
    output = run("java", *QUICK_JVM, "-jar", desktop_jar(), *arguments, status=status)
    assert "Exception" not in output, output
    return output


def java_self_test(folder):
    """Asserts that the Java core gives the desktop's results on a folder that `facepad export` wrote."""
    report = java_runner("self-test", folder)
    assert "Self-test passed" in report, report
    return report


def class_path(*parts):
    return os.pathsep.join(map(str, parts))
