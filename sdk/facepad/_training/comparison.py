"""Compares a new model with the one that it started from, on captures that were held out, and refuses a worse one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from facepad._data.clips import Clip
from facepad._data.folds import held_out_splits
from facepad._data.labels import LIVE
from facepad._data.metrics import eer
from facepad._graph.stages.recipe import Thresholds
from facepad._training.thresholds import scores_by_kind
from facepad.errors import InputError

_TOLERANCE = 0.01
"""A rate may be this much worse, as a few frames always fall the other way."""

Judged = list[tuple[Clip, Thresholds]]
"""Scored clips, each with the thresholds that apply to it."""


@dataclass(frozen=True)
class Rates:
    """Shares of frames, with no quality gates. Each file has the same weight, and for the EER its mean score."""

    eer: float
    live_accepted: float
    live_called_attack: float
    attacks_accepted: float
    """The highest share among the types of attack."""

    @classmethod
    def of(cls, judged: Judged) -> "Rates":
        files: dict[str, list[tuple[float, ...]]] = {}
        for clip, thresholds in judged:
            [(kind, scores)] = scores_by_kind([clip]).items()
            means = scores.mean(), np.mean(scores > thresholds.live), np.mean(scores < thresholds.attack)
            files.setdefault(kind, []).append(tuple(map(float, means)))
        score, accepted, called_attack = np.transpose(files.pop(LIVE))
        attacks = [np.transpose(rows) for rows in files.values()]
        equal_error = eer(score, np.concatenate([scores for scores, _, _ in attacks]))
        worst = max(shares.mean() for _, shares, _ in attacks)
        return cls(equal_error, float(accepted.mean()), float(called_attack.mean()), float(worst))


@dataclass(frozen=True)
class Comparison:
    """The starting model and the new one, on the same files."""

    before: Rates
    after: Rates
    held_out: str | None
    """"subjects" or "files", or None if the files were too few, so that the new thresholds were set on these."""

    def regressions(self, apcer: float, bpcer: float | None, *, same_scores: bool = False) -> list[str]:
        """A clause for each way in which the new model is worse. A trade that the targets ask for is not one.

        So live frames may be given up if the starting model misses `apcer`, and the new one stops more attacks. With
        the `same_scores` the first is enough, as a higher threshold is then the only way to meet the target.
        """
        before, after = self.before, self.after
        is_needed = before.attacks_accepted > max(apcer, 0 if same_scores else after.attacks_accepted)
        losses = {
            "eer": ("the EER rises", after.eer - before.eer),
            "live_accepted": (
                "live frames accepted fall",
                0 if is_needed else before.live_accepted - after.live_accepted,
            ),
            "live_called_attack": (
                "live frames called attacks rise",
                after.live_called_attack - max(before.live_called_attack, bpcer or 0),
            ),
            "attacks_accepted": ("attacks accepted rise", after.attacks_accepted - max(before.attacks_accepted, apcer)),
        }
        return [
            f"{what} from {getattr(before, name):.1%} to {getattr(after, name):.1%}"
            for name, (what, loss) in losses.items()
            if loss > _TOLERANCE
        ]


class RefusedModelError(InputError):
    """The new model is worse than the starting one, or the data cannot show that it is safe."""

    def __init__(self, objections: Sequence[str], comparison: Comparison | None = None) -> None:
        super().__init__(
            f"The new model is refused, as {'; '.join(objections)}. Keep the starting model, add captures, or use "
            "--force (force=True in Python) to have it anyway."
        )
        self.objections, self.comparison = list(objections), comparison


def compare(
    before: Sequence[Clip],
    start: Thresholds,
    after: Sequence[Clip],
    set_on: Callable[[Sequence[Clip]], Thresholds],
    seed: int = 0,
) -> Comparison | None:
    """`set_on` gives the new model's thresholds, and each fold is judged by those of the other folds.

    Only files that both models scored count. There is no comparison unless they have both classes.
    """
    old, new = ({clip.sample: clip for clip in clips if len(clip.frames)} for clips in (before, after))
    shared = [sample for sample in new if sample in old]
    if len({sample.is_live for sample in shared}) < 2:
        return None
    splits, unit = held_out_splits(shared, seed)
    judged: Judged = []
    for rest, held_out in splits or [(shared, shared)]:
        thresholds = set_on([new[sample] for sample in rest])
        judged += [(new[sample], thresholds) for sample in held_out]
    return Comparison(Rates.of([(old[s], start) for s in shared]), Rates.of(judged), unit if splits else None)


def refuse_unless(
    force: bool, objections: Sequence[str], comparison: Comparison | None, notify: Callable[[str], None]
) -> None:
    if objections and not force:
        raise RefusedModelError(objections, comparison)
    if objections:
        notify(f"The new model may be worse than the starting one, as {'; '.join(objections)}.")
