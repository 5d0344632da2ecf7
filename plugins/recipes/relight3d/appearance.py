"""What is learnt from pixels: the average face, where landmarks slide as it turns, and what all faces share."""

from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter, map_coordinates

from facepad.plugin import Floats, Tensor, compile_function, concat
from facepad_plugins.relight3d import Relight3d, gradients
from facepad_plugins.relight3d.algebra import enlarge
from facepad_plugins.relight3d.face_model import GRID, SIDE, FaceModel
from facepad_plugins.relight3d.lifting import Crop, estimate_shape, lift, surface_of, without_drift

from .geometry import unrolled
from .photos import VIEWS, Person, Photo

_DRIFT_ROUNDS, _REACH = 4, 4
_COMMON_PATTERNS = 32


def learn_albedo(model: FaceModel, fronts: list[Photo]) -> FaceModel:
    """The studio's light is soft and from the front, so the average photo is close to the average albedo."""
    matcher = _matcher(model, relight=False)
    albedo = _compiled(model, lambda crop: matcher.template_of(crop).albedo, fronts[0])
    mean = np.mean([albedo(*front) for front in fronts], 0)
    return model._replace(albedo=cv2.resize(mean, (GRID, GRID), interpolation=cv2.INTER_AREA))


def learn_drift(model: FaceModel, people: list[Person]) -> FaceModel:
    """`people` must be each person, then their mirror image."""
    for _ in range(_DRIFT_ROUNDS):
        model = model._replace(drift=model.drift + _drift(model, _flow(model, people)))
    return model


def learn_common(model: FaceModel, photos: list[Photo]) -> FaceModel:
    """Each patch's principal components, and the average of the coarse orientations."""
    matcher = _matcher(model)

    def patches(crop: Crop) -> Tensor:
        _, albedo, seen = matcher.template_of(crop)
        return gradients.patches(gradients.orientations(albedo[None, None]) * enlarge(seen))

    def coarse(crop: Crop) -> Tensor:
        return gradients.coarse_orientations(matcher.template_of(crop).albedo)

    patches_of, coarse_of = (_compiled(model, function, photos[0]) for function in (patches, coarse))
    rows = np.concatenate([patches_of(*photo) for photo in photos], 1)
    common = np.array([np.linalg.eigh(patch.T @ patch)[1].T[-_COMMON_PATTERNS:] for patch in rows])
    common = (common * 127 / abs(common).max(2, keepdims=True)).round().astype(np.int8)
    return model._replace(common=common, average=np.mean([coarse_of(*photo) for photo in photos], 0))


def _matcher(model: FaceModel, **options: Any) -> Relight3d:
    matcher = Relight3d(**options)
    matcher.model = model
    return matcher


def _compiled(model: FaceModel, function: Callable[..., Tensor], *examples: Photo) -> Callable[..., Floats]:
    """A function of crops, as a function of the parts of photos."""
    size = len(Crop._fields)

    def on_parts(*parts: Tensor) -> Tensor:
        crops = (Crop(*parts[at : at + size]).grey() for at in range(0, len(parts), size))
        return function(*(without_drift(model, crop) for crop in crops))

    return compile_function(on_parts, *(part for example in examples for part in example))


def _flow(model: FaceModel, people: list[Person]) -> Floats:
    """(2, 2, SIDE, SIDE): for each way of turning, the shift (down, across) that best lays a view on its own front."""

    def field(front: Crop, crop: Crop) -> Tensor:
        shape = estimate_shape(model, front)
        texture, seen, _ = lift(model, crop, shape, surface_of(model, shape))
        return concat([gradients.orientations(texture[None, None] / texture.mean())[0, ::2], enlarge(seen)[None]])

    def fields(names: list[str]) -> Floats:
        """Less the group's mean, so that only what is a person's own is aligned."""
        found = np.array([field_of(*p["neutral_front"], *p[name]) for p, name in zip(people, names, strict=True)])
        return (found[:, :2] - found[:, :2].mean(0)) * found[:, 2:]

    field_of = _compiled(model, field, *[people[0]["neutral_front"]] * 2)
    shifts = np.mgrid[-_REACH : _REACH + 1, -_REACH : _REACH + 1].reshape(2, -1).T
    agreement = np.zeros((2, len(shifts), SIDE, SIDE), np.float32)
    for expression in ("neutral", "smiling"):
        fronts = fields([f"{expression}_front"] * len(people))
        for side in (0, 1):
            turned = fields([f"{expression}_{VIEWS[2 - (side + index) % 2]}" for index in range(len(people))])
            padded = np.pad(turned, [(0, 0), (0, 0), (_REACH, _REACH), (_REACH, _REACH)])
            for index, (y, x) in enumerate(shifts + _REACH):
                agreement[side, index] += (padded[..., y : y + SIDE, x : x + SIDE] * fronts).sum((0, 1))
    agreement = gaussian_filter(agreement, (0, 0, 4, 4)).clip(0)
    trust = agreement.max(1, keepdims=True)
    peaks = (agreement / (trust + 1e-9)) ** 8
    flow = np.einsum("ksyx,sd->kdyx", peaks, shifts) / (peaks.sum(1, keepdims=True) + 1e-9)
    return gaussian_filter(flow * trust, (0, 0, 2, 2)) / (gaussian_filter(trust, (0, 0, 2, 2)) + trust.max() * 0.03)


def _drift(model: FaceModel, flow: Floats) -> Floats:
    """The shifts in the texture, as moves of the vertices along the surface."""
    places = unrolled(model.mean).T[::-1]
    points = (model.mean[model.corners] * model.shares[..., None]).sum(0).T.reshape(3, GRID, GRID)
    tangents = np.array(np.gradient(gaussian_filter(points, (0, 0.7, 0.7)), SIDE / GRID, axis=(1, 2))) * model.on_face

    def at_vertices(maps: Floats) -> Floats:
        size = maps.shape[-1]
        flat = maps.reshape(-1, size, size)
        values = [map_coordinates(each, places * size - 0.5, order=1, mode="nearest") for each in flat]
        return np.reshape(values, (*maps.shape[:-2], -1))

    return -np.einsum("kdv,dcv->kvc", at_vertices(flow), at_vertices(tangents))
