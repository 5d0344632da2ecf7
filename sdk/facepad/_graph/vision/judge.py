"""Judges one frame."""

from typing import NamedTuple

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
    picture, face = without_bars(frame, located.face, located.found)
    measured = isolated("quality", quality.measure, picture, face)
    advice = quality.advice(stages, picture, face, measured, located.has_second_face)
    measured, advice = branch(located.found, (measured, advice))
    ignores_quality, enrolls = (inputs.setting(name).equals(1) for name in (Setting.IGNORE_QUALITY, Setting.ENROLL))
    advice, is_refused = branch(enrolls, _for_enrolment(advice, measured, located), (advice, const(False)))
    advice, is_refused = where(ignores_quality, NO_REASON, advice), is_refused & ~ignores_quality
    is_fit = is_face & advice.equals(NO_REASON)
    score = score_face(stages, picture, face, located.found, is_fit, plan, thresholds[1])

    to_match = located._replace(found=is_face | (located.found & is_given & ignores_quality))
    matching = match(stages.matcher, frame, to_match, inputs.templates, enrolls & ~is_refused)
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
    ]
    judged = either(advice, first_failure(tests, Reason.LOOKS_LIVE.code))
    reason = where(is_face, judged, first_failure(presence, Reason.TURNED_AWAY.code))
    return Judgement(reason, is_fit & is_valid, score, measured, matching, matched, const(False))


def _for_enrolment(advice: Tensor, measured: Tensor, located: Located) -> tuple[Tensor, Tensor]:
    """The advice, and whether enrolment is refused. A photo that is enrolled never has a refusal's reason."""
    refusal = quality.enrolment_refusal(measured, located.has_second_person)
    sounds_refused = advice.equals([reason.code for reason in quality.REFUSALS]).any()
    return either(refusal, where(sounds_refused, Reason.UNCERTAIN.code, advice)), ~refusal.equals(NO_REASON)
