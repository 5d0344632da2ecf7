"""The photos that the face model is learnt from, each as the matcher sees it."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from facepad.frames.pictures import read_picture
from facepad.graph.probe import face_probe
from facepad.graph.stages import Named
from facepad.plugin import Choice, Floats, Registry
from facepad.runtime.engine import Engine
from facepad.runtime.inputs import frame_inputs
from facepad_plugins.relight3d.lifting import Crop, crop_face

VIEWS = ("front", "left_3quarter", "right_3quarter")
PHOTOS = tuple(f"{expression}_{view}" for expression in ("neutral", "smiling") for view in VIEWS)

Photo = tuple[Floats, ...]
"""The parts of a `Crop`."""
Person = dict[str, Photo]


def split_london(folder: Path) -> tuple[list[Path], list[Path]]:
    """The people for tuning, and those for measurement, whom nothing learnt may see."""
    people = sorted(person for person in folder.iterdir() if person.is_dir())
    order = np.random.default_rng(11).permutation(len(people))
    return sorted(people[i] for i in order[: len(people) // 2]), sorted(people[i] for i in order[len(people) // 2 :])


def read_people(folders: list[Path]) -> list[Person]:
    """Each person, then their mirror image, which keeps all that is learnt symmetric."""
    detector = Named.create("detector", Choice("mediapipe-face"), Registry())
    engine = Engine(face_probe(detector, lambda frame, face: crop_face(frame, face)._asdict()))

    def read(path: Path, mirrored: bool) -> Photo:
        outputs = engine.run(frame_inputs(replace(read_picture(path), mirrored=mirrored)))
        return tuple(outputs[name] for name in Crop._fields)

    return [
        {name: read(folder / f"{name}.jpg", mirrored) for name in PHOTOS}
        for folder in folders
        for mirrored in (False, True)
    ]
