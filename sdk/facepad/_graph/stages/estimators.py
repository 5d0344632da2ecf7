"""Any scikit-learn estimator as a classifier."""

import warnings
from abc import abstractmethod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from facepad._graph.ops.compose import OPSET, network
from facepad._graph.ops.tensor import Tensor, op
from facepad._graph.stages.interfaces import Booleans, Classifier, Floats


class EstimatorClassifier(Classifier):
    """The score is the estimator's probability of live or, if it has none, the sigmoid of its decision function."""

    @abstractmethod
    def estimator(self) -> Any:
        """Return a new, unfitted estimator or pipeline that skl2onnx can convert."""

    def fit(self, vectors: Floats, is_live: Booleans) -> None:
        self.fitted = self.estimator().fit(_without_rounding_noise(vectors), is_live.astype(np.int64))

    def reference(self, vectors: Floats) -> NDArray[np.float64]:
        if hasattr(self.fitted, "predict_proba"):
            return self.fitted.predict_proba(vectors.astype(np.float64))[:, 1]
        return 0.5 + 0.5 * np.tanh(self.fitted.decision_function(vectors.astype(np.float64)) / 2)

    def score(self, vector: Tensor) -> Tensor:
        from skl2onnx import to_onnx
        from sklearn.pipeline import Pipeline
        from sklearn.svm import LinearSVC

        last = self.fitted[-1] if isinstance(self.fitted, Pipeline) else self.fitted
        as_tensors = {} if isinstance(last, LinearSVC) else {"zipmap": False}  # its converter alone lacks the option
        with warnings.catch_warnings(action="ignore", category=FutureWarning):  # skl2onnx reads deprecated attributes
            model = to_onnx(
                self.fitted,
                np.zeros((1, *vector.shape), np.float32),
                target_opset={"": OPSET, "ai.onnx.ml": 3},
                options={id(last): as_tensors},
            )
        label, live = (output.reshape(-1)[-1] for output in network(model, vector[None])[:2])
        # Converters disagree on the sign of a decision function, so the label gives it.
        return (
            live
            if hasattr(self.fitted, "predict_proba")
            else op.sigmoid(abs(live) * (label * 2 - 1).astype(np.float32))
        )


def _without_rounding_noise(vectors: Floats) -> NDArray[np.float64]:
    """Make the columns that vary only in their last bits constant, or a scaler would blow that noise up into signal."""
    exact = vectors.astype(np.float64)
    mean = exact.mean(axis=0)
    return np.where(exact.std(axis=0) <= 1e-5 * np.abs(mean) + 1e-7, mean, exact)
