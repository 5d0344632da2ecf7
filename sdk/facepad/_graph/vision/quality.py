"""Capture quality: whether a frame is good enough to count as evidence, and if not, what to tell the user."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from facepad._graph.ops.sampler import Region, Sampler
from facepad._graph.ops.tensor import Tensor, concat, cross, maximum, minimum, op, stack, where
from facepad._graph.stages.faces import Face
from facepad._graph.stages.interfaces import QualityGate
from facepad._graph.stages.loaded import LoadedStage, Stages
from facepad._graph.vision.reasons import first_false
from facepad.codes import Reason
from facepad.errors import PluginError

SIDE = 48
MAX_ROLL_DEGREES = 50
_LUMA = np.array([[0.299, 0.587, 0.114]])
_LAPLACIAN = np.array([[0, 1, 0], [1, -4, 1], [0, 1, 0]])


class Quality(NamedTuple):
    face_pixels: Tensor
    """The width of the face's box."""
    fill: Tensor
    """That width, as a share of the frame's shorter side."""
    inside: Tensor
    """The share of the box that is in the frame."""
    scene_light: Tensor
    """The brightest spot on or around the face, 0..255: a wall, a collar or an eye's white, so it is not skin tone."""
    face_light: Tensor
    """The brightest patch on the face, in its brightest channel, which is near 0 only for a silhouette."""
    clipped: Tensor
    """The share of the face that the sensor has clipped. It counts fourfold when a third of what is around it is too.

    A scene washed out to white looks like a screen, but a white wall alone is no fault.
    """
    colorfulness: Tensor
    """The face's colour variation that its brightness does not explain, in levels."""
    turn: Tensor
    """The nose's distance from the face's midline, in eye distances."""
    sharpness: Tensor
    """Fine detail over coarse detail, so that it depends on neither exposure nor skin tone."""


# Each measure's lowest and highest value, and the advice when it is outside them. The first that fails is given.
LIMITS = {
    "face_pixels": (48, np.inf, Reason.TOO_FAR),
    "fill": (0, 1, Reason.TOO_CLOSE),
    "inside": (0.85, np.inf, Reason.CUT_OFF),
    "scene_light": (92, np.inf, Reason.TOO_DARK),
    "face_light": (30, np.inf, Reason.TOO_DARK),
    "clipped": (0, 0.5, Reason.TOO_BRIGHT),
    "colorfulness": (0.75, np.inf, Reason.NO_COLOR),
    "turn": (0, 0.65, Reason.TURNED_AWAY),
    "sharpness": (0.24, np.inf, Reason.BLURRED),
}
# A photo to enrol may be turned, grey, tightly cropped or small, as it need not be judged live.
ENROLMENT_LIMITS = LIMITS | {
    "face_pixels": (40, np.inf, Reason.TOO_FAR),
    **{name: (-np.inf, np.inf, LIMITS[name][2]) for name in ("fill", "inside", "colorfulness", "turn")},
}
REFUSALS = [Reason.SEVERAL_FACES, Reason.TOO_FAR, Reason.TOO_DARK, Reason.TOO_BRIGHT, Reason.BLURRED]


def measure(frame: Sampler, face: Face) -> Tensor:
    """(9,), in the order of `Quality`."""
    rgb = frame.crop(Region.around(face.box, 0.8, face.direction), SIDE, supersample=2)
    pixels = rgb.reshape(3, -1)
    luma = _LUMA @ pixels
    fine = luma.reshape(1, 1, SIDE, SIDE)
    coarse = _shrink(fine, 3)
    fine_detail, coarse_detail = _detail(fine), _detail(coarse)
    around = frame.crop(Region.around(face.box, 3.0), 12, supersample=2)

    low, size = face.box[:2], face.box[2:]
    shown = (minimum(low + size, frame.size) - low.clip(0)).clip(0) / size
    colors, shades = pixels - pixels.mean(1, keepdims=True), luma - luma.mean()
    explained = (colors * shades).sum(1, keepdims=True) / ((shades * shades).sum() + 1) * shades
    clipped = _clipped_share(rgb)
    quality = Quality(
        face_pixels=size[0],
        fill=size[0] / frame.size.min(),
        inside=shown[0] * shown[1],
        scene_light=maximum(around.max(), rgb.max()),
        face_light=_shrink(rgb, 4).max(),
        clipped=where(_clipped_share(around) > 1 / 3, clipped * 4, clipped),
        sharpness=abs(fine_detail).mean() / (abs(coarse_detail).mean() + 1e-3),
        turn=abs(_nose_offset(face.points)),
        colorfulness=abs(colors - explained).mean(),
    )
    return stack(quality)


def advice(stages: Stages, frame: Sampler, face: Face, quality: Tensor, has_second_face: Tensor) -> Tensor:
    """The code of the first thing to put right, or `NO_REASON`. NaN passes no test. Plugins' gates come last."""
    in_range, limit_reasons = _within(LIMITS, quality)
    passed = [~has_second_face[None], is_upright(face)[None], in_range]
    reasons = [Reason.SEVERAL_FACES, Reason.SIDEWAYS, *limit_reasons]
    for gate in stages.gates:
        tests = check_gate(gate, frame, face)
        passed += [test[None] for test in tests.values()]
        reasons += tests
    return first_false(concat(passed), reasons, known=list(stages.guidance()))


def enrolment_refusal(quality: Tensor, has_second_person: Tensor) -> Tensor:
    """The code of the first thing that would spoil a template, or `NO_REASON`."""
    in_range, reasons = _within(ENROLMENT_LIMITS, quality)
    return first_false(concat([~has_second_person[None], in_range]), [Reason.SEVERAL_FACES, *reasons])


def _within(limits: Mapping[str, tuple[float, float, Reason]], quality: Tensor) -> tuple[Tensor, Sequence[Reason]]:
    lowest, highest, reasons = zip(*limits.values(), strict=True)
    measures = quality[[Quality._fields.index(name) for name in limits]]
    return (measures >= lowest) & (measures <= highest), reasons


def check_gate(gate: LoadedStage[QualityGate], frame: Sampler, face: Face) -> dict[str, Tensor]:
    tests = gate.build(gate.stage.check, frame, face)
    if not isinstance(tests, Mapping):
        raise PluginError(f"The {gate} must give a dict, from each reason to whether the frame passes.")
    gate.require_declared(tests)
    return {reason: gate.expect(f"its test for {reason!r}", test, (), np.bool_) for reason, test in tests.items()}


def is_upright(face: Face) -> Tensor:
    return face.direction[0] >= math.cos(math.radians(MAX_ROLL_DEGREES))


def _clipped_share(rgb: Tensor) -> Tensor:
    return (rgb.max(1) >= 250).astype(np.float32).mean()


def _shrink(image: Tensor, factor: int) -> Tensor:
    return op.average_pool(image, kernel_shape=[factor] * 2, strides=[factor] * 2)


def _detail(image: Tensor) -> Tensor:
    return op.conv(image, _LAPLACIAN[None, None].astype(np.float32))


def _nose_offset(points: Tensor) -> Tensor:
    across, down, nose = np.array([[-1, 1, 0, 0, 0], [-0.5, -0.5, 0, 0.5, 0.5], [-0.5, -0.5, 1, 0, 0]]) @ points
    return cross(nose, down) / cross(across, down)
