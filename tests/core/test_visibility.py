"""A covered face and shut eyes. The network was trained on none of these people."""

import numpy as np
import pytest
import quality_edits
from skimage import data

from core.stages import registry_with, scoring, scripted
from facepad import Frame, build
from facepad._frames.pictures import read_rgb
from facepad._frames.samples import portrait
from facepad.plugin import Detector
from facepad_plugins.mediapipe_face import MediapipeFace


def edited(rgb, edit, seed=0):
    return edit(rgb, scripted().check(scoring(rgb, 0.99)).face, np.random.default_rng(seed))


@pytest.fixture(scope="module")
def sitters(shared):
    return [read_rgb(photo)[0] for photo in sorted(shared.glob("data/london/*/neutral_front.jpg"))[::7]]


@pytest.mark.parametrize("name", ["half_hidden", "strangers_mask_a", "strangers_mask_b"])
def test_a_covered_face_gets_advice_and_is_not_enrolled(small, shared, name):
    photo = shared / f"data/faults/{name}.jpg"
    result, enrolled = small.check(photo), small.check(photo, enroll=True)
    assert (result.verdict, result.reason, result.guidance) == ("undecided", "face_covered", "Uncover your face")
    assert (enrolled.reason, enrolled.template) == ("face_covered", None)


@pytest.mark.parametrize("cover", quality_edits.COVERS)
def test_a_cover_is_seen_whatever_the_score(cover):
    assert scripted().check(scoring(edited(portrait(), quality_edits.COVERS[cover]), 0.99)).reason == "face_covered"


@pytest.mark.parametrize("dress", quality_edits.DRESS)
def test_glasses_a_fringe_a_beard_and_a_headscarf_pass(sitters, dress):
    dressed = [edited(rgb, quality_edits.DRESS[dress], seed) for seed, rgb in enumerate(sitters)]
    assert [scripted().check(scoring(rgb, 0.99)).reason for rgb in dressed] == ["looks_live"] * len(sitters)


def test_every_sitter_can_be_enrolled_from_three_views(small, shared):
    photos = list(shared.glob("data/london/*/neutral_*.jpg"))
    assert len(photos) == 3 * 68
    assert [photo for photo in photos if not small.check(photo, enroll=True).template] == []


def test_smiling_eyes_are_not_shut(shared):
    photos = shared.glob("data/london/*/smiling_front.jpg")
    assert {scripted().check(scoring(read_rgb(photo)[0], 0.99)).reason for photo in photos} == {"looks_live"}


def test_shut_eyes_are_neither_verified_nor_enrolled(small, sitters):
    for rgb in sitters:
        shut, template = Frame.from_rgb(edited(rgb, quality_edits.shut_eyes)), small.enroll(Frame.from_rgb(rgb))
        verified, enrolled = small.check(shut, templates=[template]), small.check(shut, enroll=True)
        assert (verified.reason, enrolled.reason, enrolled.template) == ("eyes_shut", "eyes_shut", None)


def test_a_real_blink_is_seen(small, samples):
    assert small.check(samples / "bona_fide/visagetrack_17010785486603196.jpg").reason == "eyes_shut"


def test_a_blink_is_no_fault_in_a_session():
    session, shut = scripted().session(), edited(portrait(), quality_edits.shut_eyes)
    assert scripted().check(scoring(shut, 0.99)).reason == "eyes_shut"
    assert session.update(scoring(shut, 0.99), 0).reason == "hold_still"


def test_given_points_must_lie_on_a_face_even_if_the_detector_cannot_tell():
    class Rough(Detector):
        detect = MediapipeFace.detect

    model = build(detector="rough", features=["corner"], matcher="none", registry=registry_with(rough=Rough))
    eyes = scripted().check(scoring(portrait(), 0.99)).face.points[:2]
    assert model.check(scoring(portrait(), 0.99), points=eyes).verdict == "live"
    assert model.check(scoring(data.coffee(), 0.99), points=eyes).verdict == "undecided"
