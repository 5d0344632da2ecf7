"""Bars around the picture, and faces that are not upright."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.stages import scoring, scripted
from facepad import Frame
from facepad._frames.buffers import camera_buffer
from facepad._frames.pictures import read_rgb
from facepad._frames.samples import portrait
from facepad._graph.ops.compose import to_model
from facepad._graph.ops.inputs import Inputs
from facepad._graph.vision.bars import bar_widths
from facepad._runtime.engine import Engine
from facepad._runtime.inputs import frame_inputs

_INPUTS = Inputs.declare()
_BARS = Engine(to_model(_INPUTS._asdict(), {"widths": bar_widths(_INPUTS.open_frame()[0])}).SerializeToString())
WIDTH = st.just(0) | st.integers(12, 300)


def found_bars(frame):
    return _BARS.run(frame_inputs(frame))["widths"]


def barred(rgb, left, top, right, bottom, colour=(0, 0, 0)):
    return cv2.copyMakeBorder(rgb, top, bottom, left, right, cv2.BORDER_CONSTANT, value=colour)


@given(WIDTH, WIDTH, st.booleans(), st.sampled_from([(0, 0, 0), (255, 255, 255), (0, 177, 64)]), st.integers(70, 100))
def test_bars_of_any_colour_are_measured_through_compression(portrait, first, second, is_across, colour, quality):
    widths = (first, 0, second, 0) if is_across else (0, first, 0, second)
    lifted = portrait // 2 + 60  # no part of the picture has a bar's colour
    jpeg = cv2.imencode(".jpg", barred(lifted, *widths, colour), [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
    np.testing.assert_allclose(found_bars(Frame.from_rgb(cv2.imdecode(jpeg, 1))), widths, atol=3)


def test_bars_are_found_in_a_rotated_camera_buffer(portrait):
    frame = camera_buffer(barred(portrait // 2 + 60, 64, 20, 0, 40), "camera2", 270).to_frame()
    np.testing.assert_allclose(found_bars(frame), (64, 20, 0, 40), atol=2)


def test_a_plain_studio_wall_is_no_bar(shared):
    files = [*(shared / "data/london").glob("*/neutral_front.jpg"), *(shared / "data/samples").glob("*/debruine_*")]
    assert [file for file in files if found_bars(Frame.from_rgb(read_rgb(file)[0])).any()] == []


@pytest.mark.parametrize("size", [(1, 1), (2, 2), (31, 500), (64, 64)])
def test_a_flat_or_tiny_frame_has_no_bars(size):
    assert not found_bars(Frame.from_rgb(np.zeros((*size, 3), np.uint8))).any()


@pytest.mark.parametrize("widths", [(200, 0, 200, 0), (0, 90, 0, 90)])
def test_bars_change_neither_the_result_nor_the_faces_place(pipeline, portrait, widths):
    plain, result = (pipeline.check(Frame.from_rgb(rgb)) for rgb in (portrait, barred(portrait, *widths, (128,) * 3)))
    assert (result.verdict, result.score) == (plain.verdict, pytest.approx(plain.score, abs=0.05))
    np.testing.assert_allclose(result.face.points, np.add(plain.face.points, widths[:2]), atol=3)


@pytest.mark.parametrize("quarter_turns", [1, 2, 3])
@pytest.mark.parametrize("score", [0.1, 0.9])
def test_a_face_that_is_not_upright_asks_to_turn_the_camera(quarter_turns, score):
    result = scripted().check(scoring(np.rot90(portrait(), quarter_turns), score))
    assert (result.verdict, result.reason, result.guidance) == ("undecided", "sideways", "Turn the camera upright")


@pytest.mark.parametrize(("degrees", "reason"), [(-35, "looks_live"), (35, "looks_live"), (55, "turned_away")])
def test_a_tilted_head_is_judged_or_asked_to_face_the_camera(degrees, reason):
    tilted = cv2.warpAffine(portrait(), cv2.getRotationMatrix2D((256, 240), degrees, 1), (512, 600), None, 1, 2)
    assert scripted().check(scoring(tilted, 0.9)).reason == reason
