"""The frames that a server needs to judge a session again.

A session with a ticket counts only the frames that it records, and judges each as the server will decode it. So the
server repeats the very same computation, and no rule of the session needs a margin for it.
"""

from typing import NamedTuple, Self

import numpy as np

from facepad._graph.ops import jpeg
from facepad._graph.ops.compose import branch
from facepad._graph.ops.inputs import Inputs
from facepad._graph.ops.sampler import Region, Sampler
from facepad._graph.ops.tensor import Tensor, concat, const, length, op, stack, where
from facepad._graph.session import clock
from facepad._graph.stages.faces import Face
from facepad._graph.stages.findings import Observation
from facepad._runtime import tickets
from facepad.codes import Color, Reason, Setting

GAP_MS = 75
"""The least time between recorded frames, which leaves 10 a second of 30. A blink gets `SHORTEST_GAP_MS`."""
FINEST, COARSEST = 2, 12
USUAL_BYTES = tickets.MAX_RECORDED_BYTES / 2
_SHARES, _SHARES_AN_ACTION = 50, 24
"""A frame aims at one such share of the bytes that are left, so a short session is hardly compressed."""
_SLOWEST = 2.5
"""Past `USUAL_BYTES` the gap grows, up to so many times."""


class Recording(NamedTuple):
    """A session carries it as one vector, as each tensor of its state takes time, also without a ticket."""

    is_open: Tensor
    """What has been recorded still counts. Otherwise the next frame starts the evidence anew."""
    shows_attack: Tensor
    spent_bytes: Tensor
    coarseness: Tensor

    @classmethod
    def initial(cls) -> Tensor:
        return const(np.zeros(len(cls._fields)))


class Recorded(NamedTuple):
    evidence: Tensor
    """Bytes for the host to append to the session's evidence."""
    restarts_evidence: Tensor
    """The host first drops what it has."""

    @classmethod
    def nothing(cls) -> Self:
        return cls(const([], np.uint8), const(False))


class Take(NamedTuple):
    """What becomes of a camera's frame."""

    is_recorded: Tensor
    is_skipped: Tensor
    is_full: Tensor
    """The evidence has no room for it."""
    recorded: Recorded
    decoded: Tensor
    layout: Tensor
    """Of what is judged: `decoded` if the frame is recorded, else the camera's planes."""
    timestamp_ms: Tensor

    def open_frame(self, inputs: Inputs) -> tuple[Sampler, Tensor]:
        frame, is_valid = inputs._replace(layout=self.layout).open_frame()
        return frame._replace(stand_in=(self.is_recorded, self.decoded)), is_valid | self.is_recorded


def take(inputs: Inputs, old_clock: clock.Clock, prompt: Tensor, recording: Tensor) -> Take:
    """The last three are from a state that may be damaged."""
    timestamp_ms = op.floor(inputs.timestamp_ms[0] + 0.5)  # evidence holds whole milliseconds
    now, tick = clock.step(old_clock, timestamp_ms)
    old = Recording(*recording)
    slowing = (USUAL_BYTES / (tickets.MAX_RECORDED_BYTES - old.spent_bytes)).clip(1, _SLOWEST)
    gap_ms = where(prompt.equals(Reason.BLINK.code), float(tickets.SHORTEST_GAP_MS), GAP_MS) * slowing
    is_due, is_valid = tick.is_in_order & ((tick.gap_ms >= gap_ms) | ~old_clock.has_started), inputs.open_frame()[1]
    # The encoder's branch stands beside this one, not in it: nesting would double the time that it takes to load.
    yes, no = const(True), const(False)
    is_due, is_skipped, timestamp_ms, now_ms, recording = branch(
        _has_ticket(inputs),
        (is_valid & is_due, is_valid & tick.is_in_order & ~is_due, timestamp_ms, now.last_ms, recording),
        (no, no, inputs.timestamp_ms[0], const(0, np.float64), Recording.initial()),
    )

    old, frame = Recording(*recording), inputs.open_frame()[0]
    region, pixels = _framing(frame.size)
    picture = jpeg.encode(frame.resample(region, pixels), _coarseness(old))
    head = jpeg.big_endian(stack([now_ms, length(picture.file).astype(np.float64)]), 4)
    recorded = Recorded(concat([head.astype(np.uint8), picture.file]), old.is_open.equals(0))
    is_full = old.spent_bytes + _cost(recorded) > tickets.MAX_RECORDED_BYTES
    taken = Take(yes, no, is_full, recorded, picture.i420, _i420_layout(pixels), timestamp_ms)
    passed = Take(no, is_skipped, no, Recorded.nothing(), const([], np.uint8), inputs.layout, timestamp_ms)
    return branch(is_due, taken, passed)


def step(recording: Tensor, inputs: Inputs, taken: Take, seen: Observation, has_face: Tensor) -> Tensor:
    """The evidence runs from a usable frame for as long as the face stays the same, or looks like an attack."""
    old = Recording(*recording)
    goes_on = has_face & where(old.is_open > 0, seen.is_same_face, seen.is_usable)
    shows_attack = where(seen.is_usable, seen.looks_like_attack, old.shows_attack > 0)
    is_open, cost = taken.is_recorded & (goes_on | shows_attack), _cost(taken.recorded)
    shares = _SHARES + inputs.setting(Setting.CHALLENGE_COUNT).astype(np.float32) * _SHARES_AN_ACTION
    coarseness = _coarseness(old) * cost * shares / (tickets.MAX_RECORDED_BYTES - old.spent_bytes).clip(1)
    new = Recording(is_open, shows_attack, where(is_open, old.spent_bytes + cost, 0), coarseness)
    return branch(_has_ticket(inputs), stack([part.astype(np.float32) for part in new]), recording)


def in_camera_pixels(face: Face, inputs: Inputs, taken: Take) -> Face:
    region, pixels = _framing(inputs.open_frame()[0].size)
    scale = region.size[0] / pixels[0]
    enlarged = face._replace(box=face.box * scale, points=face.points * scale, landmarks=face.landmarks * scale)
    return branch(taken.is_recorded, enlarged.moved(region.center - region.size * 0.5), face)


def _has_ticket(inputs: Inputs) -> Tensor:
    return inputs.setting(Setting.EVIDENCE).equals(tickets.RECORDS)


def _coarseness(old: Recording) -> Tensor:
    return where(old.coarseness > 0, old.coarseness.clip(FINEST, COARSEST), FINEST * 2.0)


def _cost(recorded: Recorded) -> Tensor:
    """In bytes, but so that the limit on bytes also keeps to the one on frames."""
    return length(recorded.evidence).astype(np.float32).clip(tickets.MAX_RECORDED_BYTES / tickets.MAX_FRAMES)


def _framing(size: Tensor) -> tuple[Region, Tensor]:
    """The whole frame but for a margin that fills no tile, and its width and height in the evidence."""
    scale = op.sqrt(size[0] * size[1] / tickets.MAX_FRAME_PIXELS).clip(1)
    pixels = (op.floor(size / scale / jpeg.TILE + 1e-3) * jpeg.TILE).clip(jpeg.TILE, tickets.MAX_FRAME_SIDE)
    return Region(size * 0.5, pixels * scale), pixels


def _i420_layout(pixels: Tensor) -> Tensor:
    strides, offsets = pixels[0] * [1, 0, 0.5, 0] + [0, 1, 0, 1], pixels[0] * pixels[1] * [0, 1, 1.25]
    return concat([pixels, [0, 0, Color.BT601_FULL.code], strides, offsets]).astype(np.int32)
