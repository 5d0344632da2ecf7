"""What the `settings` input asks of a session."""

import numpy as np

from facepad._graph.ops.inputs import Inputs
from facepad._graph.ops.tensor import Tensor, const, length, op, where
from facepad._graph.session import gestures
from facepad._graph.session.challenges import Plan
from facepad._graph.stages.interfaces import Detector
from facepad.codes import SETTING_LIMITS, SETTING_SLOTS, Action, Setting

TIMEOUT_MS, ACTION_LIMIT_MS = 10_000, 5_000


def ask_for_session(inputs: Inputs) -> Tensor:
    """A state, or any setting that only a session has, rules out a still: it would pass on one frame."""
    for_stills = [Setting.IGNORE_QUALITY.code, Setting.ENROLL.code]
    return ~abs(inputs.settings[np.delete(np.arange(SETTING_SLOTS), for_stills)]).sum().equals(0) | (
        length(inputs.state) > 0
    )


def challenge_plan(inputs: Inputs) -> Plan:
    mask = _setting(inputs, Setting.CHALLENGE_ACTIONS, SETTING_LIMITS[Setting.CHALLENGE_ACTIONS])
    allowed = op.mod(op.floor(mask / 2.0 ** np.arange(len(Action))), const(2, np.float64), fmod=1)
    count, seed = inputs.setting(Setting.CHALLENGE_COUNT), inputs.setting(Setting.CHALLENGE_SEED)
    limit_ms = _setting(inputs, Setting.ACTION_LIMIT_MS, ACTION_LIMIT_MS)
    return Plan(count.astype(np.float32), allowed, seed, limit_ms.astype(np.float32))


def needs_every_frame(inputs: Inputs) -> Tensor:
    """A gesture may be brief, and a ticket's session chooses its own frames."""
    return inputs.settings[[Setting.CHALLENGE_COUNT.code, Setting.EVIDENCE.code]].sum() > 0


def timeout_ms(inputs: Inputs) -> Tensor:
    for_actions = inputs.setting(Setting.CHALLENGE_COUNT) * _setting(inputs, Setting.ACTION_LIMIT_MS, ACTION_LIMIT_MS)
    return _setting(inputs, Setting.TIMEOUT_MS, for_actions + TIMEOUT_MS)


def _setting(inputs: Inputs, setting: Setting, default: Tensor | int) -> Tensor:
    value = inputs.setting(setting)
    return where(value > 0, value, default)


def are_valid(detector: Detector, inputs: Inputs) -> Tensor:
    least, most = np.zeros((2, SETTING_SLOTS))
    least[Setting.SESSION.code] = 1
    most[: len(Setting)] = [SETTING_LIMITS[setting] for setting in Setting]
    most[Setting.CHALLENGE_COUNT.code] *= gestures.sees_gestures(detector)
    in_range = ((inputs.settings >= least) & (inputs.settings <= most)).all()
    return in_range & (
        inputs.setting(Setting.CHALLENGE_COUNT).equals(0) | (inputs.setting(Setting.CHALLENGE_SEED) >= 1)
    )
