"""A real face that comes with every installation, for the demo, the benchmark and the plugin checks."""

from importlib.resources import as_file, files

import numpy as np
from PIL import Image, ImageOps

from facepad._frames.frame import Bytes
from facepad._frames.pictures import read_rgb


def portrait() -> Bytes:
    """Return RGB (600, 512, 3): the US Navy's public-domain photo of Grace Hopper, which Matplotlib ships."""
    with as_file(files("matplotlib") / "mpl-data/sample_data/grace_hopper.jpg") as path:
        return read_rgb(path)[0]


def selfie(width: int, height: int) -> Bytes:
    """Return the portrait, cut to the `width` and `height` of a camera's frame."""
    return np.asarray(ImageOps.fit(Image.fromarray(portrait()), (width, height), centering=(0.5, 0.15)))
