"""Enrolment and matching, which run only when they are asked for."""

from typing import NamedTuple

import numpy as np

from facepad._graph.ops.compose import branch
from facepad._graph.ops.sampler import Sampler
from facepad._graph.ops.tensor import Tensor, const, length, op
from facepad._graph.stages.interfaces import Matcher
from facepad._graph.stages.loaded import LoadedStage
from facepad._graph.vision.locate import Located


class Matching(NamedTuple):
    similarities: Tensor
    """(N,), or empty when nothing was compared."""
    template: Tensor
    """Empty unless it was asked for."""


def match(
    matcher: LoadedStage[Matcher] | None, frame: Sampler, located: Located, templates: Tensor, enroll: Tensor
) -> Matching:
    nothing = Matching(const(np.zeros(0)), const(np.zeros(0, np.uint8)))
    if matcher is None:
        return nothing
    stage = matcher.stage
    compare = located.found & (length(templates) > 0) & op.shape(templates)[1].equals(stage.template_bytes)
    enroll = located.found & enroll
    description = branch(compare | enroll, matcher.build(stage.describe, frame, located.face))
    similarities = matcher.build(stage.compare, description, templates.reshape(-1, stage.template_bytes))
    template = matcher.build(stage.enroll, description)
    return Matching(
        branch(compare, matcher.expect("similarities", similarities, ("N",)), nothing.similarities),
        branch(enroll, matcher.expect("a template", template, (stage.template_bytes,), np.uint8), nothing.template),
    )
