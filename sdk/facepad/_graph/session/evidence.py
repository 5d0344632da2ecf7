"""The step that turns frames' scores into evidence."""

from dataclasses import dataclass

from facepad._graph.ops.tensor import Tensor, logit, minimum, stack, where
from facepad._graph.stages.findings import Finding, Observation
from facepad._graph.stages.interfaces import SessionStep

LIVE_MS, ATTACK_MS = 1000, 1500
"""How long a verdict takes with scores at the threshold. Two logits past it, it takes half as long."""


def needed_for_live(strictness: Tensor, for_attack: Tensor) -> Tensor:
    return 1 + strictness + for_attack * (ATTACK_MS / LIVE_MS)


@dataclass
class ScoreEvidence(SessionStep):
    thresholds: Tensor
    strictness: Tensor

    # Evidence of an attack counts across a swap, or swapping pictures at each frame would hide it.
    outlasts_face = True

    def initial_state(self) -> dict[str, float]:
        return {"live": 0, "attack": 0}

    def step(self, state: dict[str, Tensor], seen: Observation) -> tuple[dict[str, Tensor], Finding]:
        score, live, attack = logit(stack([seen.score, self.thresholds[0], self.thresholds[1]]))
        attack_rate = where(seen.looks_like_attack, 1 + ((attack - score) / 2).clip(0, 1), 0)
        doubt = where(seen.is_mismatch, 2.0, 0.5) + 2 * attack_rate
        live_rate = where(seen.looks_live, 1 + ((score - live) / 2).clip(0, 1), -doubt)

        # A second look overrules what the first looks have gathered against it.
        keeps_live = seen.is_same_face & (seen.looks_live | ~seen.has_second_look)
        kept_attack = where(seen.has_second_look & ~seen.looks_like_attack, where(seen.looks_live, 0.0, 0.5), 1)
        for_attack = state["attack"] * kept_attack + seen.elapsed_ms * attack_rate / ATTACK_MS
        for_live = (where(keeps_live, state["live"], 0) + seen.usable_ms * live_rate / LIVE_MS).clip(0)
        # Capped, so that a good start cannot pay for a doubtful end.
        for_live = minimum(for_live, needed_for_live(self.strictness, for_attack) * 1.5)
        return {"live": for_live, "attack": for_attack}, Finding(for_live, for_attack)
