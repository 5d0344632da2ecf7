"""A face's score. Cheap features give a first look, and costly ones a second only where it can change the verdict."""

from typing import NamedTuple

import numpy as np

from facepad._graph.ops.compose import branch
from facepad._graph.ops.sampler import Sampler
from facepad._graph.ops.tensor import Tensor, const, is_score, logit, op, where
from facepad._graph.stages.faces import Face
from facepad._graph.stages.interfaces import Feature
from facepad._graph.stages.loaded import Stages, own_score, vector_of

SURE_OF_ATTACK = 2.5
"""A still whose first look is this many logits under the attack threshold gets no second one."""


class ScorePlan(NamedTuple):
    """What a session asks of the next score. It is all zeros for a still."""

    in_session: Tensor
    wants_second_look: Tensor
    correction: Tensor
    """How many logits earlier second looks have put this face above its first."""


class Score(NamedTuple):
    value: Tensor
    has_second_look: Tensor
    correction: Tensor
    """How many logits this frame's second look is above its first."""


def has_second_look(stages: Stages) -> bool:
    features = [loaded.stage for loaded in stages.features]
    return any(stage.second_look for stage in features) and any(map(_gives_first_look, features))


def score_face(
    stages: Stages, frame: Sampler, face: Face, found: Tensor, is_fit: Tensor, plan: ScorePlan, attack_threshold: Tensor
) -> Score:
    """`is_fit` says that the frame has passed the quality gates."""
    vectors = {index: vector_of(loaded, frame, face) for index, loaded in enumerate(stages.features)}
    if not has_second_look(stages):
        return Score(branch(found, stages.score(*vectors.values()), const(np.nan)), const(False), const(0.0))

    cheap = {index: loaded for index, loaded in enumerate(stages.features) if _gives_first_look(loaded.stage)}
    shared = {index: vectors[index] for index in cheap}
    shared, first = branch(found, (shared, own_score([*cheap.values()], [*shared.values()])))
    # A classifier may have been trained on just the faces that the first look gets wrong.
    is_sure = const(False) if stages.classifier else logit(first) < logit(attack_threshold) - SURE_OF_ATTACK
    looks_again = found & where(plan.in_session, plan.wants_second_look & is_fit, ~is_sure)
    corrected = where(is_score(first), op.sigmoid(logit(first) + plan.correction), np.nan)
    value = branch(looks_again, stages.score(*(vectors | shared).values()), where(found, corrected, np.nan))
    return Score(value, looks_again, logit(value) - logit(first))


def _gives_first_look(feature: Feature) -> bool:
    return bool(feature.thresholds) and not feature.second_look
