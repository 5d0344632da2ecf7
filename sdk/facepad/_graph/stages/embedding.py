"""Matching by a recognition network: five-point alignment, an embedding, and its cosine."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from facepad._graph.ops.sampler import Region, Sampler
from facepad._graph.ops.tensor import Tensor, const, op, stack
from facepad._graph.stages.faces import Face
from facepad._graph.stages.interfaces import Matcher

ARCFACE_POINTS = (
    np.array([[38.2946, 51.6963], [73.5318, 51.5014], [56.0252, 71.7366], [41.5493, 92.3655], [70.7299, 92.2041]]) + 0.5
) / 112
"""(5, 2): where ArcFace's crop has the five face points, in 0..1 each way."""


def aligned(points: Tensor, targets: ArrayLike = ARCFACE_POINTS) -> Region:
    """Return the square in which a face's `points` (N, 2) lie nearest to the `targets` (N, 2), given in 0..1 each way.

    It is the least-squares turn, scale and shift.
    """
    targets = np.asarray(targets)
    middle, wanted = points.mean(0), targets - targets.mean(0)
    spread = points - middle
    turn = stack([(spread * wanted).sum(), (spread * (wanted @ [[0, 1], [-1, 0]])).sum()])
    side = (spread * spread).sum() / (turn.norm() + 1e-9)
    around_points = Region(middle, side * [1, 1], turn / (turn.norm() + 1e-9))
    return around_points._replace(center=around_points.to_frame(const(1 - targets.mean(0, keepdims=True)))[0])


def template_of(embedding: Tensor) -> Tensor:
    return op.round(embedding * 127 / (abs(embedding).max() + 1e-9) + 128).astype(np.uint8)


def embedding_in(template: Tensor) -> Tensor:
    """With length 1."""
    embedding = template.astype(np.float32) - 128
    return embedding / (embedding.norm() + 1e-9)


class EmbeddingMatcher(Matcher):
    """The cosine between embeddings of aligned faces. It needs `embed`, `threshold` and `template_bytes`.

    A template has a byte for each of the embedding's dimensions.
    """

    side: ClassVar[int] = 112
    """The aligned crop's, in pixels."""

    @abstractmethod
    def embed(self, crop: Tensor) -> Tensor:
        """Return the embedding of a `crop` (1, 3, side, side), which is RGB in 0..255. It need not have length 1."""

    @property
    def shortlist_bytes(self) -> int:  # type: ignore[override]
        return self.template_bytes

    def describe(self, frame: Sampler, face: Face) -> tuple[Tensor, ...]:
        """Return the embedding of the `face` in the `frame`, with length 1, and the aligned crop."""
        crop = frame.crop(aligned(face.points), self.side, supersample=2, black_outside=True)
        embedding = self.embed(crop).reshape(self.template_bytes)
        return embedding / (embedding.norm() + 1e-9), crop

    def enroll(self, description: tuple[Tensor, ...]) -> Tensor:
        """Return the `description`'s embedding, scaled to ±127, plus 128."""
        return template_of(description[0])

    def compare(self, description: tuple[Tensor, ...], templates: Tensor) -> Tensor:
        """Return the cosines between the `description` and the `templates`."""
        enrolled = templates.astype(np.float32) - 128
        return enrolled @ description[0] / (enrolled.norm(1) + 1e-9)

    def explain(self, description: tuple[Tensor, ...], template: Tensor) -> Mapping[str, Tensor]:
        """Return the `description`'s crop. The `template` holds no picture."""
        return {"compared: photo, aligned": description[1][0].mean(0)}
