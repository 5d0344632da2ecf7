"""Simulated attempts with a flat picture: a real frame on a sheet that a hand sways, seen by a noisy camera."""

from collections.abc import Callable, Iterator

import cv2
import numpy as np
from numpy.random import Generator

from facepad._frames.frame import Bytes

_GRID = 33


def swayed(
    rgb: Bytes, box: tuple[float, ...], rng: Generator, seconds: float, room: Bytes | None = None, fps: float = 0
) -> Iterator[tuple[Bytes, float]]:
    """Frames with their timestamps. With a `room`, the picture is a print 1.8 to 3 faces wide, held in front of it."""
    height, width, _ = rgb.shape
    middle, face = np.add(box[:2], box[2] / 2), box[2]
    vigour, fps = rng.choice([0.05, 0.3, 0.6, 1]), fps or rng.choice([5, 8, 10, 15, 24, 30])
    # In face widths and radians. A bend of 0.3 is a roll with a radius of 25 cm.
    shift, turn = _wander(rng, vigour * np.array([0.2, 0.15, 0.4])), _wander(rng, vigour * np.array([0.3, 0.4, 0.12]))
    bend = rng.uniform(-0.25, 0.25) * (rng.random() < 0.5) * np.eye(2)[rng.integers(2)]
    flex, light = _wander(rng, np.array([0.2])), _wander(rng, rng.uniform(0, [0.35, 0.15, 1]))
    distance, sheet = rng.uniform(2, 4), rng.uniform(0.9, 1.5) * np.array([1, 1.3])
    rolling_s, glare = rng.uniform(0, 0.03), rng.uniform(20, 70) * (rng.random() < 0.25)
    quality, grain = int(rng.uniform(35, 95)), rng.uniform(0, 1) ** 2 * 9
    noise = (rng.standard_normal((height + 64, width + 64, 3), np.float32) * grain).astype(np.int8)
    if room is not None:
        room = cv2.resize(room, (width, height))

    cells = (np.mgrid[:_GRID, :_GRID].T + 0.5) / _GRID
    # The grid has a spare cell on each side, as resizing repeats the outermost.
    margin = np.array([width, height]) // (_GRID - 2) + 1
    pixels = cells * (margin * 2 + (width, height)) - margin - 0.5
    rays = np.dstack([(pixels - middle) / face, np.full((_GRID, _GRID), distance)])

    def places(time_s: float) -> np.ndarray:
        rotation = cv2.Rodrigues(turn(time_s))[0]
        origin, along, curve = (shift(time_s) - [0, 0, distance]) @ rotation, rays @ rotation, bend * (1 + flex(time_s))
        a, b = along[..., :2] ** 2 @ curve, 2 * (along[..., :2] * origin[:2]) @ curve - along[..., 2]
        c = origin[:2] ** 2 @ curve - origin[2]
        # A ray that misses the sheet is cut short.
        reach = 2 * c / (-b + np.sqrt((b * b - 4 * a * c).clip(0))).clip(1e-3)
        return origin[:2] + along[..., :2] * reach[..., None]

    for index in range(round(seconds * fps)):
        time_s = (index + rng.uniform(-0.1, 0.1)) / fps
        top = places(time_s)
        coarse = (top + (places(time_s + rolling_s) - top) * cells[..., 1:]) * face + middle
        source = cv2.resize(coarse.astype(np.float32), tuple(margin * 2 + (width, height)))
        source = source[margin[1] : -margin[1], margin[0] : -margin[0]]
        frame = cv2.remap(rgb, source, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
        if room is not None:
            frame = cv2.copyTo(frame, cv2.inRange(source, middle - sheet * face, middle + sheet * face), room.copy())
        gain, gamma, focus = light(time_s)
        if glare:
            spot = np.exp(-(((pixels - middle) / face - turn(time_s)[1::-1] * 5) ** 2).sum(-1) * 4) * glare
            frame = cv2.add(frame, cv2.resize(np.dstack([spot] * 3).astype(np.uint8), (width, height)))
        if focus > 0.1:
            frame = cv2.GaussianBlur(frame, (0, 0), focus * face * 0.012)
        frame = cv2.LUT(frame, (np.linspace(0, 1, 256) ** np.exp(gamma) * np.exp(gain) * 255).clip(0, 255).astype("u1"))
        x, y = rng.integers(64, size=2)
        frame = cv2.add(frame, noise[y : y + height, x : x + width], dtype=cv2.CV_8U)
        jpeg = cv2.imencode(".jpg", cv2.cvtColor(frame, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
        yield cv2.imdecode(jpeg, cv2.IMREAD_COLOR_RGB), time_s * 1000


def _wander(rng: Generator, reach: np.ndarray) -> Callable[[float], np.ndarray]:
    """A slow drift, a sway and a tremor, which together stay within `reach`."""
    hertz = rng.uniform([0.1, 0.5, 4], [0.4, 1.5, 9], (len(reach), 3))
    phases = rng.uniform(0, 2 * np.pi, hertz.shape)
    return lambda time_s: reach * (np.sin(2 * np.pi * hertz * time_s + phases) @ [0.68, 0.3, 0.02])
