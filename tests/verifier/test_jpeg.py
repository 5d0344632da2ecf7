"""The graph's JPEG encoder, against libjpeg."""

import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy.fft import idctn
from skimage.metrics import peak_signal_noise_ratio

from facepad._graph.ops import jpeg
from facepad._graph.ops.compose import argument, to_model
from facepad._runtime.engine import Engine
from facepad._verifier.evidence import RecordedFrame


@pytest.fixture(scope="module")
def encode():
    inputs = {"rgb": argument(np.float32, 3, "height", "width"), "coarseness": argument(np.float32)}
    engine = Engine(to_model(inputs, jpeg.encode(*inputs.values())._asdict()).SerializeToString())

    def run(rgb, coarseness):
        feed = {"rgb": np.ascontiguousarray(rgb.transpose(2, 0, 1), "f"), "coarseness": np.array(coarseness, "f")}
        file, planes = engine.run(feed).values()
        return file.tobytes(), planes

    return run


def decoded(file):
    return np.asarray(Image.open(io.BytesIO(file)))


def assert_libjpeg_gives_the_same_planes(file, planes):
    y, u, v = RecordedFrame(0, file).decode().planes
    differences = np.abs(np.concatenate([y, u[::3], v[::3]]).astype(int) - planes)
    assert differences.max() <= 1
    assert np.count_nonzero(differences) <= 2 + differences.size / 2000


@pytest.mark.parametrize(("coarseness", "quality"), [(6, 80), (12, 50)])
def test_a_portrait_is_smaller_and_closer_than_libjpeg_makes_it(encode, portrait, coarseness, quality):
    rgb, theirs = portrait[:368, :480], io.BytesIO()
    Image.fromarray(rgb).save(theirs, "JPEG", quality=quality)
    file, planes = encode(rgb, coarseness)
    assert len(file) < theirs.tell() * 1.05
    assert peak_signal_noise_ratio(rgb, decoded(file)) > peak_signal_noise_ratio(rgb, decoded(theirs.getvalue()))
    assert_libjpeg_gives_the_same_planes(file, planes)


@given(st.integers(1, 5), st.integers(1, 5), st.floats(0.1, 300), st.sampled_from([0, 3, 60, 999]), st.integers(0, 99))
def test_libjpeg_reads_any_noise_as_the_graph_does(encode, across, down, coarseness, noise, seed):
    rng = np.random.default_rng(seed)
    rgb = rng.normal(rng.uniform(0, 255, 3), noise, (16 * down, 16 * across, 3)).clip(0, 255)
    file, planes = encode(rgb, coarseness)
    assert decoded(file).shape == rgb.shape
    assert_libjpeg_gives_the_same_planes(file, planes)


def test_every_run_of_zeros_and_the_largest_steps_are_coded(encode):
    waves = idctn(np.eye(64).reshape(64, 8, 8)[:63] * 400, axes=(1, 2), norm="ortho") + 128
    grey = np.hstack([*waves, np.zeros((8, 8)), np.full((8, 8), 255), np.zeros((8, 8))])
    rgb = np.tile(grey[:, :, None], (2, 1, 3)).round().astype(np.uint8)
    for coarseness, error in ((0.1, 2), (4, 3)):
        file, planes = encode(rgb, coarseness)
        assert np.abs(decoded(file).astype(int) - rgb).max() <= error
        assert_libjpeg_gives_the_same_planes(file, planes)
