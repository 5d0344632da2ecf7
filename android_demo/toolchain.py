"""Finds, fetches and runs the build's tools. Run it with names of tools.xml's profiles to fetch those ahead."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PROPERTIES = dict(line.split("=") for line in (ROOT / "gradle.properties").read_text().splitlines() if "=" in line)
_SDK = os.environ.get("ANDROID_HOME")
_DEBIAN_FRAMEWORK = Path("/usr/share/android-framework-res/framework-res.apk")
_HINT = "docs/android.md lists what to install"


def run(program: str, *arguments: object, cwd: Path | None = None) -> str:
    if not (path := find(program)):
        sys.exit(f"The build needs {program}; {_HINT}.")
    command = [path, *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode:
        sys.exit(f"{done.stdout}\n{program} failed.")
    return done.stdout


def java(work: Path, class_path: Path, main: str, *arguments: object) -> str:
    """It runs in `work`, as some tools leave a cache behind. The optimising compiler does not pay on short runs."""
    return run("java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", class_path, main, *arguments, cwd=work)


def find(program: str) -> str | None:
    build_tools = _newest_in_sdk("build-tools/*")
    return (build_tools and shutil.which(program, path=build_tools)) or shutil.which(program)


def framework_resources() -> Path:
    resources = _newest_in_sdk("platforms/android-[0-9]*/android.jar") or _DEBIAN_FRAMEWORK
    if not resources.exists():
        sys.exit(f"The build needs Android's resources; {_HINT}.")
    return resources


def _newest_in_sdk(pattern: str) -> Path | None:
    return max(Path(_SDK).glob(pattern), default=None) if _SDK else None


def jars(profile: str) -> Path:
    """The folder with a profile's files, named without their versions."""
    runtime = f"-DonnxruntimeInDemo={PROPERTIES['onnxruntimeInDemo']}"
    pins = hashlib.sha256((ROOT / "tools.xml").read_bytes() + runtime.encode()).hexdigest()[:8]
    folder = ROOT / "build" / "tools" / f"{profile}-{pins}"
    if not folder.exists():
        print(f"Fetching the {profile} tools with Maven (once only)...", file=sys.stderr)
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as temporary:
            goal = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies"
            settings = runtime, "-Dmdep.stripVersion", f"-DoutputDirectory={temporary}/files"
            run("mvn", "--batch-mode", "--quiet", "--file", ROOT / "tools.xml", "-P", profile, goal, *settings)
            Path(temporary, "files").rename(folder)
    return folder


if __name__ == "__main__":
    for name in sys.argv[1:]:
        print(jars(name))
