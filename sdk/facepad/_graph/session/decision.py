"""Turns the steps' findings into a reason."""

from collections.abc import Sequence
from typing import NamedTuple

from facepad._graph.ops.tensor import Tensor, const, is_finite, minimum, stack, where
from facepad._graph.session.evidence import needed_for_live
from facepad._graph.stages.findings import Finding, Observation
from facepad._graph.vision.reasons import first_failure
from facepad.codes import Reason


class Decision(NamedTuple):
    ending: Tensor
    """The code of the final reason, or `NO_REASON`."""
    prompt: Tensor
    """The code of what to tell the user meanwhile. It never says how a frame scored: that would coach an attacker."""
    asks_to_move: Tensor
    progress: Tensor
    would_decide: Tensor
    """The evidence is enough for a verdict, which may still wait for a second look."""


def decide(
    findings: Sequence[Finding],
    seen: Observation,
    strictness: Tensor,
    is_complete: Tensor,
    reasons: Sequence[str],
) -> Decision:
    """`is_complete` says that this frame's score lacks no second look, so that the session may end on it."""
    for_live, for_attack, tasks, done = (stack(parts) for parts in list(zip(*findings, strict=True))[:4])
    is_valid, for_attack = is_finite(for_live + for_attack), for_attack.clip(0).sum()
    share = for_live.sum() / needed_for_live(strictness, for_attack)
    is_attack, is_done = for_attack >= 1, (done >= tasks).all()
    is_live = seen.looks_live & (share >= 1) & is_done & is_valid
    vetoes = [(~flag, reason) for finding in findings for reason, flag in finding.veto.items()]
    advice = [(~flag, reason) for finding in findings for reason, flag in finding.advice.items()]
    endings = [
        (~(is_attack & is_complete), Reason.LOOKS_LIKE_ATTACK),
        *vetoes,
        (~(is_live & is_complete & ~is_attack), Reason.LOOKS_LIVE),
    ]
    progress = (share.clip(0, 1) + minimum(done, tasks).sum()) / (1 + tasks.sum())
    prompt = first_failure([*advice, (const(False), Reason.HOLD_STILL)], known=reasons)
    return Decision(
        ending=first_failure(endings, known=reasons),
        prompt=prompt,
        asks_to_move=~is_done & ~prompt.equals(Reason.HOLD_STILL.code),
        progress=where(progress > 0, progress, 0),
        would_decide=is_attack | is_live,
    )
