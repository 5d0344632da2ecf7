"""A simulated data set in UHDB11's shape: six lights and twelve poses a person, each with a photo and a scan."""

import itertools
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.spatial.transform import Rotation

from facepad._data.metrics import Numbers
from facepad._runtime.pipeline import Pipeline
from facepad._scans.heads import Head, drawn_head, head_from_photo
from facepad._scans.landmarks import TYPICAL
from facepad._scans.studio import SimulatedSubject, on_scan
from facepad.errors import InputError
from facepad.evaluation.protocols.uhdb11.manifest import FILE_COLUMNS, Key
from facepad.files import PathLike
from facepad.simulation import simulate_camera
from facepad.tables import write_table

MAX_SUBJECTS = 1000
_LAMPS = list(itertools.product((55, -55), (-20, 5, 30)))
"""Degrees to the picture's left, and up."""
_POSES = list(itertools.product((-30, 0, 15, 30), (-15, 0, 15)))
"""Degrees of yaw, and of roll."""


def simulate_uhdb11(folder: PathLike, subjects: int | Sequence[PathLike] = 23, seed: int = 0) -> Path:
    """Write a simulated data set in UHDB11's shape.

    Args:
        folder: A new or empty folder.
        subjects: How many faces to draw, or a frontal photo for each person.
        seed: Seeds every random choice.

    Returns:
        The path of the set's manifest.
    """
    root, count = Path(folder), subjects if isinstance(subjects, int) else len(subjects)
    if not 0 < count <= MAX_SUBJECTS:
        raise InputError(f"A simulated set has 1 to {MAX_SUBJECTS} people, not {count}.")
    if root.exists() and any(root.iterdir()):
        raise InputError(f"{root} is not empty; choose a new folder.")
    rng = np.random.default_rng(seed)
    if isinstance(subjects, int):
        heads = [drawn_head(rng) for _ in range(subjects)]
    else:
        model = Pipeline.load(recipe="small")
        heads = [head_from_photo(model, Path(photo)) for photo in subjects]
    rows = [row for number, head in enumerate(heads, 1) for row in _write_subject(root, f"s{number:02}", head, rng)]
    # Last, so that a set which was cut short is no set.
    write_table(root / "manifest.csv", [*Key._fields, *FILE_COLUMNS, "simulated"], rows)
    return root / "manifest.csv"


def _write_subject(root: Path, subject: str, head: Head, rng: np.random.Generator) -> list[list[object]]:
    person, mesh, mesh_landmarks = SimulatedSubject(head), f"{subject}/scan.obj", f"{subject}/scan.csv"
    (root / subject).mkdir(parents=True)
    (root / mesh).write_text(person.obj)
    _write_landmarks(root / mesh_landmarks, on_scan(person.landmarks))
    rows: list[list[object]] = []
    for (light, (left, up)), (pose, (yaw, roll)) in itertools.product(enumerate(_LAMPS, 1), enumerate(_POSES, 1)):
        lamp = Rotation.from_euler("xy", [-up, left], degrees=True).apply([0, 0, -1])
        rotation = Rotation.from_euler("xyz", rng.normal([0, yaw, roll], 2), degrees=True).as_matrix()
        texture = person.lit(rotation, lamp)
        photo, landmarks = person.photograph(rotation, texture)
        stem = f"{subject}/light{light}_pose{pose:02}"
        Image.fromarray(simulate_camera(photo, rng)).save(root / f"{stem}.jpg", quality=95)
        Image.fromarray(texture).save(root / f"{stem}_texture.jpg", quality=95)
        _write_landmarks(root / f"{stem}.csv", landmarks)
        rows.append(
            [subject, light, pose, f"{stem}.jpg", mesh, f"{stem}_texture.jpg", f"{stem}.csv", mesh_landmarks, "yes"]
        )
    return rows


def _write_landmarks(path: Path, points: Numbers) -> None:
    lines = [
        f"{name},{','.join(f'{value:.2f}' for value in point)}" for name, point in zip(TYPICAL, points, strict=True)
    ]
    path.write_text("\n".join([",".join(["name", *"xyz"[: points.shape[1]]]), *lines, ""]))
