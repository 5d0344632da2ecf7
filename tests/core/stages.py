"""Stages whose output a test controls, so that the logic around them is tested apart from any network's accuracy."""

import contextlib
import functools
from unittest.mock import patch

import numpy as np

import facepad
from facepad._graph.session.tracking import PreviousFrame
from facepad.plugin import Feature, Finding, Registry, SessionStep, Thresholds, const


class CornerScore(Feature):
    """The score is painted in the frame's first pixel. 255 is no score at all."""

    thresholds = Thresholds(0.7, 0.3, "For tests.")

    def crop(self, frame, face):
        return frame.sample(const([[0.5, 0.5]]), bilinear=False)

    def describe(self, crop):
        return crop[0] / 250 * ((255 - crop[0]) / (255 - crop[0]))

    def own_score(self, vector):
        return vector[0]


class CostlyCornerScore(CornerScore):
    """Its score is in that pixel's green."""

    second_look = True

    def describe(self, crop):
        return super().describe(crop[1:])


def scoring(rgb, score, second=None):
    painted = rgb.copy()
    painted[0, 0] = [255 if np.isnan(given) else round(given * 250) for given in (score, second or score, score)]
    return facepad.Frame.from_rgb(painted)


def registry_with(**plugins):
    registry = Registry()
    for name, stage in {"corner": CornerScore, "costly": CostlyCornerScore, **plugins}.items():
        registry.add(name, stage)
    return registry


class NoSignsNeeded(SessionStep):
    def __init__(self, detector):
        pass

    def initial_state(self):
        return {}

    def step(self, state, observation):
        return state, Finding()


def build(features=("corner",), *, matcher="none", needs_signs=False, **plugins):
    """The built-in detector, quality gates and sessions around these features, with a `gate` or a `step` class.

    Unless it `needs_signs`, a repeated still passes for video and no frame is skipped, so that the other rules are
    tested apart from those.
    """
    added = {f"{kind}s": [kind] for kind in plugins}
    with contextlib.ExitStack() as patches:
        if not needs_signs:
            patches.enter_context(patch("facepad._graph.session.skipping.STEP_EVERY_MS", 0))
            patches.enter_context(patch("facepad._graph.session.session.SignsOfLife", NoSignsNeeded))
            patches.enter_context(patch.object(PreviousFrame, "is_frozen", return_value=const(False)))
        return facepad.build(features=features, matcher=matcher, registry=registry_with(**plugins), **added)


scripted = functools.cache(build)
