"""The view, the camera code and the demo under Robolectric, with real pictures reaching the model.

The cases are in robolectric/. They leave screenshots in android_demo/build/screenshots.
"""

import re
import shutil
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps

from facepad import Verifier
from footage import turning
from platforms import material
from platforms.hosts import ANDROID, BUILD, QUICK_JVM, class_path, jars, need, run
from verifier.attempts import Clock

JDK = BUILD / "tools/jdk21/lib/jvm/bin"
"""Android 16's classes need Java 21."""
ANDROIDS = {24: ("android", "7.0.0_r1-robolectric-r1"), 36: ("robolectric", "16-robolectric-13921718-2")}
OPENED = "java.lang", "java.io", "java.util", "java.security", "jdk.internal.access"


def write_clips(folder, samples):
    def framed(name, size=(480, 640)):
        return np.asarray(ImageOps.fit(Image.fromarray(material.picture(samples / name, 1280)), size))

    live, wide = framed(material.LIVE), np.pad(framed(material.LIVE, (360, 480)), [(0, 0), (140, 140), (0, 0)], "edge")
    clips = {
        "live": turning(live, 16, 100),
        "live-wide": turning(wide, 16, 100),
        "stranger": turning(framed(material.STRANGER), 16, 100),
        "print": material.handheld(framed("print/minivision_F1.jpg", (488, 648)), 16),
        "dark": [live // 10],
        "dark-wide": [wide // 10],
    }
    for name, frames in clips.items():
        (folder / name).mkdir(parents=True)
        for index, rgb in enumerate(frames):
            np.insert(rgb, 0, 255, axis=2).tofile(folder / name / str(index))


def write_photos(folder, samples):
    """A 9-megapixel photo, and a picture that is red at its top left, stored in each EXIF orientation."""
    photo = Image.fromarray(material.picture(samples / material.LIVE_AGAIN, 1920))
    photo.resize((2250, 4000)).save(folder / "photo.jpg")
    upright, turn = Image.new("RGB", (64, 32)), Image.Transpose
    upright.paste("red", (0, 0, 16, 16))
    stored = turn.FLIP_LEFT_RIGHT, turn.ROTATE_180, turn.FLIP_TOP_BOTTOM, turn.TRANSPOSE
    for orientation, way in enumerate([None, *stored, turn.ROTATE_90, turn.TRANSVERSE, turn.ROTATE_270], 1):
        exif, path = Image.Exif(), folder / f"orientation-{orientation}.jpg"
        exif[ExifTags.Base.Orientation] = orientation
        (upright if way is None else upright.transpose(way)).save(path, exif=exif)
        assert ImageOps.exif_transpose(Image.open(path)).getpixel((4, 4))[0] > 200


@pytest.fixture(scope="module")
def phone(samples, exported, tmp_path_factory):
    """A folder with the built demo, the compiled cases and what they film."""
    need("javac", "aapt2", JDK)
    folder, tools = tmp_path_factory.mktemp("phone"), jars("robolectric")
    for profile, version in ANDROIDS.values():
        (folder / f"android-all-{version}.jar").symlink_to(*jars(profile).glob("*android-all.jar"))
    # Robolectric's builder of attributes opens the newest Android that it knows, only for the attributes' numbers.
    (folder / "android-all-17-robolectric-16653203.jar").symlink_to(*tools.glob("*android-all.jar"))
    build = "import build, pathlib, sys; build.build_classes(*map(pathlib.Path, sys.argv[1:]))"
    run(sys.executable, "-c", build, folder, folder, exported, cwd=ANDROID)
    for library in tools.glob("*.aar"):
        zipfile.ZipFile(library).extract("classes.jar", folder / library.stem)
    (settings := folder / "cases/com/android/tools/test_config.properties").parent.mkdir(parents=True)
    settings.write_text("android_merged_manifest=app.xml\nandroid_resource_apk=resources.apk\n")
    sources = sorted((Path(__file__).parent / "robolectric").glob("*.java"))
    run(JDK / "javac", f"-J{QUICK_JVM[0]}", "-proc:none", "-cp", libraries(folder), "-d", folder / "cases", *sources)

    write_clips(folder / "clips", samples)
    write_photos(folder, samples)
    shutil.rmtree(BUILD / "screenshots", ignore_errors=True)
    (BUILD / "screenshots").mkdir()
    (folder / "screenshots").symlink_to(BUILD / "screenshots")
    return folder


def libraries(folder):
    own = folder / "cases", folder / "app.jar", folder / "aar/classes.jar", jars("desktop") / "onnxruntime.jar"
    androidx = (folder / library.stem / "classes.jar" for library in jars("robolectric").glob("*.aar"))
    return class_path(*own, *androidx, jars("robolectric") / "*")


@pytest.mark.parametrize("api", ANDROIDS)
def test_the_view_and_the_demo(phone, api, pipeline):
    verifier = Verifier(phone / "tickets.db", pipeline, clock=Clock())
    (phone / f"evidence-{api}.ticket").write_text(verifier.issue(challenge=0))
    (phone / "cases/robolectric.properties").write_text(f"sdk={api}\n")
    settings = {
        "offline": "true",
        "dependency.dir": phone,
        "usePreinstrumentedJars": "false",
        "graphicsMode": "NATIVE" if api >= 26 else "LEGACY",
        "conscryptMode": "OFF",
    }
    options = [f"-Drobolectric.{name}={value}" for name, value in settings.items()]
    options += [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in OPENED]
    cases = "org.junit.runner.JUnitCore", "phone.ViewTest", "phone.DemoTest"
    report = run(JDK / "java", *QUICK_JVM, *options, "-cp", libraries(phone), *cases, cwd=phone)
    assert re.search(r"^OK \(\d\d tests\)", report, re.MULTILINE)
    assert verifier.verify((phone / f"evidence-{api}").read_bytes()).verdict == "live"
