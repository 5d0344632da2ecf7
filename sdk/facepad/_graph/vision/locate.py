"""Finds the one face to judge: from the detector, from given points, or from the last frame."""

from typing import NamedTuple

import numpy as np

from facepad._graph.ops.compose import branch, select
from facepad._graph.ops.sampler import Region, Sampler
from facepad._graph.ops.tensor import Tensor, concat, const, is_finite, length, op, where
from facepad._graph.stages.faces import Face
from facepad._graph.stages.interfaces import Detector
from facepad._graph.stages.loaded import LoadedStage

SECOND_FACE_WIDTH = 0.5
"""A second face at least this share of the largest one's width leaves it unclear who is being checked."""
HIGH_CONFIDENCE = 0.8
"""A detection under this confidence may be a hand or a pattern, so it is judged only when there is no surer one."""
COPY_WIDTH, COPY_CONTRAST = 0.8, 0.75
"""A face under these shares of the main one's width and contrast is a faint copy, as on an identity card."""

# A typical face, from the midpoint of its eyes, in units of the distance between them: across, then down.
_TYPICAL_POINTS = np.array([[-0.5, 0], [0.5, 0], [0, 0.68], [-0.41, 1.1], [0.41, 1.1]])
_TYPICAL_CENTER, _TYPICAL_SIDE = np.array([[0, 0.52]]), 2.6
_NO_LANDMARKS = np.zeros((0, 3), np.float32)
_ALONE = const(False), const(False)


class Candidate(NamedTuple):
    """Where a face is thought to be, before the detector's closer look."""

    box: Tensor
    points: Tensor
    confidence: Tensor
    has_second_face: Tensor
    has_second_person: Tensor


class Track(NamedTuple):
    """The last frame's face."""

    box: Tensor
    points: Tensor
    confidence: Tensor
    skips_detector: Tensor


class Located(NamedTuple):
    found: Tensor
    face: Face
    has_second_face: Tensor
    has_second_person: Tensor
    """There is a second face that is no faint copy."""


def locate(
    detector: LoadedStage[Detector],
    frame: Sampler,
    frame_is_valid: Tensor,
    given_points: Tensor,
    track: Track | None = None,
) -> Located:
    """The networks' branches stand side by side: each level of nesting doubles the time that they take to load."""
    count = length(given_points)
    is_given = count > 0
    needs_detector, last = frame_is_valid & ~is_given, None
    if track:
        needs_detector &= ~track.skips_detector
        last = Candidate(track.box, track.points, track.confidence, *_ALONE)
    candidate = branch(needs_detector, _detect(detector, frame), last)
    candidate = select(is_given, branch(is_given, _from_points(given_points, count)), candidate)
    # These get a score even if the closer look fails, as it does on a profile; they then get no verdict.
    is_certain = is_given | (needs_detector & (candidate.confidence >= HIGH_CONFIDENCE))
    refined = _refine(detector, frame, candidate, is_given, is_certain)
    return branch(frame_is_valid & (candidate.confidence >= 0.5), refined)


def _detect(detector: LoadedStage[Detector], frame: Sampler) -> Candidate:
    boxes, confidences, points = detector.build(detector.stage.detect, frame)
    # An empty row ensures that there is a largest face.
    boxes = concat([detector.expect("boxes", boxes, ("N", 4)), np.zeros((1, 4))])
    confidences = concat([detector.expect("confidences", confidences, ("N",)), np.zeros(1)])
    points = concat([detector.expect("points", points, ("N", 5, 2)), np.zeros((1, 5, 2))])
    widths = where((confidences >= 0.5) & (boxes[:, 2] > 0), boxes[:, 2], 0)
    confident_widths = where(confidences >= HIGH_CONFIDENCE, widths, 0)
    chosen = where(confident_widths.max() > 0, confident_widths, widths).argmax()
    box, width = boxes[chosen], widths[chosen]
    others = where(op.range(const(0), length(widths), const(1)).equals(chosen), 0, widths)
    rivals, second = ((others > 0) & (others >= width * SECOND_FACE_WIDTH)).astype(np.float32).sum(), others.argmax()
    is_faint = _contrast(frame, boxes[second]) < _contrast(frame, box) * COPY_CONTRAST
    has_second_person = branch(rivals > 0, ~(rivals.equals(1) & is_faint & (others[second] < width * COPY_WIDTH)))
    return Candidate(box, points[chosen], where(width > 0, confidences[chosen], 0), rivals > 0, has_second_person)


def _contrast(frame: Sampler, box: Tensor) -> Tensor:
    """Of the logarithm, so that it is much the same for any skin."""
    shades = op.log(frame.crop(Region.around(box, 0.7), 12, supersample=2).mean(1) + 10)
    return (shades - shades.mean()).norm()


def _from_points(given: Tensor, count: Tensor) -> Candidate:
    padded = concat([given, np.zeros((5, 2))])[:5].reshape(5, 2)
    middle, across = padded[:2].mean(0), padded[1] - padded[0]
    axes = across[[[0, 1], [1, 0]]] * [[1, 1], [-1, 1]]
    points = where(count.equals(5), padded, _TYPICAL_POINTS @ axes + middle)
    size = across.norm() * [_TYPICAL_SIDE, _TYPICAL_SIDE]
    box = concat([(_TYPICAL_CENTER @ axes)[0] + middle - size * 0.5, size])
    is_usable = (count.equals(2) | count.equals(5)) & is_finite(padded) & (size[0] >= 1)
    return Candidate(box, points, is_usable.astype(np.float32), *_ALONE)


def _refine(
    detector: LoadedStage[Detector], frame: Sampler, candidate: Candidate, is_given: Tensor, is_certain: Tensor
) -> Located:
    face = rough = Face(candidate.box, candidate.confidence, candidate.points, const(_NO_LANDMARKS))
    if detector.stage.can_track:
        face = detector.build(detector.stage.refine, frame, rough)
        for (name, part), shape in zip(face._asdict().items(), [(4,), (), (5, 2), ("L", 3)], strict=True):
            detector.expect(f"the face's {name}", part, shape)
    is_face = (face.confidence >= 0.5) & is_finite(concat([face.box, face.points.reshape(-1)]))
    points = where(is_face & ~is_given, face.points, rough.points)
    face = face._replace(box=where(is_face, face.box, rough.box), points=points)
    return Located(is_face | is_certain, face, candidate.has_second_face, candidate.has_second_person)
