"""3D-2D face matching with bidirectional relighting, after Toderici et al. docs/matching.md describes it."""

from collections.abc import Callable, Mapping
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
    Crop,
    Lifted,
    Surface,
    crop_face,
    estimate_shape,
    lift,
    surface_of,
    without_drift,
)
from facepad_plugins.relight3d.lighting import Light, even_light, fit_light
from facepad_plugins.relight3d.template import SHORTLIST_BYTES, TEMPLATE_BYTES, Template

_SHA256 = "0cde5fbcf17f8a036e176a0ee6d1bbf9db7a9a61be909959051f688d40946043"
_FILE = Path(__file__).with_name("face_model.npz")


class _Comparison(NamedTuple):
    lifted: Lifted
    light: Light
    agreements: Tensor
    similarity: Tensor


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
    threshold = 0.11
    stranger_similarity = 0.035

    @cached_property
    def model(self) -> FaceModel:
        return FaceModel.from_bytes(self.weights[0].read())

    def describe(self, frame: Sampler, face: Face) -> Crop:
        return without_drift(self.model, crop_face(frame, face)).grey()

    def enroll(self, description: tuple[Tensor, ...]) -> Tensor:
        return self._pack(self.template_of(Crop(*description)))

    def enroll_scan(self, scan: Scan) -> bytes:
        return self._enroll_unwrapped(*fit_and_unwrap(self.model, scan)).tobytes()

    def compare(self, description: tuple[Tensor, ...], templates: Tensor) -> Tensor:
        crop = Crop(*description)
        return map_rows(lambda row: self._compare(crop, Template.unpack(row)).similarity, templates).reshape(-1)

    def explain(self, description: tuple[Tensor, ...], template: Tensor) -> Mapping[str, Tensor]:
        enrolled = Template.unpack(template)
        lifted, light, agreements, _ = self._compare(Crop(*description), enrolled)
        shown, known = enlarge(lifted.seen), enlarge(enrolled.seen)
        return {
            "photo, lifted": lifted.texture * shown,
            "its light": light.add_to(const(1.0)) * shown,
            "enrolled, relit": light.add_to(enrolled.albedo) * shown * known,
            "compared: photo, unlit": light.remove_from(lifted.texture) * shown * 150,
            "compared: enrolled, unlit": enrolled.albedo * known * 150,
            "where they agree": agreements * 500,
        }

    def template_of(self, crop: Crop) -> Template:
        shape = estimate_shape(self.model, crop)
        surface = surface_of(self.model, shape)
        return self._unlit(shape, surface, lift(self.model, crop, shape, surface, bend=False))

    @cached_property
    def _enroll_unwrapped(self) -> Callable[..., NDArray[np.uint8]]:
        def enroll(shape: Tensor, texture: Tensor, seen: Tensor) -> Tensor:
            from_the_front = Lifted(texture, seen, const([0.0, 0, -1]))
            return self._pack(self._unlit(shape, surface_of(self.model, shape), from_the_front))

        shapes = (3, VERTICES), (SIDE, SIDE), (GRID, GRID)
        return compile_function(enroll, *(np.zeros(shape, np.float32) for shape in shapes))

    def _unlit(self, shape: Tensor, surface: Surface, lifted: Lifted) -> Template:
        """A texture's own light is the one under which the average face looks most like it."""
        light = self._light(lifted, surface, stored(self.model.albedo), lifted.seen)
        return Template(shape, light.remove_from(lifted.texture), lifted.seen)

    def _pack(self, template: Template) -> Tensor:
        return template.pack(gradients.summary(self.model, template.albedo, template.seen))

    def _compare(self, crop: Crop, enrolled: Template) -> _Comparison:
        shape = const(self.model.mean.T) if self.shape == "mean" else enrolled.shape
        shape = shape * [[1], [1], [0]] if self.shape == "flat" else shape
        surface = surface_of(self.model, shape)
        lifted = lift(self.model, crop, shape, surface, bend=self.shape != "flat")
        overlap = lifted.seen * enrolled.seen
        light = self._light(lifted, surface, blur(enrolled.albedo, 1, GRID), overlap)
        # The relit texture and the probe are both divided by the light, or two strangers would agree on its edges.
        albedos = stack([light.remove_from(lifted.texture), enrolled.albedo])[:, None]
        probe_field, enrolled_field = gradients.distinctive(self.model, albedos)
        agreements = gradients.agreement(probe_field, lifted.seen, enrolled_field, enrolled.seen)
        return _Comparison(lifted, light, agreements, gradients.similarity(agreements, overlap))

    def _light(self, lifted: Lifted, surface: Surface, albedo: Tensor, trusted: Tensor) -> Light:
        return fit_light(lifted, surface, albedo, trusted) if self.relight else even_light(lifted, albedo, trusted)


@hookimpl
def facepad_stages(register: RegisterStage) -> None:
    register("relight3d", Relight3d, api_version=1)
