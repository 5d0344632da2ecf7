import errno
import os

import numpy as np
import pytest
from matplotlib.cbook import get_sample_data
from PIL import Image

from facepad.evaluation.protocols.oulu_npu.simulate import write_mjpeg
from facepad.simulation.attack import close_up
from footage import turning


@pytest.fixture
def fill_disk(monkeypatch):
    """Gives the disk room for so many more files."""

    def fill(room):
        def fsync(_):
            if next(left, None) is None:
                raise OSError(errno.ENOSPC, "No space left on device")

        left = iter(range(room))
        monkeypatch.setattr(os, "fsync", fsync)

    return fill


@pytest.fixture(scope="session")
def captures(tmp_path_factory, portrait):
    """Class folders of four subjects, with simulated attacks. One subject's first take of each kind is a video.

    The live one shows a head that turns in depth, as a session needs.
    """
    root, rng = tmp_path_factory.mktemp("data") / "captures", np.random.default_rng(0)
    faces = portrait[:300, 90:360], np.asarray(Image.open(get_sample_data("grace_hopper.jpg")).reduce(2))
    for number, subject in enumerate(["ana", "ben", "cy", "di"]):
        face = faces[number % 2][:, :: 1 if number < 2 else -1]
        for kind in ("live", "print", "replay"):
            (folder := root / kind / subject).mkdir(parents=True)
            for take in range(2):
                rgb = np.ascontiguousarray(face[rng.integers(8) * 2 :, rng.integers(8) * 2 :])
                rgb = rgb if kind == "live" else close_up(rgb, kind, rng)
                if number == take == 0:
                    shaken = (np.roll(rgb, shift % 3, 1) for shift in range(40))
                    write_mjpeg(folder / "0.avi", turning(rgb, 40, 1000 / 30) if kind == "live" else shaken)
                else:
                    Image.fromarray(rgb).save(folder / f"{take}.png")
    return root
