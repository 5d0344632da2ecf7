"""Enrolling, verifying and identifying, on people whom the matcher was not tuned on."""

import subprocess
import sys

import cv2
import matching_sface
import numpy as np
import pytest
from PIL import Image
from skimage.transform import SimilarityTransform

import facepad
from facepad._frames.pictures import read_rgb
from facepad._gallery import search
from facepad._graph.model_file import with_thresholds
from facepad._runtime.engine import Engine
from facepad._runtime.templates import unwrap, wrap
from facepad.errors import InputError
from facepad.plugin import ARCFACE_POINTS, Choice, Thresholds
from harness import manual


def side_by_side(path, *photos):
    Image.fromarray(np.hstack([read_rgb(photo)[0][:, 100:-100] for photo in photos])).save(path)
    return path


def test_commands(run, london, tmp_path):
    ada, bo, stranger = london[:3]
    gallery = ["--gallery", tmp_path / "people.db"]
    assert run("enroll", "Ada", *ada.glob("neutral_*"), *gallery, "--json").lines() == [
        {"name": "Ada", "added": 3, "templates": 3}
    ]
    run("enroll", "Bo", bo / "neutral_front.jpg", *gallery)
    assert [(line["name"], line["templates"]) for line in run("gallery", "list", *gallery, "--json").lines()] == [
        ("Ada", 3),
        ("Bo", 1),
    ]

    [line] = run("verify", "Ada", ada / "smiling_front.jpg", *gallery, "--json").lines()
    assert line["accepted"] and line["verdict"] == "live" and line["similarity"] > line["threshold"]
    assert "rejected (no_match)" in run("verify", "Bo", ada / "smiling_front.jpg", *gallery, status=1).stdout
    assert "'Cy' is not in the gallery" in run("verify", "Cy", ada / "smiling_front.jpg", *gallery, status=1).stderr

    Image.new("RGB", (200, 200), "teal").save(wall := tmp_path / "wall.png")
    probes = [bo / "smiling_front.jpg", stranger / "smiling_front.jpg", wall, tmp_path / "missing.jpg"]
    known, unknown, faceless, missing = run("identify", *probes, *gallery, "--top", 2, "--json", status=1).lines()
    assert known["path"] == str(probes[0]) and known["match"] == "Bo"
    assert [candidate["name"] for candidate in known["candidates"]] == ["Bo", "Ada"]
    assert unknown["match"] is None and unknown["candidates"][0]["score"] >= unknown["candidates"][1]["score"]
    assert (faceless["match"], faceless["candidates"], faceless["reason"]) == (None, [], "no_face")
    assert "missing.jpg" in missing["error"]

    run("gallery", "remove", "Bo", *gallery)
    assert run("identify", probes[0], *gallery, "--json").lines()[0]["match"] is None
    assert "There is no gallery" in run("gallery", "list", "--gallery", tmp_path / "typo.db", status=1).stderr
    assert not (tmp_path / "typo.db").exists()


def test_the_manual(london, tmp_path, monkeypatch, capsys):
    photos = {"ada/front": "neutral_front", "ada/left": "neutral_left_3quarter", "ada/right": "neutral_right_3quarter"}
    links = {name: london[0] / f"{photo}.jpg" for name, photo in (photos | {"selfie": "smiling_front"}).items()}
    links |= {f"people/{person.name}/front": person / "neutral_front.jpg" for person in london[:3]}
    for name, photo in links.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / f"{name}.jpg").symlink_to(photo)
    for command in manual.commands("matching.md"):
        manual.run(command, tmp_path)
    assert np.asarray(Image.open(tmp_path / "compared.png"))[:240, -240:].std() > 20
    monkeypatch.chdir(tmp_path)
    exec(*manual.blocks("matching.md", "python"), {})
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == ["True", "True", "Ada"]
    assert [person[:2] for person in facepad.Gallery("people.db").people()] == [("Ada", 2)]


def test_photos_need_neither_plugins_nor_open3d(pipeline, portrait, tmp_path):
    pipeline.save(tmp_path / "model.onnx")
    Image.fromarray(portrait).save(tmp_path / "me.png")
    script = """
import sys
sys.modules.update(facepad_plugins=None, open3d=None, spox=None, onnx=None)
import facepad
gallery = facepad.Gallery("people.db", facepad.Pipeline.load("model.onnx"))
gallery.enroll("me", "me.png")
assert gallery.identify("me.png").match == "me" and gallery.verify("me", "me.png").similarity > 0.5
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)


def test_an_unfit_enrolment_adds_nothing(gallery, london, tmp_path):
    ada, bo = (person / "neutral_front.jpg" for person in london[:2])
    Image.new("RGB", (200, 200), "teal").save(tmp_path / "wall.png")
    Image.fromarray(read_rgb(ada)[0] // 5).save(tmp_path / "dark.png")
    for other, cause in [
        (bo, "does not seem to show the same person"),
        (tmp_path / "wall.png", "shows no face"),
        (tmp_path / "dark.png", "too dark"),
        (side_by_side(tmp_path / "both.png", ada, bo), "more than one face"),
        (tmp_path / "clip.mp4", "is a video"),
        (tmp_path / "missing.jpg", "Cannot read"),
    ]:
        with pytest.raises(InputError, match=f"{cause}") as refused:
            gallery.enroll("ada", ada, other)
        assert other.name in str(refused.value) and not gallery.path.exists()
    gallery.enroll("ada", ada)
    with pytest.raises(InputError, match="enrolled as 'ada'"):
        gallery.enroll("ada", bo)
    gallery.enroll("ada", bo, force=True)
    assert len(gallery.templates("ada")) == 2


def test_a_face_must_be_both_live_and_matching(gallery, london, samples, tmp_path):
    printed = samples / "print" / "minivision_F1.jpg"
    gallery.enroll("printed", printed)
    checked = gallery.verify("printed", printed)
    assert checked.similarity > checked.threshold and checked.result.verdict != "live" and not checked

    ada, stranger = (person / "neutral_front.jpg" for person in london[:2])
    gallery.enroll("ada", ada)
    both = side_by_side(tmp_path / "both.png", ada, stranger)
    assert gallery.verify("ada", both).result.reason == "several_faces" and gallery.identify(both).match is None
    held_up = read_rgb(stranger)[0].copy()
    held_up[:240, :240] = cv2.resize(read_rgb(ada)[0], (240, 240), interpolation=cv2.INTER_AREA)
    assert not gallery.verify("ada", facepad.Frame.from_rgb(held_up))


def test_other_liveness_stages_and_thresholds_keep_a_gallery_valid(gallery, london):
    gallery.enroll("ada", london[0] / "neutral_front.jpg")
    recalibrated = with_thresholds(gallery.pipeline.content, Thresholds(0.7, 0.1, "test"), (0.15, "test"))
    for model in (facepad.Pipeline(recalibrated), facepad.build(features=["minifasnet"])):
        assert facepad.Gallery(gallery.path, model).identify(london[0] / "smiling_front.jpg").match == "ada"


def test_a_shortlist_finds_one_person_among_thousands(gallery, london, noise):
    for number in range(20):
        gallery.add(f"nobody {number}", [noise() for _ in range(100)])
    gallery.enroll("ada", london[0] / "neutral_front.jpg")
    found = gallery.identify(london[0] / "smiling_front.jpg", top=3)
    assert (found.match, len(found.candidates)) == ("ada", 3)
    assert found.threshold > gallery.verify("ada", london[0] / "smiling_front.jpg").threshold


@pytest.mark.parametrize("count", [1, 10, 300])
def test_the_threshold_allows_for_the_gallerys_size(count):
    matcher = {"threshold": 0.2 + 0.05 * 3.0902, "stranger_similarity": 0.2}
    best = np.random.default_rng(0).normal(0.2, 0.05, (40_000, count)).max(1)
    assert 0.0005 < np.mean(best > search.threshold_among(count, matcher)) < 0.0015


def test_blank_and_random_templates_match_nobody(small, portrait, noise):
    size = small.manifest.template_bytes
    odd = [wrap(bytes([value]) * size, small.manifest) for value in (0, 1, 128, 255)] + [noise() for _ in range(20)]
    similarities = small.check(facepad.Frame.from_rgb(portrait), templates=odd).similarities
    assert size <= 64 * 1024 and max(similarities) < small.manifest.matcher["threshold"]


def test_accuracy_across_pose_and_expression(run, london, tmp_path):
    """A part of benchmarks/matching_accuracy.py."""
    people = london[:12]
    for name, photos in {"gallery": ["neutral_front"], "probes": ["smiling_front", "neutral_left_3quarter"]}.items():
        rows = [f"{person.name},{person / photo}.jpg" for person in people for photo in photos]
        (tmp_path / f"{name}.csv").write_text("\n".join(["subject,path", *rows]))
    [report] = run("evaluate", "matching", tmp_path / "gallery.csv", tmp_path / "probes.csv", "--json").lines()
    figures = report["experiments"]["all"]
    assert figures["rank_1"] >= 0.95 and figures["vr_at_0.001"] >= 0.85 and figures["far_at_threshold"] == 0


def test_calibrate_sets_the_matchers_threshold(run, pipeline, london, tmp_path):
    for person in london[:6]:
        (tmp_path / "people" / person.name).mkdir(parents=True)
        for photo in person.glob("*_front.jpg"):
            (tmp_path / "people" / person.name / photo.name).symlink_to(photo)
    done = run("calibrate", tmp_path / "people", "--far", 0.01, "-o", tmp_path / "model.onnx", "--json")
    assert "Too few people" in done.stderr and done.lines()[0]["verified"] == 1
    model = facepad.Pipeline.load(tmp_path / "model.onnx")
    before, after = pipeline.manifest, model.manifest
    assert after.matcher["id"] == before.matcher["id"] and after.thresholds == before.thresholds
    assert after.matcher["threshold"] != before.matcher["threshold"]
    templates = [model.check(person / "neutral_front.jpg", enroll=True).template for person in london[:6]]
    similarities = np.array(model.check(london[0] / "smiling_front.jpg", templates=templates).similarities)
    assert (similarities > after.matcher["threshold"]).tolist() == [True] + [False] * 5


def test_sface_agrees_with_the_published_network(london, tmp_path):
    published = Engine(matching_sface.published().SerializeToString())
    model = facepad.Pipeline.load(recipe="small", matcher="sface")
    photo = london[0] / "neutral_left_3quarter.jpg"
    result = model.check(photo, enroll=True)
    aligning = SimilarityTransform.from_estimate(np.array(result.face.points) - 0.5, ARCFACE_POINTS * 112 - 0.5)
    crop = cv2.warpAffine(cv2.GaussianBlur(read_rgb(photo)[0], (0, 0), 0.8), aligning.params[:2], (112, 112))
    [theirs] = published.run({"data": crop.transpose(2, 0, 1)[None].astype(np.float32)})["fc1"]
    ours = np.frombuffer(unwrap(result.template, model.manifest), np.uint8) - 128.0
    assert ours @ theirs / np.linalg.norm(ours) / np.linalg.norm(theirs) > 0.98

    gallery = facepad.Gallery(tmp_path / "people.db", model)
    gallery.enroll("ada", london[0] / "neutral_front.jpg")
    assert [gallery.identify(person / photo.name).match for person in london[:2]] == ["ada", None]


def test_onnx_embedding_makes_the_published_network_a_matcher(london, tmp_path):
    (tmp_path / "net.onnx").write_bytes(matching_sface.published().SerializeToString())
    options = {"path": tmp_path / "net.onnx", "size": 112, "channels": "rgb", "scale": 1, "threshold": 0.4}
    model = facepad.build("small", matcher=Choice("onnx-embedding", options))
    sface, ada = facepad.Pipeline.load(recipe="small", matcher="sface"), london[0] / "neutral_front.jpg"
    for person, is_ada in zip(london, (True, False), strict=False):
        ours, theirs = (each.compare(ada, person / "smiling_front.jpg") for each in (model, sface))
        assert (ours.match, ours.similarity) == (is_ada, pytest.approx(theirs.similarity, abs=0.005))
