"""Attacks laid on real frames that are otherwise untouched. Without them, real hands and rooms come to mean live."""

import cv2
import numpy as np
from numpy.random import Generator

from facepad.simulation import attack, paint
from facepad.simulation.paint import Box, Field, Picture, chance

from .shots import Shot


def pasted(photo: Picture, box: Box, kind: attack.AttackKind, holder: Shot, rng: Generator) -> tuple[Picture, Box]:
    """The photo over the holder's face or chest, behind their own hands, and where its face is."""
    x, y, side, _ = holder.box
    face = side * rng.uniform(0.75, 1.2)
    lowered = rng.uniform(-0.35, 0.35) if chance(rng, 0.7) else rng.uniform(0.35, 1.6)
    x, y = x + (side - face) / 2 + rng.normal(0, 0.12) * side, min(y + lowered * side, holder.rgb.shape[0] - face)
    target = x, y, face, face
    front, outline, _ = attack.posed(photo, box, kind, paint.size_of(holder.rgb), target, rng)
    if kind == "print":  # it is in the room's light
        gain = _skin(holder.rgb, holder.box) / _skin(front, target) * np.exp(rng.normal(0.05, 0.25))
        front = paint.tone(front, gain=(gain ** rng.uniform(0.5, 1)).clip(0.3, 1.6))
    front, outline = (paint.blur(layer, face * rng.uniform(0, 0.008)) for layer in (front, outline))
    return paint.over(holder.rgb, front, paint.opacity_of(outline) * (1 - _hands(holder, target))), target


def _skin(rgb: Picture, box: Box) -> Field:
    x, y, side, _ = box
    return cv2.getRectSubPix(rgb, (round(side / 2),) * 2, (x + side / 2, y + side / 2)).mean((0, 1)) + 1


def _hands(holder: Shot, target: Box) -> Field:
    """Opacity: the parts of the person that have their skin's colour, away from their head and the photo's face."""
    colours = paint.blur(holder.rgb, 1.5).astype(np.float32) + 8
    skin = _skin(holder.rgb, holder.box) + 8
    distance = np.abs(colours / colours.mean(2, keepdims=True) - skin / skin.mean()).max(2)
    mask = np.uint8((distance < 0.13) & (holder.person > 0.5) & (colours.mean(2) > 0.6 * skin.mean())) * 255
    for (x, y, side, _), axes in ((holder.box, (0.62, 1)), (target, (0.42, 0.52))):
        cv2.ellipse(mask, ((x + side / 2, y + side / 2), [2 * side * axis for axis in axes], 0), 0, cv2.FILLED)
    return paint.opacity_of(paint.blur(cv2.medianBlur(mask, 9), 1))
