"""A classifier for facepad, from a scikit-learn estimator."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field
from sklearn.ensemble import RandomForestClassifier

from facepad.plugin import EstimatorClassifier, RegisterStage, hookimpl


@dataclass
class MyPlugin(EstimatorClassifier):
    """A random forest. Any estimator or pipeline that skl2onnx converts will do."""

    trees: Annotated[int, Field(ge=1)] = 50
    """An option: `--classifier my-plugin:trees=200`."""

    def estimator(self) -> Any:
        return RandomForestClassifier(self.trees, max_depth=8, class_weight="balanced", random_state=0)


@hookimpl
def facepad_stages(register: RegisterStage) -> None:
    register("my-plugin", MyPlugin, api_version=1)
