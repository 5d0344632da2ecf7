"""Comparing two pictures, templates as they are stored, and the template that a session merges."""

import io
import itertools

import numpy as np
import pytest
from PIL import Image

import facepad
from facepad._cli import verify
from facepad._frames.pictures import read_rgb
from facepad._frames.samples import portrait as grace
from facepad._runtime.templates import unwrap
from facepad.errors import InputError
from footage import turning, write_clip

SMALL = "--recipe", "small"


def jpeg(rgb):
    Image.fromarray(rgb).save(file := io.BytesIO(), "JPEG", quality=95)
    return file.getvalue()


def test_compare_takes_bytes_and_names_an_unfit_picture(small, portrait):
    same, other = (
        small.compare(jpeg(grace()), io.BytesIO(jpeg(grace()[20:]))),
        small.compare(jpeg(grace()), jpeg(portrait)),
    )
    assert same and not other and other.similarity < other.threshold < same.similarity
    assert same.first.template is None and same.second.template is None
    with pytest.raises(InputError, match="the second picture shows no face"):
        small.compare(jpeg(grace()), jpeg(portrait * 0))
    with pytest.raises(InputError, match="the first picture shows more than one face"):
        small.compare(jpeg(np.hstack([grace(), grace()])), jpeg(grace()))


def test_the_command_succeeds_only_for_one_person(run, london, shared):
    ada, again = london[0] / "neutral_front.jpg", london[0] / "smiling_left_3quarter.jpg"
    [line] = run("compare", ada, again, *SMALL, "--json").lines()
    assert line["match"] and line["similarity"] > line["threshold"] and line["second"]["path"] == str(again)
    assert "different people" in run("compare", ada, london[1] / ada.name, *SMALL, status=1).stdout
    glasses = [shared / f"data/faults/strangers_glasses_{which}.jpg" for which in "ab"]
    assert "different people" in run("compare", *glasses, *SMALL, status=1).stdout


def test_identify_is_true_only_for_a_live_match(gallery, london, samples):
    printed, live = samples / "print" / "minivision_F1.jpg", london[0] / "neutral_front.jpg"
    gallery.enroll("printed", printed.read_bytes())
    with live.open("rb") as file:
        gallery.enroll("live", file)
    found = [gallery.identify(photo) for photo in (printed, live.read_bytes(), london[1] / live.name)]
    assert [(each.match, bool(each)) for each in found] == [("printed", False), ("live", True), (None, False)]


def test_a_template_has_the_documented_form_and_fits_only_its_matcher(small):
    frame, identity = facepad.Frame.from_rgb(grace()), small.manifest.matcher["id"].encode()
    template, head = small.enroll(frame), b"FPTP\1" + bytes([len(identity)]) + identity
    assert template.startswith(head) and len(template) == len(head) + small.manifest.template_bytes
    assert small.check(frame, templates=[bytearray(template)]).similarities[0] > 0.5
    for wrong, message in [
        (template.replace(identity, identity[::-1]), "was made by the matcher"),
        (template.replace(b"FPTP\1", b"FPTP\2"), "upgrade facepad"),
        (template[:-1], "cut short"),
        (b"", "not made by this model's matcher"),
        (template.hex(), "is bytes, not str"),
    ]:
        with pytest.raises(InputError, match=message):
            small.check(frame, templates=[template, wrong])
        with pytest.raises(InputError, match=message):
            small.session(template=[wrong])


def cosine(model, *templates):
    one, other = (np.frombuffer(unwrap(template, model.manifest), np.uint8) - 128.0 for template in templates)
    return one @ other / np.linalg.norm(one) / np.linalg.norm(other)


def enrol_in_a_session(model, pictures):
    session = model.session(enroll=True, strictness=2)
    played = list(session.play((facepad.Frame.from_rgb(rgb), 66 * index) for index, rgb in enumerate(pictures)))
    assert session.result.verdict == "live"
    return session.result.template, [frame for frame, _ in played]


def test_a_merged_template_is_nearer_the_clean_face_than_any_frames_own(small, london):
    clean, rng = read_rgb(london[0] / "neutral_front.jpg")[0][::2, ::2].copy(), np.random.default_rng(0)
    noisy = (np.uint8((rgb + rng.normal(0, 4, rgb.shape)).clip(0, 255)) for rgb in turning(clean, 150))
    merged, frames = enrol_in_a_session(small, noisy)
    truth = small.enroll(facepad.Frame.from_rgb(clean))
    assert cosine(small, merged, truth) > max(cosine(small, small.enroll(frame), truth) for frame in frames)


def test_a_session_never_blends_two_faces(small, london):
    owner, other = (read_rgb(person / "neutral_front.jpg")[0][::2, ::2].copy() for person in london[:2])
    pictures = itertools.chain([other] * 3, turning(owner, 150))
    merged, _ = enrol_in_a_session(small, pictures)
    own, others = (small.enroll(facepad.Frame.from_rgb(rgb)) for rgb in (owner, other))
    assert cosine(small, merged, own) > 0.95 and cosine(small, merged, others) < cosine(small, own, others) + 0.05


def test_verify_takes_a_sessions_options_and_says_the_cause(run, gallery, london, tmp_path, monkeypatch):
    for name, person in zip(("ada", "bo"), london, strict=False):
        gallery.enroll(name, person / "neutral_front.jpg")
    pictures = turning(read_rgb(photo := london[0] / "smiling_front.jpg")[0][1::2, 1::2].copy(), 60)
    write_clip(tmp_path / "clip.mp4", pictures)
    clip, common = (tmp_path / "clip.mp4").rename(tmp_path / "blob"), ["--gallery", gallery.path, *SMALL]
    assert gallery.verify("ada", clip.read_bytes())
    assert "rejected (no_match)" in run("verify", "bo", clip, *common, status=1).stdout
    [line] = run("verify", "ada", clip, *common, "--strictness", 100, "--timeout-ms", 900, "--json", status=1).lines()
    assert line["reason"] == "timed_out"
    assert "needs a video or a camera" in run("verify", "ada", photo, *common, "--challenge", 1, status=1).stderr

    def camera_showing(pictures):
        frames = [(facepad.Frame.from_rgb(rgb), 66 * index) for index, rgb in enumerate(pictures)]
        monkeypatch.setattr(verify, "read_camera", {3: frames}.get)

    camera_showing(pictures)
    assert "3: accepted as ada" in run("verify", "ada", 3, *common).stdout
    assert "accepted" not in run("verify", "ada", 3, *common, "--challenge", 8, status=1).stdout
    camera_showing([rgb // 6 for rgb in pictures])
    done = run("verify", "ada", 3, *common, "--timeout-ms", 500, status=1)
    assert "rejected (timed_out: too_dark)" in done.stdout and "Find more light" in done.stderr
