"""What the graph accepts for enrolment, on every host: a refused picture has no template, and its reason says why."""

import cv2
import numpy as np
import pytest
from skimage import data

from core.test_quality import POOR, beside
from facepad import Frame
from facepad._frames.pictures import read_rgb
from facepad._frames.samples import portrait
from facepad._graph.vision.quality import REFUSALS


def enrol(model, rgb, **options):
    return model.check(Frame.from_rgb(np.ascontiguousarray(rgb)), enroll=True, **options)


@pytest.mark.parametrize("reason", ["no_face", "several_faces", "too_far", "too_dark", "too_bright", "blurred"])
def test_a_refused_picture_gives_its_reason_and_no_template(small, reason):
    result = enrol(small, POOR[reason])
    assert (result.reason, result.template) == (reason, None)
    assert reason == "no_face" or enrol(small, POOR[reason], ignore_quality=True).template


@pytest.mark.parametrize("reason", ["too_close", "no_color"])
def test_a_picture_that_cannot_be_judged_live_may_still_be_enrolled(small, reason):
    result = enrol(small, POOR[reason])
    assert result.reason == reason and result.template


def test_a_harmless_fault_does_not_hide_a_refusal(small):
    assert enrol(small, cv2.GaussianBlur(POOR["no_color"], (0, 0), 8)).reason == "blurred"


@pytest.mark.parametrize("quarter_turns", range(4))
@pytest.mark.parametrize(("scale", "is_grey"), [(1, False), (0.5, True)])
def test_an_identity_card_is_enrolled_from_its_main_portrait(small, shared, scale, is_grey, quarter_turns):
    card = read_rgb(shared / "data/faults/id_card.jpg")[0]
    card = cv2.resize(card, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    card = cv2.copyMakeBorder(card, 0, 600 - len(card), 0, 900 - card.shape[1], cv2.BORDER_REPLICATE)
    if is_grey:
        card[:] = card.mean(2, keepdims=True)
    result = enrol(small, np.rot90(card, quarter_turns))
    assert result.reason not in REFUSALS and result.face.box[2] > 100 * scale
    owner, stranger = (shared / "data/london" / person / "smiling_front.jpg" for person in ("002", "001"))
    similarities = [small.check(photo, templates=[result.template]).similarities[0] for photo in (owner, stranger)]
    assert similarities[0] > small.manifest.matcher["threshold"] > similarities[1]


def test_a_faint_copy_allows_enrolment_but_never_a_live_verdict(small):
    pair = beside(0.6)
    pair[:, 512:] = pair[:, 512:] // 2 + 115
    assert small.check(Frame.from_rgb(pair)).reason == "several_faces"
    result = enrol(small, pair)
    assert result.template and result.verdict == "undecided" and result.face.box[0] < 300


def test_a_second_person_of_like_size_is_refused_even_if_faint(small):
    result = enrol(small, np.hstack([portrait(), portrait() // 2 + 115]))
    assert (result.reason, result.template) == ("several_faces", None)


@pytest.mark.parametrize("picture", [data.coffee, data.brick, data.chelsea])
def test_given_points_must_lie_on_a_face_unless_quality_is_ignored(small, picture):
    rgb, eyes = np.atleast_3d(picture()) * np.ones(3, np.uint8), [[200, 130], [290, 130]]
    result = enrol(small, rgb, points=eyes)
    assert (result.verdict, result.reason, result.template) == ("undecided", "no_face", None)
    assert enrol(small, rgb, points=eyes, ignore_quality=True).template
