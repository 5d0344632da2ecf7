"""A session step for facepad: it waits for the picture to change, and gives up on one that is frozen."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from facepad.plugin import Finding, Observation, Region, RegisterStage, SessionStep, Tensor, hookimpl, where


@dataclass
class MyPlugin(SessionStep):
    """No camera gives the very same picture twice."""

    patience_ms: float = 3000
    """An option: `--step my-plugin:patience_ms=2000`."""

    reasons: ClassVar[Mapping[str, str]] = {"please_move": "Move your head a little", "frozen": "That did not work"}

    def initial_state(self) -> dict[str, Any]:
        """The host keeps this between frames. It starts again when the face is lost or changes."""
        return {"thumbnail": np.zeros((3, 16, 16)), "change": 0.0, "watched_ms": 0.0}

    def step(self, state: dict[str, Tensor], observation: Observation) -> tuple[dict[str, Tensor], Finding]:
        frame = observation.frame
        thumbnail = frame.crop(Region(frame.size * 0.5, frame.size), 16, supersample=2)[0]
        change = state["change"] + where(observation.usable_ms > 0, abs(thumbnail - state["thumbnail"]).mean(), 0)
        watched_ms = state["watched_ms"] + observation.usable_ms
        has_moved = change > 10
        finding = Finding(
            tasks=1,
            done=has_moved,
            advice={"please_move": ~has_moved & (watched_ms > self.patience_ms / 3)},
            veto={"frozen": ~has_moved & (watched_ms > self.patience_ms)},
        )
        return {"thumbnail": thumbnail, "change": change, "watched_ms": watched_ms}, finding


@hookimpl
def facepad_stages(register: RegisterStage) -> None:
    register("my-plugin", MyPlugin, api_version=1)
