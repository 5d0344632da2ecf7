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
"""A NumPy array of float32."""
Booleans = NDArray[np.bool_]
"""A NumPy array of booleans."""


class Scan(Protocol):
    """A 3D scan of a face, turned to the front: x to the picture's right, y down, z away. Its size is arbitrary."""

    @property
    def landmarks(self) -> Floats:
        """(L, 3): the detector's dense landmarks on the surface; NaN where one is off it."""

    def cast(self, origins: Floats, directions: Floats) -> tuple[Floats, Floats]:
        """Return where rays from `origins` along `directions` meet the surface, or NaN, and its RGB: all (..., 3)."""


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
        """Return every face in the `frame`."""

    def refine(self, frame: Sampler, rough: Face) -> Face:
        """Return a more exact face, given a `rough` one from a detection, from given points or from the last `frame`.

        A detector that overrides this is tracked between frames, so its confidence must say when the face has gone.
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
        """Return the pixels that the feature needs of this `face` in the `frame`, in any fixed shape."""

    @abstractmethod
    def describe(self, crop: Tensor) -> Tensor:
        """Return the `crop`'s vector, (D,) float32."""

    def own_score(self, vector: Tensor) -> Tensor:
        """Return the score of a `vector` (D,): a scalar in 0..1, where higher is more likely live."""
        raise NotImplementedError

    def fit(self, crops: Floats, is_live: Booleans) -> None:
        """Override this to learn from `crops` (N, ...) and their labels `is_live` (N,), before `describe` is called.

        An override may add any of the parameters `subjects`, `data_sets` and `attack_types`, and is then given those
        too, as arrays of text (N,). A live crop's attack type is "live", and a subject that is not known is empty.
        """

    def reference(self, crop: Floats) -> Floats | None:
        """Return the `crop`'s vector in plain Python, or None. `facepad plugins check` compares `describe` with it."""
        return None

    @property
    def learns(self) -> bool:
        return type(self).fit is not Feature.fit


class NumpyFeature(Feature):
    """A feature in plain NumPy. It trains and evaluates in the harness, but cannot go into a model file."""

    @abstractmethod
    def reference(self, crop: Floats) -> Floats:
        """Return the `crop`'s vector, (D,)."""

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
        """Learn from `vectors` (N, D) and their labels `is_live` (N,)."""

    @abstractmethod
    def score(self, vector: Tensor) -> Tensor:
        """Return the score of a `vector` (D,): a scalar in 0..1, where higher is more likely live."""

    def reference(self, vectors: Floats) -> NDArray[np.floating[Any]] | None:
        """Return the scores (N,) of `vectors` (N, D) in plain Python, or None. Training compares the graph's."""
        return None


class Matcher(Stage, ABC):
    """Tells whose face it is. It needs `template_bytes`, `threshold`, `describe`, `enroll` and `compare`."""

    kind = "matcher"
    template_bytes: ClassVar[int]
    """The length of every template."""
    threshold: ClassVar[float]
    """A similarity above this is a match. Choose it so that at most one stranger in a thousand passes."""
    stranger_similarity: ClassVar[float] = 0.0
    """The typical similarity of two people. In a larger gallery, the threshold moves further from it."""
    shortlist_bytes: ClassVar[int] = 0
    """A template may start with a vector this long, plus 128. Its cosine then picks which templates to compare."""

    @abstractmethod
    def describe(self, frame: Sampler, face: Face) -> tuple[Tensor, ...]:
        """Return what `enroll` and `compare` both need of the `face` in the `frame`, so that it is computed once."""

    @abstractmethod
    def enroll(self, description: tuple[Tensor, ...]) -> Tensor:
        """Return the template of a `description`: (template_bytes,) uint8."""

    @abstractmethod
    def compare(self, description: tuple[Tensor, ...], templates: Tensor) -> Tensor:
        """Return a `description`'s similarities (N,) to `templates` (N, template_bytes). Higher is more alike."""

    def enroll_scan(self, scan: Scan) -> bytes | None:
        """Return a template that uses the `scan`'s shape. With None, pictures of the scan are enrolled."""
        return None

    def explain(self, description: tuple[Tensor, ...], template: Tensor) -> Mapping[str, Tensor]:
        """Return grey pictures (H, W) in 0..255, by caption, of how a `description` compares with a `template`."""
        return {}


class QualityGate(Stage, ABC):
    """Refuses a frame that is not fit to be judged, with a reason that tells the user what to change."""

    kind = "gate"

    @abstractmethod
    def check(self, frame: Sampler, face: Face) -> Mapping[str, Tensor]:
        """Return a boolean for each reason, true when the `face` in the `frame` passes, so that NaN fails."""


class SessionStep(Stage, ABC):
    """Follows a face from frame to frame, and adds evidence, gives advice or vetoes. Stills do not run it."""

    kind = "step"
    outlasts_face: ClassVar[bool] = False
    """By default the state starts again when the face is lost or changes, so that one face cannot earn for another."""

    @abstractmethod
    def initial_state(self) -> Any:
        """Return what it remembers: a dict or named tuple of numbers and arrays, of fixed shapes and types."""

    @abstractmethod
    def step(self, state: Any, observation: Observation) -> tuple[Any, Finding]:
        """Return the next `state`, which holds tensors, and the finding, for an `observation` that shows one face."""


KINDS: Mapping[str, type[Stage]] = {
    base.kind: base for base in (Detector, Feature, Classifier, Matcher, QualityGate, SessionStep)
}
