"""The APK and the AAR, as far as they can be checked without Android."""

import hashlib
import re
import runpy
import shlex
import shutil
import struct
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest

import facepad
from facepad import Reason
from facepad.codes import GUIDANCE
from harness import manual
from platforms.hosts import ANDROID, BUILD, QUICK_JVM, ROOT, class_path, desktop_jar, jars, locked, need, run

APK = BUILD / "facepad-demo.apk"
AAR = BUILD / f"maven/facepad/facepad-android/{facepad.__version__}/facepad-android-{facepad.__version__}.aar"


def lines(page, program):
    return [line for block in manual.blocks(page, "sh") for line in block.splitlines() if line.startswith(program)]


@pytest.fixture(scope="module")
def apk(tmp_path_factory):
    """The APK's files, after `make apk RECIPE=small`."""
    need("make", "javac", "aapt2", "zipalign", "apksigner", "dexdump", "readelf")
    for profile in "android", "dex":
        jars(profile)
    APK.unlink(missing_ok=True)
    run("make", "--old-file=.venv/installed", "apk", "RECIPE=small", cwd=ROOT)
    folder = tmp_path_factory.mktemp("apk")
    shutil.unpack_archive(APK, folder, "zip")
    return folder


@pytest.fixture(scope="module")
def aar(apk, tmp_path_factory):
    AAR.unlink()
    run("make", "--old-file=.venv/installed", "aar", "RECIPE=small", cwd=ROOT)
    folder = tmp_path_factory.mktemp("aar")
    shutil.unpack_archive(AAR, folder, "zip")
    return folder


@pytest.fixture(scope="module")
def manifest(apk):
    return run("aapt2", "dump", "xmltree", "--file", "AndroidManifest.xml", APK)


def test_it_is_signed(apk):
    assert "(APK Signature Scheme v2): true" in run("apksigner", "verify", "--verbose", APK)


def test_native_libraries_are_aligned_to_16_kb(apk):
    with zipfile.ZipFile(APK) as archive, APK.open("rb") as raw:
        libraries = [entry for entry in archive.infolist() if entry.filename.endswith(".so")]
        assert {entry.filename.split("/")[1] for entry in libraries} == {"arm64-v8a"} and len(libraries) == 2
        for entry in libraries:
            raw.seek(entry.header_offset + 26)
            start = entry.header_offset + 30 + sum(struct.unpack("<HH", raw.read(4)))
            assert (entry.compress_type, start % 16384) == (zipfile.ZIP_STORED, 0)
            segments = re.findall(r"LOAD .* (0x\w+)$", run("readelf", "-lW", apk / entry.filename), re.MULTILINE)
            assert min(int(alignment, 16) for alignment in segments) >= 16384
        assert archive.getinfo("resources.arsc").compress_type == zipfile.ZIP_STORED  # or Android 11 refuses it


def test_it_has_only_the_camera_and_no_backup_or_telemetry(manifest):
    badging = run("aapt2", "dump", "badging", APK)
    assert re.findall(r"uses-permission: name='(.*?)'", badging) == ["android.permission.CAMERA"]
    assert "sdkVersion:'24'" in badging and "targetSdkVersion:'36'" in badging
    assert re.search(r"allowBackup\S*=false", manifest) and "debuggable" not in manifest
    assert "TelemetryInitializer" not in manifest and "facepad.android.NoTelemetry" in manifest


def test_the_runtime_declares_nothing_that_the_manifests_do_not_remove(apk):
    with zipfile.ZipFile(jars("android") / "onnxruntime-android.aar") as runtime:
        declared = re.findall(r'android:name="(.*?)"', runtime.read("AndroidManifest.xml").decode())
        assert b"ORT_DISABLE_TELEMETRY" in runtime.read("jni/arm64-v8a/libonnxruntime.so") or not declared
    ours = "".join(path.read_text() for path in ANDROID.glob("*/src/main/AndroidManifest.xml"))
    assert set(declared) <= set(re.findall(r'android:name="(.*?)"[^>]*tools:node="remove"', ours))


def test_the_dex_is_for_android_7_and_lacks_no_class(apk, manifest):
    run("dexdump", "-d", "-o", apk / "dump", apk / "classes.dex")
    code = (apk / "dump").read_text(errors="replace")
    assert "DEX version '037'" in code and "invoke-virtual" in code
    assert "invoke-custom" not in code and "invoke-polymorphic" not in code
    # These came with Java 9. A call compiles, and then crashes on Android.
    assert not re.search(r"Ljava/nio/\w+Buffer;\.(flip|clear|rewind|limit|position):\S*\)Ljava/nio/\w+Buffer;", code)
    assert "Ljava/nio/Buffer;.duplicate" not in code

    defined = set(re.findall(r"Class descriptor  : 'L(.*?);'", code))
    used = {name for name in re.findall(r"\|\w{4}: .*?L([\w/$]+);[.,]", code) if not re.match("android/|javax?/", name)}
    named = {name.replace(".", "/") for name in re.findall(r'name\S*="(facepad\.\w+\.\w+)"', manifest)}
    assert len(named) == 4 and used | named <= defined


def test_both_hold_the_model_that_python_runs(apk, aar, pipeline):
    for folder in apk, aar:
        assert hashlib.sha256((folder / "assets/facepad/model.onnx").read_bytes()).hexdigest() == pipeline.sha256


def test_the_library_with_the_small_model_is_under_8_mb(aar):
    assert sum(path.stat().st_size for path in aar.rglob("*") if path.is_file()) < 8e6
    assert {"AndroidManifest.xml", "classes.jar", "R.txt", "proguard.txt", "res"} <= {p.name for p in aar.iterdir()}


def test_the_pom_pins_the_runtime(aar):
    dependency = ElementTree.parse(AAR.with_suffix(".pom")).find("{*}dependencies/{*}dependency")
    assert dependency.findtext("{*}artifactId") == "onnxruntime-android"
    pinned = re.fullmatch(r"\[([\d.]+)\]", dependency.findtext("{*}version"))[1]
    assert f"`onnxruntime-android` {pinned}" in (ROOT / "docs/android.md").read_text()


def test_the_library_and_the_app_call_only_what_android_7_has(aar, tmp_path):
    tools = jars("android")
    sources = [*ANDROID.glob("app/**/*.java"), tmp_path / "R.java"]
    uses = {kind: set() for kind in ("id", "layout", "string")}
    for kind, name in re.findall(r"\bR\.(\w+)\.(\w+)", "".join(path.read_text() for path in sources[:-1])):
        uses[kind].add(name)
    holders = "".join(f"static class {kind} {{ static int {','.join(names)}; }}" for kind, names in uses.items())
    sources[-1].write_text(f"package facepad.demo; class R {{ {holders} }}")
    shutil.unpack_archive(aar / "classes.jar", tmp_path / "classes", "zip")
    libraries = class_path(tools / "android-all.jar", tools / "annotations.jar", aar / "classes.jar")
    run("javac", "--release", 8, "-cp", libraries, "-d", tmp_path / "classes", *sources)

    sniffer = class_path(tools / "animal-sniffer.jar", tools / "asm.jar")
    check = Path(__file__).parent / "java/ApiCheck.java", tools / "android-api-level-24.signature"
    run("java", *QUICK_JVM, "-cp", sniffer, *check, tmp_path / "classes")


def test_the_manuals_kotlin_compiles(aar, tmp_path):
    by_reason = "fun resource(result: facepad.Result): Int = facepad.android.Guidance.of(result.reason)"
    for index, code in enumerate([*manual.blocks("android.md", "kotlin"), by_reason]):
        (tmp_path / f"Example{index}.kt").write_text(code)
    sources = sorted(tmp_path.glob("*.kt"))
    kotlin = jars("kotlin")
    libraries = class_path(jars("android") / "android-all.jar", aar / "classes.jar", kotlin / "kotlin-stdlib.jar")
    compiler = "-cp", kotlin / "*", "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler", "-no-stdlib", "-no-reflect"
    run("java", *QUICK_JVM, *compiler, "-cp", libraries, "-d", tmp_path, *sources)
    assert (tmp_path / "Analyser.class").exists()


def test_the_manuals_adb_command_names_an_activity_that_only_adb_starts(manifest):
    [start] = lines("on-device-evaluation.md", "adb shell am start")
    activity = start.split()[-1].replace("/", "")
    [entry] = [part for part in manifest.split("E: ") if f'"{activity}"' in part]
    assert "android.permission.DUMP" in entry and re.search(r"exported\S*=true", entry)


def test_the_manuals_desktop_commands_run(tmp_path):
    desktop_jar()
    for command in manual.commands("android.md"):
        manual.run(command, tmp_path)
    assert (tmp_path / "android_demo/build/assets/facepad/model.onnx").exists()
    with locked():
        run(*shlex.split(*lines("android.md", "python3")), cwd=ROOT)
    commands = (line.replace("android_demo", shlex.quote(str(ANDROID))) for line in lines("android.md", "java"))
    self_test, benchmark = (run(*shlex.split(command), cwd=tmp_path) for command in commands)
    assert "Self-test passed" in self_test
    assert [line.split()[0] for line in benchmark.splitlines()] == ["ms", "check", "session", "enroll", "verify"]


def test_the_generated_sources_are_current():
    for path, source in runpy.run_path(ANDROID / "generate.py")["sources"]().items():
        assert path.read_text(encoding="utf-8") == source, "Run android_demo/generate.py."


def test_each_reason_in_a_running_session_has_a_string_with_the_models_text():
    strings = ElementTree.parse(ANDROID / "library/src/main/res/values/guidance.xml").iter("string")
    texts = {string.get("name"): string.text for string in strings}
    source = (ANDROID / "library/src/main/java/facepad/android/Guidance.java").read_text()
    cases = dict(re.findall(r"case (\w+): return R\.string\.(\w+);", source))
    endings = GUIDANCE[Reason.LOOKS_LIVE], GUIDANCE[Reason.UNCERTAIN]
    expected = {reason: text for reason, text in GUIDANCE.items() if text not in endings}
    assert {reason: texts[cases.get(reason.name, "facepad_hold_still")] for reason in expected} == expected
