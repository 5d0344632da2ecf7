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
from facepad._graph.vision import visibility
from facepad._graph.vision.reasons import first_false
from facepad.codes import Reason
from facepad.errors import PluginError

MAX_ROLL_DEGREES, SIDEWAYS_DEGREES = 50, 60
"""Between these, it is more likely the head that leans than the camera."""
LUMA = np.array([[0.299, 0.587, 0.114]])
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
    """The share of the face in which the sensor has clipped two channels. Red alone clips early on light skin."""
    colorfulness: Tensor
    """The face's colour variation that its brightness does not explain, in levels."""
    turn: Tensor
    """The nose's distance from the face's midline, in eye distances."""
    sharpness: Tensor
    """Fine detail over coarse detail, so that it depends on neither exposure nor skin tone."""
    covered: Tensor
    """0..1: that an eye, the nose or the mouth is hidden."""
    eyes_shut: Tensor
    """0..1: that both eyes are shut."""


Limits = Mapping[str, tuple[float, float, Reason]]
"""By measure: its lowest and highest value, and the advice when it is outside them. The first that fails is given."""

LIMITS: Limits = {
    "face_pixels": (48, np.inf, Reason.TOO_FAR),
    "fill": (0, 1, Reason.TOO_CLOSE),
    "inside": (0.85, np.inf, Reason.CUT_OFF),
    "scene_light": (92, np.inf, Reason.TOO_DARK),
    "face_light": (30, np.inf, Reason.TOO_DARK),
    "clipped": (0, 0.6, Reason.TOO_BRIGHT),
    "covered": (0, 0.6, Reason.FACE_COVERED),
    "colorfulness": (0.75, np.inf, Reason.NO_COLOR),
    "turn": (0, 0.65, Reason.TURNED_AWAY),
    "sharpness": (0.21, np.inf, Reason.BLURRED),
}
OPEN_EYES: Limits = {"eyes_shut": (0, 0.3, Reason.EYES_SHUT)}
LIMITS_FOR_ATTACK: Limits = {"clipped": (0, 0.3, Reason.TOO_BRIGHT), "sharpness": (0.24, np.inf, Reason.BLURRED)}
"""Glare and blur lower every face's score. Outside these, a high score still counts, but a low one gets advice."""
LIMITS_FOR_ENROLMENT: Limits = {
    "face_pixels": (40, np.inf, Reason.TOO_FAR),
    **{name: LIMITS[name] for name in ("scene_light", "face_light", "clipped", "covered", "sharpness")},
    **OPEN_EYES,
}
"""A photo to enrol may be turned, grey or tightly cropped, as it need not be judged live."""
REFUSALS = [Reason.SEVERAL_FACES, *(reason for *_, reason in LIMITS_FOR_ENROLMENT.values())]


def measure(frame: Sampler, face: Face, has_exact_points: Tensor) -> Tensor:
    """(11,), in the order of `Quality`. Rough points would put the eyes and the mouth in the wrong place to be seen."""
    rgb = visibility.face_crop(frame, face)
    pixels = rgb.reshape(3, -1)
    luma = LUMA @ pixels
    fine = luma.reshape(1, 1, *rgb.shape[2:])
    coarse = _shrink(fine, 3)
    fine_detail, coarse_detail = _detail(fine), _detail(coarse)
    around = frame.crop(Region.around(face.box, 3.0), 12, supersample=2)

    low, size = face.box[:2], face.box[2:]
    shown = (minimum(low + size, frame.size) - low.clip(0)).clip(0) / size
    colors, shades = pixels - pixels.mean(1, keepdims=True), luma - luma.mean()
    explained = (colors * shades).sum(1, keepdims=True) / ((shades * shades).sum() + 1) * shades
    covered, eyes_shut = visibility.covered_and_shut(rgb, visibility.eye_crops(frame, face))
    quality = Quality(
        face_pixels=size[0],
        fill=size[0] / frame.size.min(),
        inside=shown[0] * shown[1],
        scene_light=maximum(around.max(), rgb.max()),
        face_light=_shrink(rgb, 4).max(),
        clipped=((pixels >= 250).astype(np.float32).sum(0) >= 2).astype(np.float32).mean(),
        sharpness=abs(fine_detail).mean() / (abs(coarse_detail).mean() + 1e-3),
        turn=abs(_nose_offset(face.points)),
        colorfulness=abs(colors - explained).mean(),
        covered=where(has_exact_points, covered, 0),
        eyes_shut=where(has_exact_points, eyes_shut, 0),
    )
    return stack(quality)


def advice(stages: Stages, frame: Sampler, face: Face, quality: Tensor, has_second_face: Tensor) -> Tensor:
    """The code of the first thing to put right, or `NO_REASON`. NaN passes no test. Plugins' gates come last."""
    in_range, limit_reasons = _within(LIMITS, quality)
    passed = [~has_second_face[None], is_upright(face)[None], is_upright(face, MAX_ROLL_DEGREES)[None], in_range]
    reasons: list[str] = [Reason.SEVERAL_FACES, Reason.SIDEWAYS, Reason.TURNED_AWAY, *limit_reasons]
    for gate in stages.gates:
        tests = check_gate(gate, frame, face)
        passed += [test[None] for test in tests.values()]
        reasons += tests
    return first_false(concat(passed), reasons, known=list(stages.guidance()))


def first_outside(limits: Limits, quality: Tensor) -> Tensor:
    """The code of the first of these limits that fails, or `NO_REASON`."""
    return first_false(*_within(limits, quality))


def is_covered(quality: Tensor) -> Tensor:
    return quality[Quality._fields.index("covered")] > LIMITS["covered"][1]


def _within(limits: Limits, quality: Tensor) -> tuple[Tensor, Sequence[Reason]]:
    lowest, highest, reasons = zip(*limits.values(), strict=True)
    measures = quality[[Quality._fields.index(name) for name in limits]]
    return (measures >= lowest) & (measures <= highest), reasons


def check_gate(gate: LoadedStage[QualityGate], frame: Sampler, face: Face) -> dict[str, Tensor]:
    tests = gate.build(gate.stage.check, frame, face)
    if not isinstance(tests, Mapping):
        raise PluginError(f"The {gate} must give a dict, from each reason to whether the frame passes.")
    gate.require_declared(tests)
    return {reason: gate.expect(f"its test for {reason!r}", test, (), np.bool_) for reason, test in tests.items()}


def is_upright(face: Face, within_degrees: float = SIDEWAYS_DEGREES) -> Tensor:
    return face.direction[0] >= math.cos(math.radians(within_degrees))


def _shrink(image: Tensor, factor: int) -> Tensor:
    return op.average_pool(image, kernel_shape=[factor] * 2, strides=[factor] * 2)


def _detail(image: Tensor) -> Tensor:
    return op.conv(image, _LAPLACIAN[None, None].astype(np.float32))


def _nose_offset(points: Tensor) -> Tensor:
    across, down, nose = np.array([[-1, 1, 0, 0, 0], [-0.5, -0.5, 0, 0.5, 0.5], [-0.5, -0.5, 1, 0, 0]]) @ points
    return cross(nose, down) / cross(across, down)
