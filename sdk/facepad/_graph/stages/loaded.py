"""The stages of one model, made from a recipe, each built apart so that a fault names its plugin."""

import dataclasses
import hashlib
import json
import re
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

import numpy as np

from facepad._graph.ops.compose import Tree, isolated
from facepad._graph.ops.sampler import Sampler
from facepad._graph.ops.tensor import Tensor, concat, is_score, logit, op, stack, where
from facepad._graph.stages.faces import Face
from facepad._graph.stages.interfaces import Classifier, Detector, Feature, Matcher, QualityGate, SessionStep, Stage
from facepad._graph.stages.recipe import Choice, Recipe, Thresholds
from facepad._graph.stages.registry import Registry, option_defaults
from facepad._graph.stages.weights import Weights
from facepad._runtime.built_in import announce_fallback
from facepad.codes import GUIDANCE, Reason
from facepad.errors import FacepadError, PluginError

Kind = TypeVar("Kind", bound=Stage)


@dataclass(frozen=True)
class LoadedStage(Generic[Kind]):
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

    def works_with(self, detector: "LoadedStage[Detector]") -> bool:
        return self.stage.needs_landmarks in (None, detector.stage.landmark_scheme)

    def build(self, method: Callable[..., Tree], *inputs: Any) -> Tree:
        """The graph piece that one of the stage's methods makes."""
        try:
            piece = isolated(f"{self.stage.kind} {self.name}", method, *inputs)
        except FacepadError:
            raise
        except Exception as error:
            cause = str(error).partition("\n")[0].rstrip(".") or type(error).__name__
            raise PluginError(f"The {self} cannot be built: {cause}.") from error
        if kept := [name for name, value in vars(self.stage).items() if _holds_tensor(value)]:
            raise PluginError(
                f"The {self} stores a tensor in self.{kept[0]}, but a stage's methods run once, as the model is built, "
                "so nothing on self reaches the next frame; to remember frames, write a SessionStep."
            )
        return piece

    def require_declared(self, reasons: Iterable[str]) -> None:
        """A stage may give its own reasons, and the built-in ones that give no verdict."""
        allowed = {*self.stage.reasons, *Reason} - {Reason.LOOKS_LIVE, Reason.LOOKS_LIKE_ATTACK, Reason.UNCERTAIN}
        if unknown := [reason for reason in reasons if reason not in allowed]:
            raise PluginError(f"The {self} may not give the reason {unknown[0]!r}; list its own in `reasons`.")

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
            "weights": list(map(_record, self.stage.weights)),
        }


@dataclass(frozen=True)
class Stages:
    detector: LoadedStage[Detector]
    features: tuple[LoadedStage[Feature], ...]
    classifier: LoadedStage[Classifier] | None = None
    matcher: LoadedStage[Matcher] | None = None
    gates: tuple[LoadedStage[QualityGate], ...] = ()
    steps: tuple[LoadedStage[SessionStep], ...] = ()
    fused_thresholds: Thresholds | None = None

    @classmethod
    def create(cls, recipe: Recipe, registry: Registry) -> Self:
        def each(kind: str, choices: Sequence[Choice]) -> tuple[LoadedStage[Any], ...]:
            return tuple(LoadedStage.create(kind, choice, registry) for choice in choices)

        detector: LoadedStage[Any] = LoadedStage.create("detector", recipe.detector, registry)
        features = each("feature", recipe.features)
        return cls(
            detector,
            features,
            LoadedStage.create("classifier", recipe.classifier, registry) if recipe.classifier else None,
            _matcher(recipe.matcher, detector, features, registry) if recipe.matcher else None,
            each("gate", recipe.gates),
            each("step", recipe.steps),
            recipe.thresholds,
        )

    def __post_init__(self) -> None:
        for loaded in self.all():
            if not loaded.works_with(self.detector):
                way_out = "--matcher none" if loaded is self.matcher else f"another {loaded.stage.kind}"
                raise PluginError(
                    f"The {loaded} needs {loaded.stage.needs_landmarks} landmarks, which the {self.detector} does not "
                    f"give; choose another detector, or {way_out}."
                )

    def all(self) -> list[LoadedStage[Any]]:
        stages = self.detector, *self.gates, *self.features, self.classifier, *self.steps, self.matcher
        return [loaded for loaded in stages if loaded]

    def guidance(self) -> dict[str, str]:
        """Every reason that the model can give, in the order of their codes, with its text for the user."""
        texts = {reason.value: GUIDANCE[reason] for reason in Reason}
        for loaded in self.all():
            for reason, text in loaded.stage.reasons.items():
                if not re.fullmatch("[a-z][a-z0-9_]*", reason) or not (text.strip() and text.isprintable()):
                    raise PluginError(
                        f"The {loaded} has the reason {reason!r}; name a reason in lower-case letters, digits and "
                        "underscores, and give it one line of text for the user."
                    )
                texts.setdefault(reason, text)
        return texts

    def own_thresholds(self) -> Thresholds:
        """The thresholds of a model that needs no training."""
        own = [loaded.stage.thresholds for loaded in self.features if loaded.stage.thresholds]
        if self.classifier or len(own) < len(self.features):
            untrained = self.classifier or next(loaded for loaded in self.features if not loaded.stage.thresholds)
            raise PluginError(f"The {untrained} needs training: use `facepad train DATA -o FILE` instead.")
        if len(own) == 1:
            return own[0]
        limits = np.clip([thresholds[:2] for thresholds in own], 1e-4, 1 - 1e-4)
        live, attack = 1 / (1 + np.exp(np.log(1 / limits - 1).mean(0)))
        method = "The features' own thresholds, fused as their scores are; not calibrated."
        return self.fused_thresholds or Thresholds(float(live), float(attack), method)

    def score(self, *vectors: Tensor) -> Tensor:
        """From each feature's vector."""
        if self.classifier:
            score = self.classifier.build(self.classifier.stage.score, concat(vectors))
            return self.classifier.expect("a score", score, ())
        return own_score(self.features, vectors)


def _matcher(
    choice: Choice, detector: LoadedStage[Detector], features: Sequence[LoadedStage[Feature]], registry: Registry
) -> LoadedStage[Matcher] | None:
    matcher: LoadedStage[Matcher] = LoadedStage.create("matcher", choice, registry)
    if choice.fallback and not all(file.path().exists() for file in matcher.stage.weights):
        # These fail first, so that a model which cannot be built at all does not settle its matcher.
        for file in (*detector.stage.weights, *(file for loaded in features for file in loaded.stage.weights)):
            if not file.path().exists():
                file.read()
        if not all(file.is_available() for file in matcher.stage.weights):
            if stand_in := _matcher(choice.fallback, detector, features, registry):
                announce_fallback(choice.name, stand_in.name)
            return stand_in
    return None if choice.optional and not matcher.works_with(detector) else matcher


def vector_of(feature: LoadedStage[Feature], frame: Sampler, face: Face) -> Tensor:
    return describe(feature, feature.build(feature.stage.crop, frame, face))


def describe(feature: LoadedStage[Feature], crop: Tensor) -> Tensor:
    return feature.expect("a vector", feature.build(feature.stage.describe, crop), ("D",))


def own_score(features: Sequence[LoadedStage[Feature]], vectors: Sequence[Tensor]) -> Tensor:
    """The features' own scores, fused."""
    scores = [
        loaded.expect("a score", loaded.build(loaded.stage.own_score, vector), ())
        for loaded, vector in zip(features, vectors, strict=True)
    ]
    return fuse(stack(scores)) if len(scores) > 1 else scores[0]


def fuse(scores: Tensor) -> Tensor:
    """(N,) -> (): the mean of their logits, as a score. NaN if one is not a score."""
    return where(is_score(scores).all(), op.sigmoid(logit(scores).mean()), np.nan)


def identity(*stages: LoadedStage[Any]) -> str:
    """A short hash of the stages' names, options and weights. An option with `compare=False` is left out."""
    records = []
    for loaded in stages:
        fields = dataclasses.fields(loaded.stage) if dataclasses.is_dataclass(loaded.stage) else ()
        left_out = {field.name for field in fields if not field.compare}
        options = {name: value for name, value in loaded.record()["options"].items() if name not in left_out}
        weights = [_record(file.original or file) for file in loaded.stage.weights if file.identifies]
        records.append({"name": loaded.name, "options": options, "weights": weights})
    return hashlib.sha256(json.dumps(records, sort_keys=True, default=str).encode()).hexdigest()[:16]


def _record(file: Weights) -> dict[str, str]:
    return {"file": file.file_name, "sha256": file.sha256, "origin": file.origin, "licence": file.licence}


def _holds_tensor(value: object) -> bool:
    parts = value.values() if isinstance(value, Mapping) else value if isinstance(value, list | tuple | deque) else ()
    return isinstance(value, Tensor) or any(map(_holds_tensor, parts))
