"""What is learnt from pixels: where the landmarks slide as the head turns, and what the average face looks like."""

from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter, map_coordinates

from facepad.graph.compose import argument, to_model
from facepad.plugin import Floats
from facepad.runtime.engine import Engine
from facepad_plugins.relight3d import Relight3d, gradients
from facepad_plugins.relight3d.algebra import enlarge
from facepad_plugins.relight3d.face_model import GRID, SIDE, FaceModel
from facepad_plugins.relight3d.lifting import Crop, estimate_shape, lift, sight, surface_of

from .geometry import unrolled
from .photos import Person, Photo

DRIFT_ROUNDS = 4
_REACH = 4


class Unwrapped(NamedTuple):
    """A photo, lifted through the shape of the same person's neutral front."""

    texture: Floats
    orientations: Floats
    seen: Floats
    turns: Floats
    points: Floats


def learn_appearance(model: FaceModel, people: list[Person]) -> FaceModel:
    unwrap = _unwrapper(model, people[0]["neutral_front"])
    model = model._replace(albedo=_average_albedo([unwrap(p["neutral_front"], p["neutral_front"]) for p in people]))
    for round_number in range(DRIFT_ROUNDS + 1):
        unwrap = _unwrapper(model, people[0]["neutral_front"])
        unwrapped = [{name: unwrap(p["neutral_front"], photo) for name, photo in p.items()} for p in people]
        model = model._replace(orientations=_average_orientations([u for p in unwrapped for u in p.values()]))
        if round_number < DRIFT_ROUNDS:
            model = model._replace(drift=model.drift + _drift(model, unwrapped))
    return model


def _unwrapper(model: FaceModel, example: Photo) -> Callable[[Photo, Photo], Unwrapped]:
    matcher = Relight3d()
    matcher.model = model
    arguments = [argument(np.float32, *part.shape) for part in example * 2]
    enrolled, sighting = sight(model, Crop(*arguments[: len(example)])), sight(model, Crop(*arguments[len(example) :]))
    shape = estimate_shape(enrolled)
    surface = surface_of(model, shape)
    lifted = lift(model, sighting, shape, surface)
    orientations = gradients.orientations(matcher.unlit(lifted, surface)[None])[0]
    outputs = [lifted.texture, orientations, enlarge(lifted.seen), sighting.turns, surface.points]
    inputs = {f"in{index}": tensor for index, tensor in enumerate(arguments)}
    engine = Engine(to_model(inputs, dict(zip(Unwrapped._fields, outputs, strict=True))).SerializeToString())
    return lambda front, photo: Unwrapped(**engine.run(dict(zip(inputs, front + photo, strict=True))))


def _average_albedo(fronts: list[Unwrapped]) -> Floats:
    """The studio's light is soft and from the front, so the average photo is close to the average albedo."""
    mean = np.mean([front.texture / np.average(front.texture, weights=front.seen) for front in fronts], 0)
    return cv2.resize(mean, (GRID, GRID), interpolation=cv2.INTER_AREA)


def _average_orientations(photos: list[Unwrapped]) -> Floats:
    """For each texel, a regression on the turns."""
    terms = np.array([[1, *photo.turns] for photo in photos])
    weights, fields = np.array([p.seen + 0.01 for p in photos]), np.array([p.orientations for p in photos])
    normal = np.einsum("ni,nj,nyx->yxij", terms, terms, weights, optimize=True)
    moments = np.einsum("ni,ncyx->yxic", terms, fields * weights[:, None], optimize=True)
    return np.linalg.solve(normal, moments).transpose(2, 3, 0, 1)


def _drift(model: FaceModel, people: list[dict[str, Unwrapped]]) -> Floats:
    """The shift of each part of the texture that best lays turned views on their own front, as a move in 3D."""
    shifts = np.mgrid[-_REACH : _REACH + 1, -_REACH : _REACH + 1].reshape(2, -1).T
    agreement = np.zeros((2, len(shifts), SIDE, SIDE), np.float32)
    for person in people:
        for name, turned in person.items():
            front = person[name.split("_")[0] + "_front"]
            if turned is not front:
                field, front_field = (_distinctive(model, photo) for photo in (turned, front))
                padded = np.pad(field, [(0, 0), (_REACH, _REACH), (_REACH, _REACH)])
                for index, (y, x) in enumerate(shifts + _REACH):
                    products = padded[:, y : y + SIDE, x : x + SIDE] * front_field
                    agreement[turned.turns.argmax(), index] += products.sum(0)
    agreement = gaussian_filter(agreement, (0, 0, 4, 4)).clip(0)
    peaks = (agreement / (agreement.max(1, keepdims=True) + 1e-9)) ** 8
    flow = np.einsum("ksyx,sd->kdyx", peaks, shifts) / (peaks.sum(1, keepdims=True) + 1e-9)
    trust = agreement.max(1, keepdims=True)
    flow = gaussian_filter(flow * trust, (0, 0, 2, 2)) / (gaussian_filter(trust, (0, 0, 2, 2)) + trust.max() * 0.03)

    places = unrolled(model.mean).T[::-1]
    points = gaussian_filter(np.mean([person["neutral_front"].points for person in people], 0), (0, 0.7, 0.7))
    tangents = np.array(np.gradient(points, SIDE / GRID, axis=(1, 2))) * model.on_face

    def at_vertices(maps: Floats) -> Floats:
        size = maps.shape[-1]
        values = [
            map_coordinates(m, places * size - 0.5, order=1, mode="nearest") for m in maps.reshape(-1, size, size)
        ]
        return np.reshape(values, (*maps.shape[:-2], -1))

    return -np.einsum("kdv,dcv->kvc", at_vertices(flow), at_vertices(tangents))


def _distinctive(model: FaceModel, photo: Unwrapped) -> Floats:
    return (photo.orientations - np.tensordot([1, *photo.turns], model.orientations, 1)).astype(np.float32) * photo.seen
