"""Remake relight3d's face model. From plugins/: python -m recipes.relight3d --help."""

import argparse
import hashlib
from pathlib import Path

import numpy as np

from facepad.files import write_atomically
from facepad_plugins.relight3d.face_model import FaceModel
from facepad_plugins.relight3d.lifting import Crop

from .appearance import learn_albedo, learn_common, learn_drift
from .geometry import learn_geometry
from .photos import PHOTOS, Person, Photo, Reader, split_london


def read(london: Path, portraits: Path) -> tuple[list[Person], list[Photo]]:
    reader, rng, tuning = Reader(), np.random.default_rng(0), split_london(london)[0]
    files = [(folder / f"{name}.jpg", False) for folder in tuning for name in PHOTOS]
    files += [(path, True) for path in sorted(portraits.glob("*.jpg"))]
    return reader.people(tuning), [photo for path, relit in files for photo in reader.varied(path, rng, relit=relit)]


def learn(people: list[Person], varied: list[Photo]) -> FaceModel:
    fronts = [person["neutral_front"] for person in people]
    model = learn_geometry(np.array([front[Crop._fields.index("landmarks")].T for front in fronts]))
    return learn_common(learn_drift(learn_albedo(model, fronts), people), varied)


def main() -> None:
    parser = argparse.ArgumentParser(description="Learn the face model. It takes about three minutes on one core.")
    parser.add_argument("london", type=Path, help="the London set, of which only the tuning half is read")
    parser.add_argument("portraits", type=Path, help="a folder of the US House's portraits, as JPEG files")
    parser.add_argument("output", type=Path, help="the face_model.npz to write")
    options = parser.parse_args()
    content = learn(*read(options.london, options.portraits)).to_bytes()
    write_atomically(options.output, content)
    print(f"SHA-256, for the plugin: {hashlib.sha256(content).hexdigest()}")


if __name__ == "__main__":
    main()
