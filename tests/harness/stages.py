"""Stages that build in no time."""

import numpy as np

from facepad.plugin import Detections, Detector, Feature, Region, const


class Middle(Detector):
    """Builds much faster than a real one."""

    def detect(self, frame):
        return Detections(const([[80.0, 60, 100, 100]]), const([1.0]), const(np.full((1, 5, 2), 100.0)))


class Colours(Feature):
    def crop(self, frame, face):
        return frame.crop(Region.around(face.box, 1), 4).reshape(-1)

    def describe(self, crop):
        return crop
