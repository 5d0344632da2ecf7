"""A softmax over two classes, which is logistic regression."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from facepad.plugin import EstimatorClassifier, RegisterStage, Tensor, const, hookimpl, op


@dataclass
class Softmax(EstimatorClassifier):
    """Logistic regression on standardised features, with the classes weighted equally."""

    c: Annotated[float, Field(gt=0, allow_inf_nan=False)] = 0.1
    """The inverse of the L2 penalty's strength."""

    def estimator(self) -> Any:
        from sklearn.linear_model import LogisticRegression
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler

        return make_pipeline(StandardScaler(), LogisticRegression(C=self.c, class_weight="balanced", max_iter=2000))

    def score(self, vector: Tensor) -> Tensor:
        """A plain Gemm, where skl2onnx would use `ai.onnx.ml`, which reduced runtimes leave out."""
        scaler, regression = self.fitted
        centered = (vector - scaler.mean_)[None]
        logit = op.gemm(centered, const(regression.coef_.T / scaler.scale_[:, None]), const(regression.intercept_))
        return op.sigmoid(logit.reshape())


@hookimpl
def facepad_stages(register: RegisterStage) -> None:
    register("softmax", Softmax, api_version=1)
