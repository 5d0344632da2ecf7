"""A model file's inputs, from Python values. docs/model-file.md describes them."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from facepad._frames.frame import Bytes, Frame
from facepad._runtime.engine import Arrays
from facepad._runtime.manifest import Manifest
from facepad._runtime.templates import unwrap
from facepad.codes import SETTING_SLOTS, Setting
from facepad.errors import InputError

Numbers = NDArray[np.float64]


def settings(**values: float) -> Numbers:
    """Return the `settings` input, from `values` under the lower-case names of the settings."""
    slots = np.zeros(SETTING_SLOTS)
    for name, value in values.items():
        slots[Setting(name).code] = value
    return slots


def require_within(limits: Mapping[str, int], name: str, value: float, what: str, *, can_be_zero: bool = False) -> None:
    """`limits` are the model file's own. A zero would silently ask for the default."""
    if not (0 < value <= limits[name] or (can_be_zero and value == 0)):
        least = "0 to" if can_be_zero else "above 0 and at most"
        raise InputError(f"{what} must be {least} {limits[name]:,}, not {value}.")


def template_rows(templates: Sequence[bytes] | None, manifest: Manifest) -> Bytes:
    """Return the `templates` input, and refuse a template that does not fit the model with this `manifest`."""
    if templates is None:
        return _DEFAULTS["templates"]
    if not templates:  # a failed look-up must not turn verification into a plain liveness check
        raise InputError("The list of templates is empty; enrol the person first, or give none for liveness alone.")
    rows = [unwrap(template, manifest) for template in templates]
    return np.frombuffer(b"".join(rows), np.uint8).reshape(len(rows), -1)


_DEFAULTS: Arrays = {
    "settings": settings(),
    "timestamp_ms": np.zeros(1),
    "state": np.zeros(0),
    "given_points": np.zeros((0, 2), np.float32),
    "templates": np.zeros((0, 0), np.uint8),
}


def frame_inputs(frame: Frame, points: ArrayLike | None = None) -> Arrays:
    """Every input, for a still with the default settings. `points` are the two eyes, or all five face points."""
    first, second, third = frame.planes
    inputs: Arrays = {"plane0": first, "plane1": second, "plane2": third, "layout": frame.layout, **_DEFAULTS}
    if points is not None:
        given = np.asarray(points, np.float32)
        if given.shape not in ((2, 2), (5, 2)) or not np.isfinite(given).all():
            raise InputError("Face points must be 2 or 5 finite (x, y) pairs, the eye on the picture's left first.")
        inputs["given_points"] = given / np.float32(frame.scale)
    return inputs
