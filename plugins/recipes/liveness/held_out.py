"""Trains on half of the sources and scores the other half, both ways round. The thresholds come from those scores."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from facepad.evaluation.metrics import eer
from facepad.simulation.paint import Field
from facepad_plugins.dinov2 import CLASSES

from .bank import Example
from .head import Head
from .training import logits_of, train

HALVES = (0, 2), (1, 3)
"""Of the folds. Each has one of the two sources of real attacks."""
RATES = {"default": (0.015, 0.005), "dinov2": (0.015, 0.005), "padnet": (0.03, 0.02)}
"""The share of each type of attack that may be live, and of real live frames that may be attack."""


class HeldOut(NamedTuple):
    kinds: list[str]
    padnet: Field
    dinov2: Field


def held_out_logits(examples: list[Example], half: tuple[int, ...], steps: int, work: Path) -> HeldOut:
    seen = [example for example in examples if example.fold not in half]
    unseen = [example for example in examples if example.fold in half and example.dinov2.size]
    head = Head.fit(seen)
    student = train(seen, head, steps, work / f"without-fold-{half[0]}.pt")
    embeddings = np.array([example.dinov2 for example in unseen])
    return HeldOut([example.kind for example in unseen], logits_of(student, unseen), head.logits(embeddings))


def report(halves: list[HeldOut]) -> None:
    kinds, padnet, dinov2 = map(np.concatenate, zip(*halves, strict=True))
    is_real_live = np.isin(kinds, ["live, as it is", "live, cut close"])
    shows_edges = ~np.char.endswith(kinds, "borderless")  # a good borderless copy is the live picture itself
    types = [np.char.startswith(kinds, label) & shows_edges for label in CLASSES[1:]]
    for name, logits in {"default": (padnet + dinov2) / 2, "padnet": padnet, "dinov2": dinov2}.items():
        scores = expit(logits)
        live = max(np.quantile(scores[is_of_type], 1 - RATES[name][0]) for is_of_type in types)
        attack = np.quantile(scores[is_real_live], RATES[name][1])
        print(f"\n{name}: live above {live:.2f}, attack below {attack:.2f}")
        for framing in ("as it is", "cut close"):
            rate = eer(scores[kinds == f"live, {framing}"], scores[kinds == f"replay, {framing}"])
            print(f"  real frames, {framing}: EER {rate:.1%}")
        for kind in np.unique(kinds):
            of_kind = scores[kinds == kind]
            print(f"  {kind:26} live {np.mean(of_kind > live):6.1%}  attack {np.mean(of_kind < attack):6.1%}")
