"""The megabytes that an arm64 app gains with each built-in recipe, installed and compressed. It needs .ci/tools."""

import sys
import tempfile
import zipfile
from pathlib import Path

from captures import print_row

from facepad._runtime.built_in import RECIPES

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from platforms.hosts import ANDROID, jars, run


def entries(aar: Path, *prefixes: str) -> list[zipfile.ZipInfo]:
    with zipfile.ZipFile(aar) as archive:
        return [entry for entry in archive.infolist() if entry.filename.startswith(prefixes)]


def print_size(name: str, files: list[zipfile.ZipInfo]) -> None:
    sizes = sum(file.file_size for file in files), sum(file.compress_size for file in files)
    print_row(name, *(f"{size / 1e6:.1f}" for size in sizes))


def main() -> None:
    runtime = entries(jars("android") / "onnxruntime-android.aar", "classes.jar", "jni/arm64-v8a/")
    print_row("MB", "installed", "to download")
    print_size("ONNX Runtime alone", runtime)
    for recipe in RECIPES:
        with tempfile.TemporaryDirectory() as folder:
            run(sys.executable, ANDROID / "build.py", "aar", "--recipe", recipe, "--output", folder)
            [library] = Path(folder).rglob("*.aar")
            print_size(recipe, runtime + entries(library, "classes.jar", "res/", "assets/"))


if __name__ == "__main__":
    main()
