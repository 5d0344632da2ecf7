"""Java, ARM64 and WebAssembly replay what Python has just answered on real pictures."""

import csv
import itertools

import pytest

from facepad._frames.buffers import FORMATS, camera_buffer
from facepad_export.self_test import Case
from footage import turning
from platforms.browser import in_page
from platforms.hosts import BUILD, QUICK_JVM, desktop_jar, java_runner, java_self_test, need, run
from platforms.material import LIVE, LIVE_AGAIN, PRINT, STRANGER, handheld, picture, with_cases

ROTATIONS = 0, 90, 180, 270


def front(rgb):
    return camera_buffer(rgb, "camera2", 270)


def stills(samples, layouts):
    pictures = itertools.cycle(sorted(samples.glob("*/[dms]*"), key=lambda path: path.name[::-1]))
    return [
        Case(f"{path.name} as {layout}", [camera_buffer(picture(path)[1:, 1:], *layout)])
        for path, layout in zip(pictures, layouts, strict=False)
    ]


def matching(samples):
    again, stranger = (front(picture(samples / name)) for name in (LIVE_AGAIN, STRANGER))
    return [
        Case("enrol", [front(picture(samples / LIVE))], {"enroll": 1}),
        Case("same person", [again], verifies=True),
        Case("stranger", [stranger], verifies=True),
    ]


def session(samples, name, frame_ms, **settings):
    """A print sways, as does a face that is held `still`. Any other head turns."""
    verifies, still = settings.pop("verifies", False), settings.pop("still", name == PRINT)
    rgb, count = picture(samples / name), round(3000 / frame_ms)
    frames = list(map(front, handheld(rgb, count) if still else turning(rgb, count, frame_ms)))
    return Case(f"{name} {settings} {verifies}", frames, {"session": 1} | settings, verifies, frame_ms)


@pytest.fixture(scope="module")
def cases(samples):
    webcam = [front(picture(path)) for path in sorted(samples.glob("bona_fide/visagetrack_1701078*"))]
    return [
        *stills(samples, itertools.product(FORMATS, ROTATIONS, (False, True))),
        *matching(samples),
        session(samples, LIVE, 33, enroll=1),
        session(samples, LIVE, 100, verifies=True),
        session(samples, STRANGER, 350, verifies=True),
        session(samples, LIVE, 200, still=True, timeout_ms=2500),
        session(samples, PRINT, 100),
        session(samples, LIVE, 200, challenge_count=2, challenge_seed=2**52 - 1, action_limit_ms=1000),
        Case("webcam clip", webcam, {"session": 1, "strictness": 5}, frame_ms=130),
    ]


def final_reasons(folder):
    """Those of the sessions in a folder's self-test, and those of the rows that match the host's own template."""
    rows = list(csv.DictReader((folder / "self-test.tsv").read_text().splitlines()[1:], delimiter="\t"))
    endings = {row["reason"] for row in rows if row["final"] == "1" and row["settings"].startswith("1")}
    return endings, {row["reason"] for row in rows if row["template"] == "own"}


def web_self_test(folder):
    [outcome] = in_page(folder, "return selfTest(pipeline)")
    assert outcome["passed"] == ("Self-test passed" in outcome["report"])
    return outcome["report"]


def arm64_self_test(folder):
    root = BUILD / "tools" / "arm64"
    need("qemu-aarch64-static", root)
    emulator = "qemu-aarch64-static", "-cpu", "cortex-a76", "-L", root
    java = next(root.glob("usr/lib/jvm/java-*-openjdk-arm64/bin/java"))
    return run(*emulator, java, *QUICK_JVM, "-jar", desktop_jar(), "self-test", folder, cwd=folder)


def assert_passed(report):
    print(report)
    assert "Self-test passed" in report


def test_java(cases, pipeline, exported, tmp_path):
    assert_passed(java_self_test(with_cases(exported, tmp_path, pipeline, cases)))
    endings, matches = final_reasons(tmp_path)
    assert {"looks_live", "looks_like_attack", "timed_out", "no_match", "challenge_failed"} <= endings
    assert {"looks_live", "no_match"} <= matches


def test_webassembly(cases, pipeline, site, tmp_path):
    assert_passed(web_self_test(with_cases(site, tmp_path, pipeline, cases)))


def test_arm64(samples, pipeline, exported, tmp_path):
    """Emulation is slow, so each format and each rotation comes once, not in every pair."""
    layouts = zip(FORMATS, itertools.cycle(ROTATIONS), strict=False)
    sessions = session(samples, LIVE, 350), session(samples, PRINT, 350)
    cases = [*stills(samples, layouts), *matching(samples)[:2], *sessions]
    assert_passed(arm64_self_test(with_cases(exported, tmp_path, pipeline, cases)))


@pytest.mark.parametrize("self_test", [java_self_test, arm64_self_test, web_self_test])
def test_the_default_model(self_test, samples, default_pipeline, default_site, tmp_path):
    """A live verdict needs every network in the model, so the still and the session both run them all."""
    cases = [Case("still", [front(picture(samples / LIVE))]), session(samples, LIVE, 350)]
    if self_test is not arm64_self_test:
        cases += [*stills(samples, [("camera2", 270)] * 8), session(samples, PRINT, 100)]
    assert_passed(self_test(with_cases(default_site, tmp_path, default_pipeline, cases)))
    assert "looks_live" in final_reasons(tmp_path)[0]


@pytest.mark.parametrize("host", ["java", "web"])
def test_the_self_test_notices_each_kind_of_difference(host, request, pipeline, samples, tmp_path):
    exported = request.getfixturevalue("exported" if host == "java" else "site")
    table = with_cases(exported, tmp_path, pipeline, matching(samples)[:2]) / "self-test.tsv"
    title, header, *rows = (line.split("\t") for line in table.read_text().splitlines())
    for row, column in zip(rows, ["score", "similarities"], strict=False):
        row[header.index(column)] = str(float(row[header.index(column)]) + 0.002)
    rows[2][header.index("reason")] = "too_far"
    table.write_text("".join("\t".join(row) + "\n" for row in [title, header, *rows]))

    report = java_runner("self-test", tmp_path, status=1) if host == "java" else web_self_test(tmp_path)
    summary, score, similarity, reason = report.splitlines()
    assert "FAILED" in summary
    assert score.startswith("enrol: score") and "similarities" in similarity and "too_far" in reason
