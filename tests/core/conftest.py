import numpy as np
import pytest
from PIL import Image

from core.test_onnx_cnn import save_network
from facepad._frames.samples import portrait
from facepad.simulation.attack import close_up
from footage import turning, write_clip


@pytest.fixture
def users_folder(tmp_path):
    """The files that the manual's examples name. The attacks are simulated."""
    rng, live = np.random.default_rng(0), portrait()
    for number in range(6):
        take = np.ascontiguousarray(live[number * 6 : 450, number * 6 :, :])
        for label, rgb in {"live": take, "spoof": close_up(take, ("print", "replay")[number % 2], rng)}.items():
            (folder := tmp_path / "captures" / label / f"person{number % 3}").mkdir(parents=True, exist_ok=True)
            Image.fromarray(rgb).save(folder / f"{number}.png")
    (tmp_path / "photos").mkdir()
    for name in ("selfie.jpg", "selfie.png", "photos/one.jpg"):
        Image.fromarray(live).save(tmp_path / name, quality=95)
    write_clip(tmp_path / "clip.mp4", turning(live, 24))
    save_network(tmp_path / "net.onnx", np.eye(3))
    return tmp_path
