"""A support vector machine."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from facepad.plugin import EstimatorClassifier, RegisterStage, hookimpl


@dataclass
class Svm(EstimatorClassifier):
    """An SVM on standardised features, with the classes weighted equally. The score is the sigmoid of its margin."""

    kernel: Literal["rbf", "linear"] = "rbf"
    c: Annotated[float, Field(gt=0, allow_inf_nan=False)] = 1.0
    """The cost of a sample inside the margin."""

    def estimator(self) -> Any:
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler
        from sklearn.svm import SVC

        return make_pipeline(StandardScaler(), SVC(kernel=self.kernel, C=self.c, class_weight="balanced"))


@hookimpl
def facepad_stages(register: RegisterStage) -> None:
    register("svm", Svm, api_version=1)
