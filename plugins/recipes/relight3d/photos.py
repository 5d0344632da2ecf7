"""The photos that the face model is learnt from, each as the matcher sees it."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from scipy.spatial.transform import Rotation

from facepad import Frame, build
from facepad._frames.frame import Bytes
from facepad._frames.pictures import read_rgb
from facepad._graph.stages.loaded import LoadedStage
from facepad._graph.vision.probe import face_probe
from facepad._runtime.engine import Engine
from facepad._runtime.inputs import frame_inputs
from facepad._scans.heads import head_from_photo
from facepad._scans.studio import SimulatedSubject
from facepad.plugin import Choice, Floats, Registry
from facepad.simulation import simulate_camera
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


class Reader:
    def __init__(self) -> None:
        detector = LoadedStage.create("detector", Choice("mediapipe-face"), Registry())
        self._engine = Engine(face_probe(detector, lambda frame, face: crop_face(frame, face)._asdict()))
        self._pipeline = build("small", matcher="none")

    def people(self, folders: list[Path]) -> list[Person]:
        """Each person, then their mirror image, which keeps all that is learnt symmetric."""
        pictures = ({name: read_rgb(folder / f"{name}.jpg")[0] for name in PHOTOS} for folder in folders)
        return [
            {name: next(self._crop(rgb, mirrored)) for name, rgb in person.items()}
            for person in pictures
            for mirrored in (False, True)
        ]

    def photos(self, paths: list[Path]) -> list[Photo]:
        return [photo for path in paths for photo in self._crop(read_rgb(path)[0])]

    def varied(self, path: Path, rng: Generator, *, relit: bool) -> Iterator[Photo]:
        """The photo, a small copy through a simulated camera, and if `relit`, its face in another pose and light."""
        rgb = read_rgb(path)[0]
        if face := self._pipeline.check(Frame.from_rgb(rgb)).face:
            scale = rng.uniform(90, 220) / face.box[2]
            small = cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            yield from self._crop(rgb)
            yield from self._crop(simulate_camera(small, rng))
            if relit:
                person = SimulatedSubject(head_from_photo(self._pipeline, path))
                pose = Rotation.from_euler("xyz", rng.uniform(-1, 1, 3) * [15, 40, 10], degrees=True).as_matrix()
                lamp = Rotation.from_euler("xy", rng.uniform([-55, -70], [25, 70]), degrees=True).apply([0, 0, -1])
                photo = person.photograph(pose, person.lit(pose, lamp))[0]
                yield from self._crop(simulate_camera(photo, rng) if rng.random() < 0.5 else photo)

    def _crop(self, rgb: Bytes, mirrored: bool = False) -> Iterator[Photo]:
        """None when there is no face."""
        outputs = self._engine.run(frame_inputs(Frame.from_rgb(rgb, mirrored=mirrored)))
        if outputs["face_found"]:
            yield tuple(outputs[name] for name in Crop._fields)
