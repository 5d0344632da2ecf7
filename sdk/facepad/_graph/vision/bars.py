"""Flat bars at a frame's edges, as letterboxing leaves. They would look like a bezel, so no stage is shown them."""

import numpy as np

from facepad._graph.ops.compose import branch, isolated
from facepad._graph.ops.sampler import Region, Sampler
from facepad._graph.ops.tensor import Tensor, concat, op, where
from facepad._graph.stages.faces import Face

_LINES, _SAMPLES = 512, 24
"""The frame is scanned in so many lines each way, with so many samples a line."""
_DEEPEST = round(_LINES * 0.45)
_FLAT, _STEP = 6, 14
"""In levels: how far a bar's outer line may stray from its colour, and how far the picture must."""
_EDGES = np.concatenate(
    [np.roll(np.linspace([side, 0.02], [side, 0.98], 12), axis, 1)[None] for side in (0, 1) for axis in (0, 1)]
)
"""(4, 12, 2): points along the left, top, right and bottom, as shares of the frame."""


def without_bars(frame: Sampler, face: Face, is_readable: Tensor | None = None) -> tuple[Sampler, Face]:
    """The picture between the bars as a frame of its own, and the face in its coordinates."""
    widths = isolated("bars", bar_widths, frame)
    if is_readable is not None:
        widths = branch(is_readable, widths)
    return frame.part(widths[:2], frame.size - widths[:2] - widths[2:]), face.moved(-widths[:2])


def bar_widths(frame: Sampler) -> Tensor:
    """(4,): left, top, right and bottom, in whole pixels. They leave at least one pixel between them."""
    edges = frame.sample(_EDGES * frame.size, bilinear=False)
    is_flat = abs(edges - edges.mean(2, keepdims=True)).max((0, 2)) <= _FLAT
    sides = concat([frame.size, frame.size])
    widths = op.ceil(_bar_lines(frame) * sides / _LINES)
    return branch(is_flat.any() & (sides.min() >= 32), where(is_flat, widths, 0))


def _bar_lines(frame: Sampler) -> Tensor:
    """(4,): a bar ends in a straight step, where a plain wall gives way gradually to a head or a shoulder."""
    whole = Region(frame.size * 0.5, frame.size)
    columns = frame.crop(whole, (_LINES, _SAMPLES)).transpose(0, 1, 3, 2)
    lines = concat([columns, frame.crop(whole, (_SAMPLES, _LINES))])
    inwards = concat([lines[:, :, :_DEEPEST], lines[:, :, : -_DEEPEST - 1 : -1]])  # (edge, channel, line, sample)
    is_picture = (abs(inwards - inwards[:, :, :1].mean(3, keepdims=True)).mean(1) > _STEP).astype(np.float32)
    along = np.linspace(0, 1, _SAMPLES)
    shares, spans = is_picture.mean(2), (is_picture * along).max(2) + (is_picture * along[::-1]).max(2) - 1
    ends = ((shares >= 0.2) & (spans >= 0.5)).astype(np.float32).argmax(1).astype(np.float32)
    # Compression smears a step over the last few lines.
    in_bar = (ends[:, None] - 4 > np.arange(_DEEPEST)).astype(np.float32)
    return where((shares * in_bar).max(1) < 0.07, ends, 0)
