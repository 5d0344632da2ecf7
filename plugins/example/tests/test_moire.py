import numpy as np
from facepad_moire import SIDE, Moire

from facepad.plugin import compile_function
from facepad.testing import check_plugin, portrait


def test_passes_the_conformance_checks():
    check_plugin("moire")


def test_faint_stripes_raise_the_peak_of_their_own_ring():
    skin = np.float32(portrait()[200 : 200 + SIDE, 220 : 220 + SIDE, 1])
    stripes = np.float32(4 * np.sin(2 * np.pi * 34 / SIDE * np.arange(SIDE)))
    describe = compile_function(Moire(rings=12).describe, skin)
    rise = (describe(skin + stripes) - describe(skin))[12:]
    assert rise.argmax() == 34 * 2 * 12 // SIDE and rise.max() > 2
