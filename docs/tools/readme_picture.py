"""Draws docs/verdicts.png: the default model's answers to a rendered head. Run it with `make docs`."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps

import facepad
from facepad._cli.drawing import marked
from facepad._scans.heads import drawn_head
from facepad._scans.studio import SimulatedSubject
from facepad.simulation.attack import held_up
from facepad.simulation.rooms import room

SIZE = 300, 400


def frames(pipeline: facepad.Pipeline) -> list[np.ndarray]:
    rng = np.random.default_rng(3)
    subject = SimulatedSubject(drawn_head(rng))
    rgb = subject.photograph(np.eye(3), subject.lit(np.eye(3), np.array([0.3, -0.3, -0.9])))[0]

    def photo(shift: int = 0, scale: float = 0.85) -> np.ndarray:
        move = cv2.getRotationMatrix2D((200, 200), 0, scale) + np.array([[0, 0, shift - 50], [0, 0, 0]])
        return cv2.warpAffine(rgb, move, SIZE, borderMode=cv2.BORDER_REPLICATE)

    box = pipeline.check(facepad.Frame.from_rgb(photo())).face.box
    attacks = (held_up(photo(), box, kind, room(SIZE, rng), (105, 150, 90, 90), rng) for kind in ("replay", "print"))
    return [photo(scale=0.25), photo(shift=110), *attacks]


if __name__ == "__main__":
    built_in = facepad.Pipeline.load()
    tiles = (marked(frame, built_in.check(frame)) for frame in map(facepad.Frame.from_rgb, frames(built_in)))
    row = np.hstack([np.asarray(ImageOps.expand(tile, 3, "white")) for tile in tiles])
    Image.fromarray(row).save(Path(__file__).parents[1] / "verdicts.png", optimize=True)
