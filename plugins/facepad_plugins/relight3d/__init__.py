"""3D-2D face matching with bidirectional relighting, after Toderici et al. docs/matching.md describes it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from facepad.plugin import (
    Face,
    Matcher,
    RegisterStage,
    Sampler,
    Scan,
    Tensor,
    Weights,
    compile_function,
    const,
    hookimpl,
    map_rows,
    stack,
)
from facepad_plugins.relight3d import gradients
from facepad_plugins.relight3d.algebra import blur, enlarge, stored
from facepad_plugins.relight3d.face_model import GRID, SIDE, VERTICES, FaceModel
from facepad_plugins.relight3d.fitting import fit_and_unwrap
from facepad_plugins.relight3d.lifting import (
    Lifted,
    Sighting,
    Surface,
    crop_face,
    estimate_shape,
    lift,
    sight,
    surface_of,
)
from facepad_plugins.relight3d.lighting import Light, fit_light
from facepad_plugins.relight3d.template import SHORTLIST_BYTES, TEMPLATE_BYTES, Template

_SHA256 = "5d6ad03592388c40d20d074ba35481ca8a902c5d9dfaa2505e5b14571356ca53"
_FILE = Path(__file__).with_name("face_model.npz")


class _Comparison(NamedTuple):
    lifted: Lifted
    light: Light
    agreements: Tensor
    overlap: Tensor


@dataclass
class Relight3d(Matcher):
    """Lifts a face onto the enrolled 3D shape, relights the two alike, and correlates their gradient orientations."""

    relight: bool = True
    """Off, textures are compared as they were lit."""
    shape: Literal["enrolled", "mean", "flat"] = "enrolled"
    """What a probe is lifted through. "flat" is plain 2D alignment."""

    weights = (Weights(_FILE.name, _SHA256, "facepad's own recipe", "Apache-2.0", _FILE),)
    needs_landmarks = "mediapipe-468"
    template_bytes = TEMPLATE_BYTES
    shortlist_bytes = SHORTLIST_BYTES
    threshold = 0.2
    stranger_similarity = 0.125

    @cached_property
    def model(self) -> FaceModel:
        return FaceModel.from_bytes(self.weights[0].read())

    def describe(self, frame: Sampler, face: Face) -> Sighting:
        return sight(self.model, crop_face(frame, face))

    def enroll(self, sighting: Sighting) -> Tensor:
        shape = estimate_shape(sighting)
        surface = surface_of(self.model, shape)
        lifted = lift(self.model, sighting, shape, surface, bend=False)
        return self._pack(Template(shape, self.unlit(lifted, surface), lifted.seen, sighting.turns))

    def compare(self, sighting: Sighting, templates: Tensor) -> Tensor:
        def similarity(template: Tensor) -> Tensor:
            compared = self._compare(sighting, Template.unpack(template))
            return gradients.similarity(compared.agreements, compared.overlap)

        return map_rows(similarity, templates).reshape(-1)

    def enroll_scan(self, scan: Scan) -> bytes:
        return self._enroll_unwrapped(*fit_and_unwrap(self.model, scan)).tobytes()

    @cached_property
    def _enroll_unwrapped(self) -> Callable[..., NDArray[np.uint8]]:
        def enroll(shape: Tensor, texture: Tensor, seen: Tensor) -> Tensor:
            albedo = self.unlit(Lifted(texture, seen, const([0.0, 0, -1])), surface_of(self.model, shape))
            return self._pack(Template(shape, albedo, seen, const([0.0, 0])))

        shapes = (3, VERTICES), (SIDE, SIDE), (GRID, GRID)
        return compile_function(enroll, *(np.zeros(shape, np.float32) for shape in shapes))

    def unlit(self, lifted: Lifted, surface: Surface) -> Tensor:
        """Take a texture's own light off it. That light is the one under which the average face looks most like it."""
        return self._light(lifted, surface, stored(self.model.albedo), lifted.seen).remove_from(lifted.texture)

    def _pack(self, template: Template) -> Tensor:
        field = gradients.distinctive(self.model, template.albedo[None], template.turns[None])[0] * enlarge(
            template.seen
        )
        coarse = blur(field[:2], 2, 24)
        folded = coarse[..., :12] + coarse[..., :11:-1] * np.array([-1, 1]).reshape(2, 1, 1)
        return template.pack(folded.reshape(-1))

    def _compare(self, sighting: Sighting, template: Template) -> _Comparison:
        shapes = {
            "enrolled": template.shape,
            "mean": const(self.model.mean.T),
            "flat": template.shape * [[1], [1], [0]],
        }
        shape = shapes[self.shape]
        surface = surface_of(self.model, shape)
        lifted = lift(self.model, sighting, shape, surface, bend=self.shape != "flat")
        overlap = lifted.seen * template.seen
        light = self._light(lifted, surface, blur(template.albedo, 1, GRID), overlap)
        albedos = stack([light.remove_from(lifted.texture), template.albedo])
        probe, enrolled = gradients.distinctive(self.model, albedos, stack([sighting.turns, template.turns]))
        return _Comparison(lifted, light, gradients.agreement(probe, lifted.seen, enrolled, template.seen), overlap)

    def _light(self, lifted: Lifted, surface: Surface, albedo: Tensor, trusted: Tensor) -> Light:
        if self.relight:
            return fit_light(lifted, surface, albedo, trusted)
        return Light((blur(lifted.texture, 1, GRID) * trusted).sum() / (trusted.sum() + 1) + 1, const(0.0))


@hookimpl
def facepad_stages(register: RegisterStage) -> None:
    register("relight3d", Relight3d, api_version=1)
