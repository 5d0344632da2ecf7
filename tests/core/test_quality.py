"""Poor captures get advice, and never a verdict."""

import csv

import cv2
import numpy as np
import pytest
from quality_edits import with_poster

from core.filming import Head
from core.stages import scoring, scripted
from facepad import Frame, build
from facepad._frames.pictures import read_rgb
from facepad._frames.samples import portrait, selfie
from facepad.plugin import Detections, Registry, concat
from facepad_plugins.mediapipe_face import MediapipeFace

LIVE_SAMPLES = "minivision_T1.jpg", "debruine_45cm.jpg", "specdiff_Example1_live_background.JPG"


def exposed(rgb, gain):
    return (rgb * np.float32(gain)).clip(0, 255).astype(np.uint8)


def zoomed(rgb, factor, shift=(0, 0)):
    """About the portrait's face."""
    matrix = cv2.getRotationMatrix2D((265, 230), 0, factor)
    matrix[:, 2] += shift
    return cv2.warpAffine(rgb, matrix, rgb.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


def beside(share):
    """The portrait, and another one `share` of its size."""
    other = cv2.resize(portrait(), None, fx=share, fy=share, interpolation=cv2.INTER_AREA)
    return np.hstack([portrait(), np.pad(other, ((0, 600 - len(other)), (0, 0), (0, 0)), "edge")])


POOR = {
    "no_face": np.full((480, 640, 3), 120, np.uint8),
    "several_faces": beside(0.6),
    "too_far": cv2.resize(portrait(), None, fx=0.19, fy=0.19, interpolation=cv2.INTER_AREA),
    "too_close": portrait()[100:400, 175:355],
    "cut_off": portrait()[:, 215:],
    "too_dark": exposed(portrait(), 0.1),
    "too_bright": exposed(portrait(), 2.5),
    "blurred": cv2.GaussianBlur(portrait(), (0, 0), 6),
    "no_color": cv2.cvtColor(portrait(), cv2.COLOR_RGB2GRAY)[..., None].repeat(3, 2),
}


@pytest.mark.parametrize("score", [0.99, 0.01])
@pytest.mark.parametrize("reason", POOR)
def test_a_poor_frame_gets_advice_whatever_its_score(reason, score):
    result = scripted().check(scoring(POOR[reason], score))
    assert (result.verdict, result.reason) == ("undecided", reason)
    assert (result.score is None) == (result.face is None) == (reason == "no_face")


def test_a_tinted_infrared_picture_has_no_colour(pipeline):
    grey = cv2.cvtColor(portrait(), cv2.COLOR_RGB2GRAY)
    assert pipeline.check(Frame.from_gray(grey)).reason == "no_color"
    assert pipeline.check(Frame.from_rgb(exposed(grey[..., None], [1, 0.8, 0.95]))).reason == "no_color"


def test_a_face_in_profile_is_turned_away(pipeline, shared, open3d):
    head = Head(pipeline, shared / "data/scans/james/james.obj")
    assert scripted().check(scoring(head.picture(55, 0), 0.99)).reason == "turned_away"


def test_the_largest_face_is_judged_and_a_small_bystander_is_ignored():
    result = scripted().check(scoring(beside(0.35), 0.99))
    assert result.verdict == "live" and result.face.box[0] < 300


def test_a_second_face_too_small_for_the_first_look_is_noticed():
    wide = np.pad(beside(0.6), ((0, 300), (0, 800), (0, 0)), "edge")
    assert scripted().check(scoring(wide, 0.99)).reason == "several_faces"


@pytest.mark.parametrize("name", LIVE_SAMPLES)
def test_a_live_face_in_bad_light_or_blurred_is_never_an_attack(pipeline, samples, name):
    rgb = read_rgb(samples / "bona_fide" / name)[0]
    width = pipeline.check(Frame.from_rgb(rgb)).face.box[2]
    spoilt = {
        "too_dark": exposed(rgb, 0.1),
        "too_bright": exposed(rgb, 2.5),
        "blurred": cv2.GaussianBlur(rgb, (0, 0), width / 40),
    }
    for advice, picture in spoilt.items():
        result = pipeline.check(Frame.from_rgb(picture))
        assert result.reason in (advice, "no_face") or (advice, result.verdict) == ("too_bright", "live"), advice


@pytest.mark.parametrize(("factor", "shift"), [(1.2, (0, 0)), (1, (40, 0)), (1, (-40, 40))])
def test_the_score_is_steady_as_the_face_grows_or_moves_by_a_fifth(pipeline, factor, shift):
    before, after = (pipeline.check(Frame.from_rgb(rgb)) for rgb in (portrait(), zoomed(portrait(), factor, shift)))
    assert (after.verdict, after.score) == (before.verdict, pytest.approx(before.score, abs=0.15))


def test_a_face_that_fills_the_frame_is_no_attack(pipeline):
    assert pipeline.check(Frame.from_rgb(zoomed(selfie(480, 640), 2))).reason in (
        "looks_live",
        "uncertain",
        "too_close",
        "cut_off",
    )


def test_the_gates_pass_every_skin_tone_down_to_half_the_light(shared):
    with (shared / "data/london/people.csv").open() as table:
        people = list(csv.DictReader(table))
    assert {"black", "white"} <= {person["face_eth"] for person in people}
    for person in people:
        rgb = read_rgb(shared / "data/london" / person["face_id"] / "neutral_front.jpg")[0]
        assert [scripted().check(scoring(exposed(rgb, gain), 0.99)).reason for gain in (1, 0.5)] == [
            "looks_live"
        ] * 2, person


def test_a_doubtful_detection_does_not_hide_a_sure_face_and_is_not_ignored():
    class WithFalseAlarm(MediapipeFace):
        def detect(self, frame):
            alarm = [0, 300, 290, 290], 0.6, np.zeros((5, 2))
            return Detections(
                *(concat([found, [more]]) for found, more in zip(super().detect(frame), alarm, strict=True))
            )

    registry = Registry()
    registry.add("alarmed", WithFalseAlarm)
    result = build(detector="alarmed", registry=registry, matcher="none").check(Frame.from_rgb(portrait()))
    assert result.reason == "several_faces" and result.score is not None and result.face.box[1] < 200


def test_a_white_backdrop_is_no_fault():
    before_white = np.pad(
        exposed(portrait(), 1.1)[90:370, 160:370], ((150, 150), (200, 200), (0, 0)), constant_values=255
    )
    assert scripted().check(scoring(before_white, 0.99)).reason == "looks_live"


@pytest.mark.parametrize(
    ("advice", "picture"),
    [("blurred", cv2.GaussianBlur(portrait(), (0, 0), 4.5)), ("too_bright", exposed(portrait(), 1.9))],
)
def test_mild_blur_or_glare_allows_live_but_excuses_a_low_score(advice, picture):
    reasons = [scripted().check(scoring(picture, score)).reason for score in (0.99, 0.5, 0.01)]
    assert reasons == ["looks_live", advice, advice]


@pytest.mark.parametrize("corner", [(0, 0), (400, 830), (760, 1640)])
@pytest.mark.parametrize("width", [75, 100])
def test_a_small_face_in_a_large_frame_is_found(width, corner):
    small = cv2.resize(portrait(), None, fx=width / 202, fy=width / 202, interpolation=cv2.INTER_AREA)
    margins = [
        (start, side - start - size) for start, side, size in zip(corner, (1080, 1920), small.shape, strict=False)
    ]
    face = scripted().check(scoring(np.pad(small, [*margins, (0, 0)], "edge"), 0.99)).face
    assert face.box[2] == pytest.approx(width, rel=0.15)


@pytest.mark.parametrize("person", ["001", "025", "042", "090", "135"])
def test_a_face_on_a_poster_is_a_second_face(shared, person):
    rgb = read_rgb(shared / "data/samples/bona_fide/minivision_T1.jpg")[0]
    poster = read_rgb(shared / "data/london" / person / "neutral_front.jpg")[0]
    edit = with_poster(poster, scripted().check(scoring(poster, 0.99)).face)
    beside_poster = edit(rgb, scripted().check(scoring(rgb, 0.99)).face, np.random.default_rng(0))
    assert scripted().check(scoring(beside_poster, 0.99)).reason == "several_faces"
