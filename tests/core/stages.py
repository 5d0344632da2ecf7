"""Stages whose output a test controls, so that the logic around them is tested apart from any network's accuracy."""

import functools

import numpy as np

import facepad
from facepad.plugin import Feature, Registry, Thresholds, const


class CornerScore(Feature):
    """The score is painted in the frame's first pixel. 255 is no score at all."""

    thresholds = Thresholds(0.7, 0.3, "For tests.")

    def crop(self, frame, face):
        return frame.sample(const([[0.5, 0.5]]), bilinear=False)

    def describe(self, crop):
        return crop[0] / 250 * ((255 - crop[0]) / (255 - crop[0]))

    def own_score(self, vector):
        return vector[0]


def scoring(rgb, score):
    painted = rgb.copy()
    painted[0, 0] = 255 if np.isnan(score) else round(score * 250)
    return facepad.Frame.from_rgb(painted)


@functools.cache
def scripted():
    """The built-in detector, quality gates and sessions, around `CornerScore`."""
    registry = Registry()
    registry.add("corner", CornerScore)
    return facepad.build(features=["corner"], matcher="none", registry=registry)
