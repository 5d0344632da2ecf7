"""Judges one frame."""

from typing import NamedTuple

import numpy as np

from facepad.codes import Reason, Setting, Verdict
from facepad.graph import quality
from facepad.graph.compose import branch, isolated
from facepad.graph.inputs import Inputs
from facepad.graph.locate import Located, Track
from facepad.graph.matching import Matching, match
from facepad.graph.quality import first_failure
from facepad.graph.sampler import Sampler
from facepad.graph.stages import Stages
from facepad.graph.tensor import Tensor, const, length, where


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
    matching = match(stages.matcher, frame, located, inputs.templates, inputs.setting(Setting.ENROLL).equals(1))
    matched = (matching.similarities > thresholds[2]).any()

    is_face, is_valid = located.found & (face.confidence >= 0.5), (score >= 0) & (score <= 1)
    reason = first_failure(
        [
            (is_valid, Reason.INVALID_SCORE),
            (~(score < thresholds[1]), Reason.LOOKS_LIKE_ATTACK),
            (matched | length(inputs.templates).equals(0), Reason.NO_MATCH),
            (score > thresholds[0], Reason.UNCERTAIN),
        ],
        Reason.LOOKS_LIVE,
    )
    missing = where(frame_is_sound, const(Reason.NO_FACE.code, np.int32), Reason.BAD_FRAME.code)
    reason = where(is_face, where(advice > 0, advice, reason), missing)
    is_usable = is_face & advice.equals(0) & is_valid
    return Judgement(reason, is_usable, score, measured, matching, matched)


def verdict_of(reason: Tensor) -> Tensor:
    verdicts = {Reason.LOOKS_LIVE: Verdict.LIVE, Reason.LOOKS_LIKE_ATTACK: Verdict.ATTACK}
    return const([verdicts.get(known, Verdict.UNDECIDED).code for known in Reason], np.int32)[reason]
