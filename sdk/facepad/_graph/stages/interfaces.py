"""The kinds of stage. A stage is a dataclass: its fields are its options, and its methods build graph pieces."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Protocol

import numpy as np
from numpy.typing import NDArray

from facepad._graph.ops.sampler import Sampler
from facepad._graph.ops.tensor import Tensor
from facepad._graph.stages.faces import Detections, Face
from facepad._graph.stages.findings import Finding, Observation
from facepad._graph.stages.recipe import Thresholds
from facepad._graph.stages.weights import Weights

Floats = NDArray[np.float32]
Booleans = NDArray[np.bool_]


class Scan(Protocol):
    """A 3D scan of a face, turned to the front: x to the picture's right, y down, z away. Its size is arbitrary."""

    @property
    def landmarks(self) -> Floats:
        """(L, 3): the detector's dense landmarks on the surface; NaN where one is off it."""

    def cast(self, origins: Floats, directions: Floats) -> tuple[Floats, Floats]:
        """Where rays first meet the surface, or NaN, and its RGB there in 0..255. All are (..., 3)."""


class Stage:
    """What every kind of stage may have."""

    kind: ClassVar[str]
    weights: ClassVar[Sequence[Weights]] = ()
    """The pretrained files that it uses, for the manifest and `facepad weights`."""
    needs_landmarks: ClassVar[str | None] = None
    """The `landmark_scheme` that the detector must have."""
    example_options: ClassVar[Mapping[str, Any]] = {}
    """What `facepad plugins check` uses when it is given no options, for a stage that needs some."""
    reasons: ClassVar[Mapping[str, str]] = {}
    """For a gate or a session step: the reasons that it adds, such as `too_shaky`, each with its text for the user."""


class Detector(Stage, ABC):
    """Finds faces."""

    kind = "detector"
    landmark_scheme: ClassVar[str | None] = None
    """The name of the dense landmarks that `refine` gives, such as "mediapipe-468"."""
    named_landmarks: ClassVar[Mapping[str, int]] = {}
    """Where the landmarks of `facepad.plugin.GESTURE_LANDMARKS` are among them. Challenges need these."""

    @abstractmethod
    def detect(self, frame: Sampler) -> Detections:
        """Every face in the frame."""

    def refine(self, frame: Sampler, rough: Face) -> Face:
        """A closer look at one face: from a detection, from given points, or from the last frame of a video.

        A detector that overrides this is tracked between frames, so it must say when the face has gone.
        """
        return rough

    @property
    def can_track(self) -> bool:
        return type(self).refine is not Detector.refine


class Feature(Stage, ABC):
    """Turns the pixels of a face into a vector."""

    kind = "feature"
    thresholds: ClassVar[Thresholds | None] = None
    """Set by a feature that has its `own_score`, and so needs no training."""
    second_look: ClassVar[bool] = False
    """Set by a costly feature. Beside a cheap one with its own score, a session runs it only to confirm a verdict."""

    @abstractmethod
    def crop(self, frame: Sampler, face: Face) -> Tensor:
        """The pixels that it looks at, in any fixed shape."""

    @abstractmethod
    def describe(self, crop: Tensor) -> Tensor:
        """The crop -> (D,) float32."""

    def own_score(self, vector: Tensor) -> Tensor:
        """(D,) -> () in 0..1, where higher is more likely live."""
        raise NotImplementedError

    def fit(self, crops: Floats, is_live: Booleans) -> None:
        """Override this to learn from the training crops (N, ...) before `describe` is called."""

    def reference(self, crop: Floats) -> Floats | None:
        """`describe` in plain Python, if there is one, for `facepad plugins check` to compare with."""
        return None

    @property
    def learns(self) -> bool:
        return type(self).fit is not Feature.fit


class NumpyFeature(Feature):
    """A feature in plain NumPy. It trains and evaluates in the harness, but cannot go into a model file."""

    @abstractmethod
    def reference(self, crop: Floats) -> Floats:
        """The crop -> (D,)."""

    def describe(self, crop: Tensor) -> Tensor:
        raise NotImplementedError(
            "it is written in NumPy, so it cannot go into a model file. To port it, subclass Feature instead, write "
            "describe() with tensors, and keep reference(), which `facepad plugins check` then compares it with"
        )


class Classifier(Stage, ABC):
    """Turns the features' joined vectors into a score."""

    kind = "classifier"

    @abstractmethod
    def fit(self, vectors: Floats, is_live: Booleans) -> None:
        """(N, D), (N,)."""

    @abstractmethod
    def score(self, vector: Tensor) -> Tensor:
        """(D,) -> () in 0..1, where higher is more likely live."""

    def reference(self, vectors: Floats) -> NDArray[np.floating[Any]] | None:
        """`score` in plain Python, (N, D) -> (N,). When there is one, training checks the graph against it."""
        return None


class Matcher(Stage, ABC):
    """Tells whose face it is. It needs `template_bytes`, `threshold`, `describe`, `enroll` and `compare`."""

    kind = "matcher"
    template_bytes: ClassVar[int]
    threshold: ClassVar[float]
    """A similarity above this is a match. Choose it so that at most one stranger in a thousand passes."""
    stranger_similarity: ClassVar[float] = 0.0
    """The typical similarity of two people. In a larger gallery, the threshold moves further from it."""
    shortlist_bytes: ClassVar[int] = 0
    """A template may start with a vector this long, plus 128. Its cosine then picks which templates to compare."""

    @abstractmethod
    def describe(self, frame: Sampler, face: Face) -> tuple[Tensor, ...]:
        """What both `enroll` and `compare` need from the frame, so that a network is embedded once."""

    @abstractmethod
    def enroll(self, description: tuple[Tensor, ...]) -> Tensor:
        """-> (template_bytes,) uint8."""

    @abstractmethod
    def compare(self, description: tuple[Tensor, ...], templates: Tensor) -> Tensor:
        """(N, template_bytes) uint8, N ≥ 1 -> (N,), where higher is more likely the same person."""

    def enroll_scan(self, scan: Scan) -> bytes | None:
        """A template that uses the scan's shape. With None, a picture of the scan's front is enrolled."""
        return None

    def explain(self, description: tuple[Tensor, ...], template: Tensor) -> Mapping[str, Tensor]:
        """Grey pictures (H, W) in 0..255 of one comparison, by their captions, for `facepad verify --draw`."""
        return {}


class QualityGate(Stage, ABC):
    """Refuses a frame that is not fit to be judged, with a reason that tells the user what to change."""

    kind = "gate"

    @abstractmethod
    def check(self, frame: Sampler, face: Face) -> Mapping[str, Tensor]:
        """By reason, a boolean () that is true when the frame passes. A comparison with NaN then fails."""


class SessionStep(Stage, ABC):
    """Follows a face from frame to frame, and adds evidence, gives advice or vetoes. Stills do not run it."""

    kind = "step"
    outlasts_face: ClassVar[bool] = False
    """By default the state starts again when the face is lost or changes, so that one face cannot earn for another."""

    @abstractmethod
    def initial_state(self) -> Any:
        """What it remembers: a dict or named tuple of numbers and arrays, whose shapes and types never change."""

    @abstractmethod
    def step(self, state: Any, observation: Observation) -> tuple[Any, Finding]:
        """The next state and the finding, on a frame that shows one face. `state` holds tensors."""


KINDS: Mapping[str, type[Stage]] = {
    base.kind: base for base in (Detector, Feature, Classifier, Matcher, QualityGate, SessionStep)
}
