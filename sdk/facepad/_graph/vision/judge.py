"""Judges one frame."""

from typing import NamedTuple

import numpy as np

from facepad._graph.ops.compose import branch, isolated
from facepad._graph.ops.inputs import Inputs
from facepad._graph.ops.sampler import Sampler
from facepad._graph.ops.tensor import Tensor, length, where
from facepad._graph.stages.loaded import Stages
from facepad._graph.vision import quality
from facepad._graph.vision.locate import Located, Track
from facepad._graph.vision.matching import Matching, match
from facepad._graph.vision.reasons import first_failure
from facepad.codes import Reason, Setting


class Judgement(NamedTuple):
    reason: Tensor
    """A reason code, from which `verdict_of` gives the verdict."""
    is_usable: Tensor
    """One face, of good quality, with a valid score."""
    score: Tensor
    quality: Tensor
    matching: Matching
    matched: Tensor


def judge(
    stages: Stages,
    inputs: Inputs,
    frame: Sampler,
    frame_is_sound: Tensor,
    located: Located,
    track: Track,
    thresholds: Tensor,
) -> Judgement:
    """`thresholds` are those for live, for attack, and for a match."""
    face = located.face
    measured = branch(located.found, isolated("quality", quality.measure, frame, face))
    advice = quality.advice(measured, located.has_rival)
    advice = where(inputs.setting(Setting.IGNORE_QUALITY).equals(1), 0, advice)
    kept_score = where(located.found, track.score, np.nan)
    score = branch(located.found & ~track.keeps_score, stages.score(stages.vector(frame, face)), kept_score)
    is_face, is_given = located.found & (face.confidence >= 0.5), length(inputs.given_points) > 0
    to_match = located._replace(found=is_face | (located.found & is_given))
    matching = match(stages.matcher, frame, to_match, inputs.templates, inputs.setting(Setting.ENROLL).equals(1))
    matched = (matching.similarities > thresholds[2]).any()

    is_valid = (score >= 0) & (score <= 1)
    reason = first_failure(
        [
            (is_valid, Reason.INVALID_SCORE),
            (~(score < thresholds[1]), Reason.LOOKS_LIKE_ATTACK),
            (matched | length(inputs.templates).equals(0), Reason.NO_MATCH),
            (score > thresholds[0], Reason.UNCERTAIN),
        ],
        Reason.LOOKS_LIVE,
    )
    presence = [
        (frame_is_sound, Reason.BAD_FRAME),
        (located.found & ~is_given, Reason.NO_FACE),
        (~located.has_rival, Reason.SEVERAL_FACES),
    ]
    missing = first_failure(presence, Reason.TURNED_AWAY)
    reason = where(is_face, where(advice > 0, advice, reason), missing)
    is_usable = is_face & advice.equals(0) & is_valid
    return Judgement(reason, is_usable, score, measured, matching, matched)
