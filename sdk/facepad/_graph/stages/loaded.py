"""The stages of one model, made from a recipe, each built apart so that a fault names its plugin."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

import numpy as np

from facepad._graph.ops.compose import Tree, isolated
from facepad._graph.ops.sampler import Sampler
from facepad._graph.ops.tensor import Tensor, concat
from facepad._graph.stages.faces import Face
from facepad._graph.stages.interfaces import Classifier, Detector, Feature, Matcher, Stage, Thresholds
from facepad._graph.stages.recipe import Choice, Recipe
from facepad._graph.stages.registry import Registry, option_defaults
from facepad.errors import FacepadError, PluginError

Kind = TypeVar("Kind", bound=Stage)


@dataclass(frozen=True)
class Named(Generic[Kind]):
    """A stage, and where it came from."""

    stage: Kind
    name: str
    distribution: str
    version: str

    @classmethod
    def create(cls, kind: str, choice: Choice, registry: Registry) -> Self:
        entry = registry.find(choice.name, kind)
        return cls(registry.create(kind, choice), entry.name, entry.distribution, entry.version)

    def __str__(self) -> str:
        return f"{self.stage.kind} {self.name!r}"

    def works_with(self, detector: "Named[Detector]") -> bool:
        return self.stage.needs_landmarks in (None, detector.stage.landmark_scheme)

    def build(self, method: Callable[..., Tree], *inputs: Any) -> Tree:
        """The graph piece that one of the stage's methods makes."""
        try:
            return isolated(f"{self.stage.kind} {self.name}", method, *inputs)
        except FacepadError:
            raise
        except Exception as error:
            cause = str(error).partition("\n")[0].rstrip(".") or type(error).__name__
            raise PluginError(f"The {self} cannot be built: {cause}.") from error

    def expect(self, what: str, tensor: Tensor, shape: tuple[int | str, ...], dtype: Any = np.float32) -> Tensor:
        """In `shape`, "N" allows any size, and any other name any size that is fixed."""
        if isinstance(tensor, Tensor) and tensor.dtype == dtype and len(tensor.shape) == len(shape):
            sizes = zip(shape, tensor.shape, strict=True)
            if all(want in ("N", got) or (isinstance(want, str) and isinstance(got, int)) for want, got in sizes):
                return tensor
        found = f"{tensor.dtype} of shape {tensor.shape}" if isinstance(tensor, Tensor) else type(tensor).__name__
        wanted = f"{np.dtype(dtype)} of shape {shape}".replace("'", "")
        raise PluginError(f"The {self} must give {what} as {wanted}, not {found}; use reshape() and astype().")

    def record(self) -> dict[str, Any]:
        """Its part of the manifest. Of a path only the file's name is kept, as the folder is private."""
        options = {name: getattr(self.stage, name) for name in option_defaults(type(self.stage))}
        return {
            "kind": self.stage.kind,
            "name": self.name,
            "distribution": self.distribution,
            "version": self.version,
            "options": {name: value.name if isinstance(value, Path) else value for name, value in options.items()},
            "weights": [
                {"file": file.file_name, "sha256": file.sha256, "origin": file.origin, "licence": file.licence}
                for file in self.stage.weights
            ],
        }


@dataclass(frozen=True)
class Stages:
    detector: Named[Detector]
    features: tuple[Named[Feature], ...]
    classifier: Named[Classifier] | None = None
    matcher: Named[Matcher] | None = None

    @classmethod
    def create(cls, recipe: Recipe, registry: Registry) -> Self:
        detector: Named[Any] = Named.create("detector", recipe.detector, registry)
        matcher: Named[Any] | None = Named.create("matcher", recipe.matcher, registry) if recipe.matcher else None
        if recipe.matcher and recipe.matcher.optional and matcher and not matcher.works_with(detector):
            matcher = None
        return cls(
            detector,
            tuple(Named.create("feature", choice, registry) for choice in recipe.features),
            Named.create("classifier", recipe.classifier, registry) if recipe.classifier else None,
            matcher,
        )

    def __post_init__(self) -> None:
        for named in self.all():
            if not named.works_with(self.detector):
                way_out = "--matcher none" if named is self.matcher else f"another {named.stage.kind}"
                raise PluginError(
                    f"The {named} needs {named.stage.needs_landmarks} landmarks, which the {self.detector} does not "
                    f"give; choose another detector, or {way_out}."
                )

    def all(self) -> list[Named[Any]]:
        return [named for named in (self.detector, *self.features, self.classifier, self.matcher) if named]

    def own_thresholds(self) -> Thresholds:
        """The thresholds of a model that needs no training."""
        if self.classifier is None and len(self.features) == 1 and (own := self.features[0].stage.thresholds):
            return own
        untrained = self.classifier or " with the ".join(map(str, self.features))
        raise PluginError(f"The {untrained} needs training: use `facepad train DATA -o FILE` instead.")

    def vector(self, frame: Sampler, face: Face) -> Tensor:
        """Every feature, joined: (D,)."""
        return concat([describe(named, named.build(named.stage.crop, frame, face)) for named in self.features])

    def score(self, vector: Tensor) -> Tensor:
        if self.classifier:
            return self.classifier.expect("a score", self.classifier.build(self.classifier.stage.score, vector), ())
        feature = self.features[0]
        return feature.expect("a score", feature.build(feature.stage.own_score, vector), ())


def describe(feature: Named[Feature], crop: Tensor) -> Tensor:
    return feature.expect("a vector", feature.build(feature.stage.describe, crop), ("D",))


def identity(*stages: Named[Any]) -> str:
    """A short hash of the stages' names, options and weights."""
    records = [{key: named.record()[key] for key in ("name", "options", "weights")} for named in stages]
    return hashlib.sha256(json.dumps(records, sort_keys=True, default=str).encode()).hexdigest()[:16]
