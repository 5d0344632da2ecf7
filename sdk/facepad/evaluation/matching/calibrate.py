"""Sets a finished model's threshold for a match from a user's own photos."""

import os
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from facepad._data.items import read_items
from facepad._data.metrics import threshold_for
from facepad._data.runner import Runner
from facepad._graph.model_file import with_thresholds
from facepad._runtime.pipeline import Pipeline, as_pipeline
from facepad._training.thresholds import require_rates, samples_needed
from facepad.errors import InputError
from facepad.evaluation import metrics
from facepad.evaluation.matching.scoring import Scorer
from facepad.files import PathLike

MAX_TEMPLATES = 200


class MatcherCalibration(NamedTuple):
    """The result of `calibrate_matcher`."""

    model: Pipeline
    verified: float
    """The share of pairs of one person that now match; NaN if nobody has two photos."""
    shortfalls: list[str]
    errors: list[str]
    """A sentence for each file that could not be used."""


def calibrate_matcher(
    data: PathLike | Sequence[PathLike],
    model: Pipeline | PathLike | None = None,
    *,
    far: float = 0.001,
    runner: Runner | None = None,
) -> MatcherCalibration:
    """Set a model's threshold for a match from your own photos. Galleries stay valid.

    Args:
        data: A manifest, a folder with a folder for each person, or a list of those.
        model: A model or its path. The default is the built-in model.
        far: The target false accept rate: the share of pairs of two people that may match.
        runner: Sets the cache, the threads or the cluster.

    Returns:
        The calibrated `model`, the share of genuine pairs that it `verified`, and any `shortfalls` and `errors`.

    Raises:
        InputError: The data has faces of fewer than two people.
    """
    require_rates(far)
    sources = [data] if isinstance(data, str | os.PathLike) else data
    items = list(dict.fromkeys(item for source in sources for item in read_items(source)))
    scorer = Scorer(as_pipeline(model), runner or Runner())
    scorer.model._use_matcher()
    counts, turns = Counter[str](), {}
    for item in items:  # everybody's first file is enrolled before anybody's second
        counts[item.subject] += 1
        turns[item] = counts[item.subject]
    enrolled = scorer.enrol(sorted(items, key=turns.__getitem__)[:MAX_TEMPLATES])

    genuine, impostors, pairs = list[float](), list[float](), set()
    for probe, row in zip(items, scorer.compare(items, list(enrolled.values())), strict=True):
        for other, score in zip(enrolled, row, strict=False):
            if other.subject != probe.subject and np.isfinite(score):
                impostors.append(score)
                pairs.add(frozenset((other.subject, probe.subject)))
            elif other.subject == probe.subject and other != probe:
                genuine.append(score)
    if not impostors:
        raise InputError("Calibrating the matcher takes faces of at least two people.")
    threshold = float(np.float32(threshold_for(far, [np.array(impostors)], np.array(genuine))))
    method = f"At most {far * 100:g}% of {len(impostors)} comparisons between {len(counts)} people match."
    shortfalls = []
    if len(pairs) < (needed := samples_needed(far)):
        people = int(np.ceil((1 + np.sqrt(1 + 8 * needed)) / 2))
        shortfalls.append(f"Too few people to support a FAR of {far * 100:g}%: that takes {people}, not {len(counts)}.")
        method += " The people are too few to show this."
    calibrated = Pipeline(with_thresholds(scorer.model.content, match=(threshold, method)))
    return MatcherCalibration(calibrated, 1 - metrics.bpcer(genuine, threshold), shortfalls, [*scorer.errors.values()])
