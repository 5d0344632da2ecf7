"""Splits in which no subject is on both sides."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from facepad.training.clips import Clip
from facepad.training.fitting import Learner
from facepad.training.samples import Sample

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


def cross_validated(learner: Learner, samples: Sequence[Sample], seed: int, count: int = 5) -> tuple[list[Clip], str]:
    """Each clip with a face, scored by a model that was fitted without it, and what was held out.

    That is "subjects" or, when those are too few or not known, "files". With too few files there are no clips.
    """
    usable = [clip.sample for clip in learner.clips(samples) if len(clip.frames)]
    originals = {sample: sample for sample in usable}
    unit = "subjects" if all(sample.subject for sample in usable) else "files"
    if not (splits := subject_splits(usable, count, seed)):
        originals, unit = {dataclasses.replace(sample, subject=""): sample for sample in usable}, "files"
        splits = subject_splits(list(originals), count, seed)
    clips = []
    for rest, held_out in splits:
        fitted = learner.fit([originals[sample] for sample in rest])
        clips += fitted.scored(learner.clips([originals[sample] for sample in held_out]))
    return clips, unit
