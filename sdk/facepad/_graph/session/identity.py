"""The step that decides from many frames whether the face is the enrolled one."""

from dataclasses import dataclass

from facepad._graph.ops.tensor import Tensor, minimum, where
from facepad._graph.stages.findings import Finding, Observation
from facepad._graph.stages.interfaces import SessionStep
from facepad.codes import Reason

MEMORY_MS = 1000
CLEAR_MS, UNCLEAR_MS = 700, 3000
"""How long it takes to refuse a face that is far from the threshold from the start, and any other."""


@dataclass
class Identity(SessionStep):
    """`live` needs the recent frames' mean similarity to be a match, so one lucky frame is not enough."""

    has_templates: Tensor
    threshold: Tensor
    stranger_similarity: float

    def initial_state(self) -> dict[str, float]:
        return {"mean": 0, "watched_ms": 0, "unmatched_ms": 0}

    def step(self, state: dict[str, Tensor], seen: Observation) -> tuple[dict[str, Tensor], Finding]:
        counted_ms = where(self.has_templates & ~seen.eyes_are_shut, seen.usable_ms, 0)
        watched_ms = state["watched_ms"] + counted_ms
        weight = counted_ms / minimum(watched_ms, MEMORY_MS).clip(1e-3)
        mean = state["mean"] + where(counted_ms > 0, (seen.similarity - state["mean"]) * weight, 0)
        unmatched_ms = where(
            (seen.similarity > self.threshold) & (counted_ms > 0), 0, state["unmatched_ms"] + counted_ms
        )

        is_far = ~(mean > (self.threshold + self.stranger_similarity) / 2) & unmatched_ms.equals(watched_ms)
        is_refused = unmatched_ms >= where(is_far, float(CLEAR_MS), float(UNCLEAR_MS))
        may_pass = ~self.has_templates | ((mean > self.threshold) & (watched_ms > 0))
        finding = Finding(for_live=where(may_pass, 0.0, -1e6), veto={Reason.NO_MATCH: is_refused})
        return {"mean": mean, "watched_ms": watched_ms, "unmatched_ms": unmatched_ms}, finding
