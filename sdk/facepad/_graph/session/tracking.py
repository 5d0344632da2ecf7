"""Follows one face from frame to frame: whether the detector is needed, and whether the face is still the same."""

from typing import NamedTuple, Self

import numpy as np

from facepad._graph.ops.compose import branch
from facepad._graph.ops.sampler import Sampler
from facepad._graph.ops.tensor import Tensor, concat, where
from facepad._graph.session import thumbnail
from facepad._graph.session.clock import LONGEST_SPAN_MS, Tick
from facepad._graph.session.skipping import Trail
from facepad._graph.session.state import as_tensors
from facepad._graph.vision.judge import Judgement
from facepad._graph.vision.locate import Located, Track

DETECT_EVERY_MS = 300
LONGEST_GAP_MS = 1000


class PreviousFrame(NamedTuple):
    size: Tensor
    has_face: Tensor
    is_usable: Tensor
    box: Tensor
    confidence: Tensor
    points: Tensor
    thumbnail: Tensor
    """Of the last usable frame."""
    fingerprint: Tensor
    changed_at_ms: Tensor
    """When a frame last differed from the one before it."""
    usable_at_ms: Tensor
    detected_at_ms: Tensor

    @classmethod
    def initial(cls) -> Self:
        vectors = {"size": 2, "box": 4, "points": (5, 2), "thumbnail": thumbnail.SIZE}
        zeros = {name: np.zeros(vectors.get(name, ())) for name in cls._fields}
        return cls(**as_tensors(zeros | {"has_face": False, "is_usable": False}))

    def along(self, trail: Trail) -> Self:
        """As the frames that were skipped after it have left it."""
        return self._replace(
            box=self.box + concat([trail.offset, [0, 0]]),
            points=self.points + trail.offset,
            usable_at_ms=self.usable_at_ms + trail.followed_ms,
        )

    def is_frozen(self, tick: Tick) -> Tensor:
        """The same frame has come for longer than one frame may stand for."""
        return tick.now_ms - self.changed_at_ms > LONGEST_SPAN_MS


class Following(NamedTuple):
    follows_face: Tensor
    """The last frame was recent, had this one's size, and showed one face."""
    is_continuous: Tensor
    track: Track


def follow(old: PreviousFrame, frame: Sampler, tick: Tick, is_continuous: Tensor, can_track: Tensor) -> Following:
    """With `can_track` the detector may be skipped."""
    follows_face = old.has_face & abs(old.size - frame.size).sum().equals(0) & (tick.gap_ms <= LONGEST_GAP_MS)
    is_tracked = follows_face & can_track & (tick.now_ms - old.detected_at_ms < DETECT_EVERY_MS)
    return Following(follows_face, is_continuous, Track(old.box, old.points, old.confidence, is_tracked))


def step(
    old: PreviousFrame,
    taken: Following,
    frame: Sampler,
    located: Located,
    judged: Judgement,
    tick: Tick,
    asked_to_move: Tensor,
) -> tuple[PreviousFrame, Tensor]:
    """This frame as the next will know it, and whether it shows the same face as the last."""
    face = located.face
    has_face = located.found & (face.confidence >= 0.5) & ~located.has_second_face
    # A poor frame cannot tell who it shows, so the next usable one is compared with the last.
    latest = branch(has_face & judged.is_usable, thumbnail.of_face(frame, face.box), old.thumbnail)
    limit = thumbnail.could_change_by(tick.now_ms - old.usable_at_ms) * where(asked_to_move, 2.0, 1.0)
    is_near = abs(face.box - old.box).max() < old.box[2] * 0.5
    # Either will do, as the box can jump on a face that has not moved.
    is_alike = taken.is_continuous | (thumbnail.difference(latest, old.thumbnail) <= limit)
    is_same_face = taken.follows_face & has_face & is_near & is_alike
    fingerprint = branch(has_face, thumbnail.fingerprint(frame))
    new = PreviousFrame(
        size=frame.size,
        has_face=has_face,
        is_usable=judged.is_usable,
        box=where(has_face, face.box, 0),
        confidence=where(has_face, face.confidence, 0),
        points=where(has_face, face.points, 0),
        thumbnail=latest,
        fingerprint=fingerprint,
        changed_at_ms=where(fingerprint.equals(old.fingerprint), old.changed_at_ms, tick.now_ms),
        usable_at_ms=where(judged.is_usable, tick.now_ms, old.usable_at_ms),
        detected_at_ms=where(taken.track.skips_detector, old.detected_at_ms, tick.now_ms),
    )
    return new, is_same_face
