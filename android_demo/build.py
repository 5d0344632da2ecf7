"""Builds the desktop runner, the Android library or the demo app, with no Gradle and no Android SDK."""

import argparse
import functools
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from manifests import app_manifest, library_manifest, pom
from toolchain import PROPERTIES, ROOT, find, framework_resources, jars, java, run

ABIS = ("arm64-v8a", "armeabi-v7a", "x86_64")
LIBRARY_ASSETS = ("model.onnx", "NOTICE.txt", "LICENSE.txt")
LIBRARY, APP = ROOT / "library/src/main", ROOT / "app/src/main"


def build_desktop(output: Path, work: Path) -> Path:
    classes = compile_java(work / "classes", list(jars("desktop").iterdir()), ROOT / "core", ROOT / "desktop")
    (work / "manifest").write_text("Main-Class: facepad.desktop.Main\nClass-Path: onnxruntime.jar\n")
    run("jar", "cfm", work / "facepad-desktop.jar", work / "manifest", "-C", classes, ".")
    publish(jars("desktop") / "onnxruntime.jar", output)
    return publish(work / "facepad-desktop.jar", output)


def build_aar(output: Path, work: Path, exported: Path) -> Path:
    """It leaves its parts in `work`/aar, and ONNX Runtime's in `work`/runtime."""
    aar, generated = work / "aar", work / "library-r"
    shutil.unpack_archive(jars("android") / "onnxruntime-android.aar", work / "runtime", "zip")
    shutil.copytree(LIBRARY / "res", aar / "res")
    shutil.copy(ROOT / "library/consumer-rules.pro", aar / "proguard.txt")
    (aar / "assets/facepad").mkdir(parents=True)
    for name in LIBRARY_ASSETS:
        shutil.copy(exported / name, aar / "assets/facepad")
    (aar / "AndroidManifest.xml").write_bytes(library_manifest())
    # The app that uses the library merges its manifest, and numbers its resources.
    (work / "bare.xml").write_text('<manifest package="facepad.android"/>')
    symbols = "--non-final-ids", "--java", generated, "--output-text-symbols", aar / "R.txt"
    link(work / "library.apk", work / "bare.xml", [aar / "res"], *symbols)

    classes = compile_java(work / "library", android_class_path(work), ROOT / "core", LIBRARY, generated)
    for numbers in classes.glob("facepad/android/R[.$]*"):
        numbers.unlink()
    run("jar", "cf", aar / "classes.jar", "-C", classes, ".")

    name = f"facepad-android-{PROPERTIES['version']}"
    repository = output / "maven/facepad/facepad-android" / PROPERTIES["version"]
    (work / f"{name}.pom").write_text(pom())
    publish(work / f"{name}.pom", repository)
    return publish(Path(shutil.make_archive(str(work / name), "zip", aar)).rename(work / f"{name}.aar"), repository)


def build_classes(output: Path, work: Path, exported: Path) -> Path:
    """The demo as Robolectric runs it: app.xml, resources.apk, app.jar and aar/classes.jar, all in `work`."""
    build_aar(output, work, exported)
    aar = work / "aar"
    shutil.copytree(exported, work / "assets/facepad")
    (work / "app.xml").write_bytes(app_manifest())
    options = "--java", work / "app-r", "--extra-packages", "facepad.android", "-A", work / "assets", "-0", ".onnx"
    link(work / "resources.apk", work / "app.xml", [aar / "res", APP / "res"], *options)
    classes = compile_java(work / "app", [*android_class_path(work), aar / "classes.jar"], APP, work / "app-r")
    run("jar", "cf", work / "app.jar", "-C", classes, ".")
    return work / "app.jar"


def build_apk(output: Path, work: Path, exported: Path, abi: str) -> Path:
    own = [build_classes(output, work, exported), work / "aar/classes.jar"]
    runtime, unsigned = work / "runtime", work / "resources.apk"
    with zipfile.ZipFile(unsigned, "a") as apk:
        apk.write(dex(work, own, runtime / "classes.jar"), "classes.dex", zipfile.ZIP_DEFLATED)
        for library in sorted((runtime / "jni" / abi).iterdir()):
            apk.write(library, f"lib/{abi}/{library.name}")
    signed = work / "facepad-demo.apk"
    run("zipalign", "-f", 16384, unsigned, work / "aligned.apk")
    key = "--ks", debug_key(output), "--ks-pass", "pass:android"
    run("apksigner", "sign", *key, "--out", signed, work / "aligned.apk")
    return publish(signed, output)


def dex(work: Path, own: list[Path], runtime: Path) -> Path:
    android, api = jars("android") / "android-all.jar", PROPERTIES["minSdk"]
    if find("d8"):
        run("d8", "--min-api", api, "--lib", framework_resources(), "--output", work, *own, runtime)
        return work / "classes.dex"
    # dx desugars nothing. ONNX Runtime's Java 17 is lowered to Java 8, and then all lambdas to classes.
    tools, java8, lowered = jars("dex"), work / "java8.jar", work / "lowered.jar"
    steps = "downgrade", "-t", runtime, "-", "-cp", android, "shade", "-p", "facepad/lowered/", "-t", "-", java8
    java(work, tools / "jvmdowngrader-all.jar", "xyz.wagyourtail.jvmdg.cli.Main", "-c", 52, *steps)
    inputs = [f"-injars '{jar}'(**.class)" for jar in (*own, java8)] + [f"-libraryjars '{android}'(android/**)"]
    options = "-dontshrink", "-dontoptimize", "-dontobfuscate", "-dontpreverify", "-dontwarn", "-dontnote"
    java(
        work,
        tools / "proguard-base.jar",
        "proguard.ProGuard",
        *inputs,
        *options,
        "-target 1.6",
        f"-outjars '{lowered}'",
    )
    output = f"--output={work / 'classes.dex'}"
    java(
        work,
        tools / "dalvik-dx.jar",
        "com.android.dx.command.Main",
        "--dex",
        f"--min-sdk-version={api}",
        output,
        lowered,
    )
    return work / "classes.dex"


def link(apk: Path, manifest: Path, resources: list[Path], *options: object) -> None:
    compiled = [apk.with_suffix(f".{index}.zip") for index in range(len(resources))]
    for folder, archive in zip(resources, compiled, strict=True):
        run("aapt2", "compile", "--dir", folder, "-o", archive)
    sdks = "--min-sdk-version", PROPERTIES["minSdk"], "--target-sdk-version", PROPERTIES["targetSdk"]
    version = "--version-code", 1, "--version-name", PROPERTIES["version"]
    inputs = "-I", framework_resources(), "--manifest", manifest, *compiled
    run("aapt2", "link", "-o", apk, *sdks, *version, *options, *inputs)


def android_class_path(work: Path) -> list[Path]:
    return [jars("android") / "android-all.jar", jars("android") / "annotations.jar", work / "runtime/classes.jar"]


def compile_java(classes: Path, class_path: list[Path], *folders: Path) -> Path:
    sources = sorted(source for folder in folders for source in folder.rglob("*.java"))
    options = "-J-XX:TieredStopAtLevel=1", "--release", 8, "-encoding", "UTF-8", "-g", "-parameters", "-proc:none"
    run("javac", *options, "-cp", os.pathsep.join(map(str, class_path)), "-d", classes, *sources)
    return classes


def debug_key(output: Path) -> Path:
    """Kept, so that a new build installs over the last."""
    key = output / "debug.keystore"
    if not key.exists():
        identity = "-alias", "debug", "-dname", "CN=Android Debug", "-storepass", "android"
        run("keytool", "-genkeypair", "-keystore", key, "-keyalg", "RSA", "-validity", 10_000, *identity)
    return key


def publish(file: Path, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    return Path(shutil.copy(file, folder / f"{file.name}.tmp")).replace(folder / file.name)


def export(folder: Path, **options: str | None) -> Path:
    command = [sys.executable, "-m", "facepad._cli", "export", "--target", "android", "-o", str(folder)]
    command += [f"--{name}={value}" for name, value in options.items() if value]
    if subprocess.run(command, stdout=subprocess.PIPE).returncode:
        sys.exit(1)
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("product", choices=["desktop", "aar", "apk"])
    parser.add_argument("--model", help="a model file; the default is the built-in model")
    parser.add_argument("--recipe", help="in place of a model file, a recipe's name, such as small, or a TOML file")
    parser.add_argument("--abi", choices=ABIS, default=ABIS[0], help="the processor that the APK is for")
    parser.add_argument("--output", type=Path, default=ROOT / "build")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        if asked.product == "desktop":
            built = build_desktop(asked.output, work)
        else:
            exported = export(work / "exported", model=asked.model, recipe=asked.recipe)
            build = build_aar if asked.product == "aar" else functools.partial(build_apk, abi=asked.abi)
            built = build(asked.output, work, exported)
    print(f"Wrote {built} ({built.stat().st_size / 1e6:.1f} MB).")


if __name__ == "__main__":
    main()
