from pathlib import Path

import numpy as np
import pytest
import skimage.data
from skimage.metrics import structural_similarity

from facepad.simulation import media, paint, simulate_attack, simulate_camera

PORTRAIT = skimage.data.astronaut()[:256, 100:356]
BOX = (70, 70, 105, 105)
KINDS = ["print", "replay"]


@pytest.mark.parametrize("kind", KINDS)
def test_an_attack_follows_its_seed_and_leaves_the_input_alone(kind):
    picture = PORTRAIT.copy()
    first, again, other = (simulate_attack(picture, BOX, kind, np.random.default_rng(seed)) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
    assert np.array_equal(picture, PORTRAIT)


@pytest.mark.parametrize("kind", KINDS)
def test_any_picture_and_box_give_a_picture_of_the_same_shape(kind):
    for seed in range(100):
        rng = np.random.default_rng(seed)
        height, width = rng.integers(16, 200, 2)
        picture = PORTRAIT[:height, :width, ::-1]  # not contiguous
        size = rng.uniform(8, 250, 2)
        box = (*(rng.random(2) * (width, height) - size / 2), *size)
        attack = simulate_camera(simulate_attack(picture, box, kind, rng), rng)
        assert (attack.shape, attack.dtype) == (picture.shape, np.uint8)


def test_a_large_picture_is_reduced():
    large = paint.resize(PORTRAIT, (3000, 4000))
    assert simulate_attack(large, (800, 1100, 1200, 1600), "replay", np.random.default_rng(0)).shape == (1280, 960, 3)


def test_the_camera_changes_the_picture_but_moves_nothing():
    for seed in range(20):
        seen = simulate_camera(PORTRAIT, np.random.default_rng(seed))
        in_place, shifted = (
            structural_similarity(PORTRAIT, np.roll(seen, step, (0, 1)), channel_axis=2) for step in (0, 3)
        )
        assert shifted < in_place < 0.999


def test_ink_has_less_range_than_the_photo():
    for seed in range(20):
        grey = media.inked(PORTRAIT, np.random.default_rng(seed), strength=1) @ paint.LUMA
        assert grey.min() > (PORTRAIT @ paint.LUMA).min() + 3


@pytest.mark.parametrize(
    ("picture", "box", "kind", "message"),
    [
        (PORTRAIT / 255, BOX, "print", "uint8"),
        (PORTRAIT[..., 0], BOX, "print", "RGB"),
        (PORTRAIT[:8], BOX, "print", "16 pixels"),
        (PORTRAIT, BOX, "mask", "'print' or 'replay'"),
        (PORTRAIT, (900, 0, 50, 50), "print", "centred in the picture"),
        (PORTRAIT, (np.nan, 0, 50, 50), "print", "centred in the picture"),
        (PORTRAIT, (9, 9, 0, 0), "print", "8 pixels"),
    ],
)
def test_bad_input_is_named(picture, box, kind, message):
    with pytest.raises(ValueError, match=message):
        simulate_attack(picture, box, kind, np.random.default_rng(0))


def test_the_manuals_example_prints_what_it_says(capsys):
    page = (Path(__file__).parents[1] / "docs" / "simulator.md").read_text()
    exec(page.split("```python\n")[1].split("```")[0], {})
    assert capsys.readouterr().out == "attack\n"
