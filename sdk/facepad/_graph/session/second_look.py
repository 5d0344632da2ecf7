"""When a session runs its costly features, and what it remembers of them."""

from typing import NamedTuple, Self

from facepad._graph.ops.tensor import Tensor, const, where
from facepad._graph.stages.findings import Observation

LONGEST_DOUBT_MS = 700
"""After this much video between the thresholds, only a second look can decide."""


class SecondLook(NamedTuple):
    is_due: Tensor
    correction: Tensor
    """In logits. It is added to the first looks that follow, so a refused face does not earn look after look."""
    has_correction: Tensor
    doubt_ms: Tensor

    @classmethod
    def initial(cls) -> Self:
        return cls(const(False), const(0.0), const(False), const(0.0))


def step(old: SecondLook, seen: Observation, correction: Tensor, would_decide: Tensor) -> SecondLook:
    """`correction` is that of this frame's second look, if it has one."""
    has_looked = seen.has_second_look & seen.is_usable
    has_earlier = old.has_correction & seen.is_same_face
    kept = where(seen.is_same_face, old.correction, old.correction.clip(high=0))
    is_in_doubt = ~(seen.looks_live | seen.looks_like_attack | seen.is_mismatch)
    doubt_ms = where(has_looked, 0, old.doubt_ms + where(is_in_doubt, seen.usable_ms, 0))
    return SecondLook(
        is_due=would_decide | (doubt_ms >= LONGEST_DOUBT_MS),
        correction=where(has_looked, where(has_earlier, (kept + correction) / 2, correction), kept),
        has_correction=has_earlier | has_looked,
        doubt_ms=doubt_ms,
    )
