"""Scores for training files from models that were fitted without them."""

import dataclasses
from collections.abc import Sequence

from facepad._data.clips import Clip
from facepad._data.folds import subject_splits
from facepad._data.samples import Sample
from facepad._training.fitting import Learner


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
