"""The head on DINOv2: multinomial logistic regression."""

from typing import NamedTuple, Self

import numpy as np
from safetensors.numpy import save
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from facepad.simulation.paint import Field
from facepad_plugins.dinov2 import CLASSES

from .bank import Example

INVERSE_PENALTY = 2e-4


class Head(NamedTuple):
    weight: Field
    bias: Field

    @classmethod
    def fit(cls, examples: list[Example]) -> Self:
        examples = [example for example in examples if example.dinov2.size]
        scaler = StandardScaler(copy=False)
        standardised = scaler.fit_transform(np.array([example.dinov2 for example in examples], np.float32))
        classes = [CLASSES.index(example.label) for example in examples]
        regression = LogisticRegression(C=INVERSE_PENALTY, max_iter=300).fit(standardised, classes)
        weight = regression.coef_.T / scaler.scale_[:, None]
        return cls(np.float32(weight).copy("C"), np.float32(regression.intercept_ - scaler.mean_ @ weight))

    def logits(self, embeddings: Field) -> Field:
        """(N, D) -> (N,), of live."""
        by_class = embeddings.astype(np.float32) @ self.weight + self.bias
        return by_class[:, 0] - np.logaddexp.reduce(by_class[:, 1:], 1)

    def to_safetensors(self) -> bytes:
        return save(self._asdict())
