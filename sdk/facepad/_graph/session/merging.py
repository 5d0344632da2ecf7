"""The template that an enrolling session hands over: its live frames' mean embedding, or else its best frame's."""

from typing import NamedTuple, Self

import numpy as np

from facepad._graph.ops.compose import branch
from facepad._graph.ops.tensor import Tensor, const, length, where
from facepad._graph.stages.embedding import EmbeddingMatcher, embedding_in, template_of
from facepad._graph.stages.findings import Observation
from facepad._graph.stages.interfaces import Matcher
from facepad._graph.stages.loaded import LoadedStage


class Merged(NamedTuple):
    total: Tensor
    """The sum of one person's embeddings. It is empty for a matcher whose templates cannot be averaged."""
    votes: Tensor
    """The frames that showed this person, less those that showed another."""

    @classmethod
    def initial(cls, matcher: LoadedStage[Matcher] | None) -> Self:
        size = matcher.stage.template_bytes if matcher and isinstance(matcher.stage, EmbeddingMatcher) else 0
        return cls(const(np.zeros(size)), const(0.0))


def step(
    old: Merged, matcher: LoadedStage[Matcher] | None, seen: Observation, template: Tensor, is_best: Tensor
) -> tuple[Merged, Tensor, Tensor]:
    """The next state, the template so far, and whether the host should keep it in place of the last."""
    has_template = length(template) > 0
    if not (matcher and isinstance(matcher.stage, EmbeddingMatcher)):
        return old, template, is_best & has_template
    kept = old._replace(votes=where(seen.is_same_face, old.votes, 0))
    added = _add(kept, embedding_in(template.reshape(matcher.stage.template_bytes)), matcher.stage.threshold)
    counts = seen.looks_live & has_template
    new, merged = branch(counts, (added, template_of(added.total)), (kept, template))
    return new, merged, counts


def _add(old: Merged, embedding: Tensor, threshold: float) -> Merged:
    """A majority vote. Two faces are never blended, as the blend would match both."""
    is_first, agrees = old.votes < 1, (old.total * embedding).sum() > old.total.norm() * threshold
    total = where(is_first, embedding, where(agrees, old.total + embedding, old.total))
    return Merged(total, old.votes + where(is_first | agrees, 1.0, -1.0))
