"""Remake relight3d's face model. From plugins/: python -m recipes.relight3d LONDON OUTPUT."""

import argparse
import hashlib
from pathlib import Path

import numpy as np

from facepad.files import write_atomically
from facepad_plugins.relight3d.face_model import FaceModel
from facepad_plugins.relight3d.lifting import Crop

from .appearance import learn_appearance
from .geometry import learn_geometry
from .photos import Person, read_people, split_london


def learn(people: list[Person]) -> FaceModel:
    fronts = np.array([person["neutral_front"][Crop._fields.index("landmarks")].T for person in people])
    return learn_appearance(learn_geometry(fronts), people)


def main() -> None:
    parser = argparse.ArgumentParser(description="Learn the face model from the tuning half of the London set.")
    parser.add_argument("london", type=Path, help="a folder for each person, with neutral_front.jpg and the like")
    parser.add_argument("output", type=Path, help="the face_model.npz to write")
    options = parser.parse_args()
    content = learn(read_people(split_london(options.london)[0])).to_bytes()
    write_atomically(options.output, content)
    print(f"SHA-256, for the plugin: {hashlib.sha256(content).hexdigest()}")


if __name__ == "__main__":
    main()
