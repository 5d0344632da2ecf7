"""Frames and the sampler, against OpenCV."""

import functools

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from facepad import FacepadError, Frame
from facepad._frames.buffers import FORMATS, camera_buffer
from facepad._frames.samples import portrait, selfie
from facepad._graph.ops.inputs import Inputs
from facepad._graph.vision.preview import upright_rgb
from facepad._runtime.engine import Engine
from facepad._runtime.inputs import frame_inputs
from facepad.plugin import Region, argument, to_model

SIDE = 24
NOISE = np.random.default_rng(0).integers(0, 256, (48, 64, 3), np.uint8)


@functools.cache
def cropper(**options):
    inputs, region = Inputs.declare(), argument(np.float32, 3, 2)
    crop = inputs.open_frame()[0].crop(Region(*region), SIDE, **options)
    engine = Engine(to_model(inputs._asdict() | {"region": region}, {"crop": crop}).SerializeToString())
    return lambda frame, *parts: engine.run(frame_inputs(frame) | {"region": np.float32(parts)})["crop"][0].transpose(
        1, 2, 0
    )


@given(st.floats(-10, 70), st.floats(-10, 60), st.floats(2, 90), st.floats(-3.2, 3.2))
def test_a_crop_is_opencvs_affine_warp(x, y, side, angle):
    cos, sin = np.cos(angle), np.sin(angle)
    steps = np.array([[cos, -sin], [sin, cos]]) * side / SIDE
    matrix = np.column_stack([steps, np.array([x, y]) - 0.5 - steps @ np.full(2, SIDE / 2 - 0.5)])
    flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    expected = cv2.warpAffine(np.float32(NOISE), matrix, (SIDE, SIDE), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    found = cropper(bilinear=True)(Frame.from_rgb(NOISE), (x, y), (side, side), (cos, sin))
    np.testing.assert_allclose(found, expected, atol=8)  # OpenCV may round places to 1/32 of a pixel


def test_supersampling_is_an_area_mean():
    found = cropper(supersample=2)(Frame.from_rgb(NOISE), (24, 24), (48, 48), (1, 0))
    np.testing.assert_allclose(found, cv2.resize(np.float32(NOISE[:, :48]), (SIDE, SIDE), interpolation=cv2.INTER_AREA))


def test_the_far_corner_of_50_megapixels_is_read_exactly():
    large = np.zeros((6144, 8192, 3), np.uint8)
    large[-SIDE:, -SIDE:] = NOISE[:SIDE, :SIDE]
    found = cropper()(Frame.from_rgb(large), (8192 - SIDE / 2, 6144 - SIDE / 2), (SIDE, SIDE), (1, 0))
    np.testing.assert_array_equal(found, NOISE[:SIDE, :SIDE])


@pytest.mark.parametrize("wild", [np.nan, np.inf, -1e30])
def test_a_wild_region_reads_inside_the_frame(wild):
    assert np.isfinite(cropper(bilinear=True)(Frame.from_rgb(NOISE), (wild, 3), (wild, wild), (wild, 0))).all()


@pytest.mark.parametrize(
    ("make", "code"),
    [(Frame.from_bgr, cv2.COLOR_RGB2BGR), (Frame.from_rgba, cv2.COLOR_RGB2RGBA), (Frame.from_bgra, cv2.COLOR_RGB2BGRA)],
)
@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_each_order_and_orientation_gives_the_upright_picture(make, code, rotation, mirrored):
    stored = np.rot90(cv2.cvtColor(NOISE[:, ::-1] if mirrored else NOISE, code), rotation // 90)
    np.testing.assert_array_equal(upright_rgb(make(stored, rotation=rotation, mirrored=mirrored)), NOISE)


@pytest.mark.parametrize(
    ("make", "code"),
    [
        (Frame.from_nv21, cv2.COLOR_YUV2RGB_NV21),
        (Frame.from_nv12, cv2.COLOR_YUV2RGB_NV12),
        (Frame.from_i420, cv2.COLOR_YUV2RGB_I420),
    ],
)
def test_yuv_is_converted_as_opencv_does(make, code):
    data = np.random.default_rng(1).integers(16, 236, (72, 64), np.uint8)
    found = upright_rgb(make(data.tobytes(), 64, 48, full_range=False))
    np.testing.assert_allclose(found, cv2.cvtColor(data, code), atol=1)


def test_bt709_red_is_red():
    planes = (np.full(count, value, np.uint8) for count, value in ((4, 63), (1, 102), (1, 240)))
    found = upright_rgb(Frame.from_yuv420(*planes, 2, 2, matrix="bt709", full_range=False))
    np.testing.assert_allclose(found[0, 0], [255, 0, 0], atol=1)


@given(st.sampled_from([0, 90, 180, 270]), st.booleans())
def test_odd_sides_keep_their_chroma_when_turned(rotation, mirrored):
    data = np.random.default_rng(2).integers(0, 256, 7 * 5 + 2 * 4 * 3, np.uint8)
    expected = np.rot90(upright_rgb(Frame.from_nv21(data, 7, 5)), -rotation // 90)
    found = upright_rgb(Frame.from_nv21(data, 7, 5, rotation=rotation, mirrored=mirrored))
    np.testing.assert_array_equal(found, expected[:, ::-1] if mirrored else expected)


def test_every_layout_gives_one_verdict_and_nearly_one_score(small):
    rgb = selfie(640, 480)
    upright = small.check(Frame.from_rgb(rgb))
    for kind in FORMATS:
        for turn in range(8):
            result = small.check(camera_buffer(rgb, kind, turn % 4 * 90, turn >= 4).to_frame())
            assert (result.verdict, result.score) == (upright.verdict, pytest.approx(upright.score, abs=0.04))
            np.testing.assert_allclose(result.face.points, upright.face.points, atol=2)


def test_androids_padded_planes_give_the_result_of_the_packed_frame(small):
    packed = cv2.cvtColor(selfie(864, 480), cv2.COLOR_RGB2YUV_I420).ravel()
    y, (u, v) = packed[: 864 * 480].reshape(480, 864), packed[864 * 480 :].reshape(2, 240, 432)

    def padded(rows, stride):
        return np.pad(rows, ((0, 0), (0, stride - rows.shape[1]))).ravel()[: rows.shape[1] - stride]

    luma, vu = padded(y, 896), padded(np.dstack([v, u]).reshape(240, 864), 896)
    assert (luma.size, vu[1:].size) == (430_048, 215_007)
    frames = [
        Frame.from_yuv420(luma, vu[1:], vu[:-1], 864, 480, y_row_stride=896, uv_row_stride=896, uv_pixel_stride=2),
        Frame.from_yuv420(luma, padded(u, 448), padded(v, 448), 864, 480, y_row_stride=896, uv_row_stride=448),
    ]
    expected = small.check(Frame.from_i420(packed, 864, 480))
    assert expected.face and [small.check(frame) for frame in frames] == [expected] * 2


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Frame.from_yuv420(bytes(63), bytes(16), bytes(16), 8, 8), "The Y plane has 63 bytes"),
        (lambda: Frame.from_yuv420(bytes(64), bytes(16), bytes(15), 8, 8), "The V plane has 15 bytes"),
        (lambda: Frame.from_yuv420(bytes(64), bytes(16), bytes(16), 8, 8, y_row_stride=4), "The Y plane's strides"),
        (lambda: Frame.from_nv21(bytes(100), 8, 8), "has 96 bytes, not 100"),
        (lambda: Frame.from_rgb(NOISE / 255), "must be uint8"),
        (lambda: Frame.from_rgb(NOISE[..., 0]), "shape"),
        (lambda: Frame.from_bgr(None), "not NoneType"),
        (lambda: Frame.from_rgb(NOISE[:0]), "sides must be 1 to"),
        (lambda: Frame.from_rgb(NOISE, rotation=45), "rotation"),
    ],
)
def test_a_wrong_buffer_is_named(make, message):
    with pytest.raises(FacepadError, match=message):
        make()


def test_a_bare_array_is_refused(small):
    with pytest.raises(FacepadError, match="channel order"):
        small.check(portrait())
    with pytest.raises(FacepadError, match="Expected a Frame"):
        small.session().update(portrait(), 0)
