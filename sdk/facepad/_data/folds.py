"""Splits in which no subject is on both sides."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from facepad._data.samples import Sample

Split = tuple[list[Sample], list[Sample]]


def subject_splits(samples: Sequence[Sample], count: int, seed: int) -> list[Split]:
    """Up to `count` pairs of (the rest, held out). Each rest has both classes; if that cannot be, there are none."""
    tallies: dict[str, list[int]] = {}
    for sample in samples:
        tallies.setdefault(sample.group, [0, 0])[sample.is_live] += 1
    groups = sorted(tallies)
    sizes = np.array([tallies[group] for group in groups]).reshape(-1, 2)
    shares = sizes / np.maximum(sizes.sum(0), 1)
    loads = np.zeros((min(count, len(groups)), 2))
    fold_of = {}
    # The largest first, each to the fold that has the least of its classes.
    for index in sorted(np.random.default_rng(seed).permutation(len(groups)), key=lambda index: -shares[index].sum()):
        fold = fold_of[groups[index]] = int(np.argmin(loads @ (shares[index] + 1e-9)))
        loads[fold] += shares[index]
    splits = [
        ([s for s in samples if fold_of[s.group] != fold], [s for s in samples if fold_of[s.group] == fold])
        for fold in range(len(loads))
    ]
    return splits if all(len({sample.is_live for sample in rest}) == 2 for rest, _ in splits) else []


def held_out_splits(samples: Sequence[Sample], seed: int, count: int = 5) -> tuple[list[Split], str]:
    """Splits, and what they hold out: "subjects" or, when those are too few or not named, "files"."""
    if splits := subject_splits(samples, count, seed):
        return splits, "subjects" if all(sample.subject for sample in samples) else "files"
    named = {dataclasses.replace(sample, subject=""): sample for sample in samples}
    splits = subject_splits(list(named), count, seed)
    return [([named[s] for s in rest], [named[s] for s in held_out]) for rest, held_out in splits], "files"
