"""The default classifier: it starts from the features' own score, and learns only a small correction to it."""

import dataclasses
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

import facepad
from facepad._data.clips import Clip
from facepad._graph.ops.tensor import Tensor, is_score, logit, op, where
from facepad._graph.stages.interfaces import Booleans, Classifier, Floats, NumpyFeature
from facepad._graph.stages.loaded import LoadedStage, Stages
from facepad._graph.vision.probe import compile_function

ADAPTER = "adapter"
# Standard deviations of the Gaussian prior, in logits: of the weights on a unit-length vector, and of the bias.
_WEIGHT_PRIOR, _BIAS_PRIOR = 2.0, 0.3


def pretrained(stages: Stages) -> Stages | None:
    """The model that those features which have their own score make with no training, if there is one."""
    fixed = (
        loaded for loaded in stages.features if not (loaded.stage.learns or isinstance(loaded.stage, NumpyFeature))
    )
    if not (features := tuple(loaded for loaded in fixed if loaded.stage.thresholds)):
        return None
    thresholds = stages.fused_thresholds if features == stages.features else None
    return dataclasses.replace(stages, features=features, classifier=None, fused_thresholds=thresholds)


def with_adapter(stages: Stages, start: Stages) -> Stages:
    adapter = Adapter(start, [loaded in start.features for loaded in stages.features])
    return dataclasses.replace(stages, classifier=LoadedStage(adapter, ADAPTER, "facepad", facepad.__version__))


class Adapter(Classifier):
    """Logistic regression with the starting model's logit as an offset, and a prior that keeps the rest near zero."""

    def __init__(self, start: Stages, in_start: Sequence[bool]) -> None:
        self._start, self._in_start = start, in_start

    def prepare(self, sizes: Sequence[int], clips: Sequence[Clip]) -> None:
        """Call this before `fit`, with the length of each feature's vector and the clips that the rows come from."""
        ends = np.cumsum(sizes).tolist()
        self._spans = [slice(end - size, end) for size, end in zip(sizes, ends, strict=True)]
        self._evidence = _evidence(clips)

    def fit(self, vectors: Floats, is_live: Booleans) -> None:
        start_logit = compile_function(lambda vector: logit(self._start_score(vector)), vectors[0])
        offset = np.array([start_logit(vector) for vector in vectors], float)
        self._mean = np.average(vectors, 0, self._evidence)
        # Scaled by length, not standardised: a few clips hardly vary, so their deviation would blow up other faces.
        scale = np.empty(vectors.shape[1])
        for span in self._spans:
            scale[span] = _WEIGHT_PRIOR / (np.sqrt(np.square(vectors[:, span], dtype=float).sum(1).mean()) or 1)
        design = np.column_stack([(vectors - self._mean) * scale, np.full(len(vectors), _BIAS_PRIOR)])

        def loss(parameters: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
            logits = offset + design @ parameters
            cross_entropy = self._evidence @ np.logaddexp(0, np.where(is_live, -logits, logits))
            gradient = design.T @ (self._evidence * (expit(logits) - is_live))
            return cross_entropy + parameters @ parameters / 2, gradient + parameters

        best = minimize(loss, np.zeros(design.shape[1]), jac=True, method="L-BFGS-B").x
        self._weights, self._bias = best[:-1] * scale, float(best[-1] * _BIAS_PRIOR)

    def score(self, vector: Tensor) -> Tensor:
        start, correction = self._start_score(vector), ((vector - self._mean) * self._weights).sum() + self._bias
        return where(is_score(start), op.sigmoid(logit(start) + correction), np.nan)

    def _start_score(self, vector: Tensor) -> Tensor:
        parts = [vector[span] for span, is_used in zip(self._spans, self._in_start, strict=True) if is_used]
        return self._start.score(*parts)


def _evidence(clips: Sequence[Clip]) -> NDArray[np.float64]:
    """Each frame's weight. Near duplicates teach little, so a file counts once, and n files of one subject √n times.

    Both classes then count as much as the smaller one.
    """
    keys = [(clip.sample.is_live, clip.sample.group) for clip in clips]
    files, frames = Counter(keys), np.array([len(clip.frames) for clip in clips])
    weights, is_live = np.array([files[key] ** -0.5 for key in keys]), np.array([live for live, _ in keys])
    totals = np.bincount(is_live, weights)
    return np.repeat(weights * totals.min() / totals[is_live.astype(int)] / frames, frames)
