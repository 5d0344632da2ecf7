"""Judges one frame."""

from typing import NamedTuple

import numpy as np

from facepad._graph.ops.compose import branch, isolated
from facepad._graph.ops.inputs import Inputs
from facepad._graph.ops.sampler import Sampler
from facepad._graph.ops.tensor import Tensor, const, is_score, length, where
from facepad._graph.stages.loaded import Stages
from facepad._graph.vision import quality
from facepad._graph.vision.bars import without_bars
from facepad._graph.vision.locate import Located
from facepad._graph.vision.matching import Matching, match
from facepad._graph.vision.reasons import NO_REASON, either, first_failure
from facepad._graph.vision.scoring import Score, ScorePlan, score_face
from facepad.codes import Reason, Setting


class Judgement(NamedTuple):
    reason: Tensor
    """A reason code, from which `verdict_of` gives the verdict."""
    is_usable: Tensor
    """One face, of good quality, with a valid score."""
    score: Score
    quality: Tensor
    matching: Matching
    matched: Tensor
    eyes_are_shut: Tensor
    """In a session this may be a blink, so it leaves the frame usable and is not its reason."""


def judge(
    stages: Stages,
    inputs: Inputs,
    frame: Sampler,
    frame_is_valid: Tensor,
    located: Located,
    plan: ScorePlan,
    thresholds: Tensor,
) -> Judgement:
    """`thresholds` are those for live, for attack, and for a match."""
    is_face, is_given = located.found & (located.face.confidence >= 0.5), length(inputs.given_points) > 0
    ignores_quality, enrolls = (inputs.setting(name).equals(1) for name in (Setting.IGNORE_QUALITY, Setting.ENROLL))
    picture, face = without_bars(frame, located.face, located.found)
    measured = isolated("quality", quality.measure, picture, face, is_given | stages.detector.stage.can_track)
    advice = quality.advice(stages, picture, face, measured, located.has_second_face)
    measured, advice = branch(located.found, (measured, advice))

    def unless_ignored(code: Tensor) -> Tensor:
        return where(ignores_quality, NO_REASON, code)

    shut_eyes = unless_ignored(quality.first_outside(quality.OPEN_EYES, measured))
    advice = either(unless_ignored(advice), where(plan.in_session, NO_REASON, shut_eyes))
    is_fit = is_face & advice.equals(NO_REASON)
    score = score_face(stages, picture, face, located.found, is_fit, plan, thresholds[1])

    refusal = branch(enrolls, unless_ignored(_refusal(measured, located)), const(NO_REASON, np.int32))
    to_match = located._replace(found=is_face | (located.found & is_given & ignores_quality))
    matching = match(stages.matcher, frame, to_match, inputs.templates, enrolls & refusal.equals(NO_REASON))
    matched = (matching.similarities > thresholds[2]).any()

    is_valid = is_score(score.value)
    tests = [
        (is_valid, Reason.INVALID_SCORE),
        (~(score.value < thresholds[1]), Reason.LOOKS_LIKE_ATTACK),
        (matched | length(inputs.templates).equals(0), Reason.NO_MATCH),
        (score.value > thresholds[0], Reason.UNCERTAIN),
    ]
    presence = [
        (frame_is_valid, Reason.BAD_FRAME),
        (located.found & ~is_given, Reason.NO_FACE),
        (~located.has_second_face, Reason.SEVERAL_FACES),
        (quality.is_upright(face), Reason.SIDEWAYS),
        (~quality.is_covered(measured), Reason.FACE_COVERED),
    ]
    excuse = unless_ignored(quality.first_outside(quality.LIMITS_FOR_ATTACK, measured))
    judged = either(advice, where(score.value <= thresholds[0], excuse, NO_REASON))
    judged = either(judged, first_failure(tests, Reason.LOOKS_LIVE.code))
    judged = branch(enrolls & ~plan.in_session, either(refusal, _without_refusal(judged)), judged)
    reason = where(is_face, judged, first_failure(presence, Reason.TURNED_AWAY.code))
    eyes_are_shut = is_fit & ~shut_eyes.equals(NO_REASON)
    return Judgement(reason, is_fit & is_valid, score, measured, matching, matched, eyes_are_shut)


def _refusal(measured: Tensor, located: Located) -> Tensor:
    """The code of the first thing that would spoil a template, or `NO_REASON`."""
    poor_quality = quality.first_outside(quality.LIMITS_FOR_ENROLMENT, measured)
    return where(located.has_second_person, Reason.SEVERAL_FACES.code, poor_quality)


def _without_refusal(reason: Tensor) -> Tensor:
    """A photo that is enrolled never has a refusal's reason, though one may keep it from a verdict."""
    return where(reason.equals([refusal.code for refusal in quality.REFUSALS]).any(), Reason.UNCERTAIN.code, reason)
