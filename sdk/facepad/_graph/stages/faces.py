"""Faces inside the graph. Coordinates are pixels of the upright frame."""

from typing import NamedTuple, Self

from facepad._graph.ops.tensor import Tensor, concat

POINT_NAMES = ("right_eye", "left_eye", "nose", "mouth_right", "mouth_left")
"""Left and right are the person's own, so the right eye is on the picture's left."""


class Detections(NamedTuple):
    """Every face in a frame, in any order. N may be 0, and may differ from frame to frame."""

    boxes: Tensor
    """(N, 4): x, y, width, height."""
    confidences: Tensor
    """(N,) in 0..1. Rows under 0.5 are ignored."""
    points: Tensor
    """(N, 5, 2), in the order of `POINT_NAMES`."""


class Face(NamedTuple):
    """One face, in pixels of the frame that comes with it."""

    box: Tensor
    """(4,): x, y, width, height."""
    confidence: Tensor
    """() in 0..1. Under 0.5 there is no face."""
    points: Tensor
    """(5, 2), in the order of `POINT_NAMES`."""
    landmarks: Tensor
    """(L, 3), with z in pixels, growing away from the camera. L is 0 for a detector with no dense landmarks."""

    @property
    def direction(self) -> Tensor:
        """(2,): the unit vector from the right eye to the left, which is (1, 0) when they are level."""
        across = self.points[1] - self.points[0] + [1e-3, 0]
        return across / across.norm()

    def moved(self, offset: Tensor) -> Self:
        """Return the same face, moved by `offset` (x, y)."""
        return self._replace(
            box=self.box + concat([offset, [0, 0]]),
            points=self.points + offset,
            landmarks=self.landmarks + concat([offset, [0]]),
        )
