"""3D-2D face matching with bidirectional relighting, after Toderici et al. docs/relight3d.md describes it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple, Self

import numpy as np
import onnx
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
from facepad_plugins.relight3d import gradients, trust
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
    unwrap,
    without_drift,
)
from facepad_plugins.relight3d.lighting import Light, even_light, fit_light
from facepad_plugins.relight3d.template import SHORTLIST_BYTES, TEMPLATE_BYTES, Template

_FACE_MODEL = Weights(
    "face_model.npz",
    "0cde5fbcf17f8a036e176a0ee6d1bbf9db7a9a61be909959051f688d40946043",
    "facepad's own recipe",
    "Apache-2.0",
    Path(__file__).with_name("face_model.npz"),
)
_SKIN_NETWORK = Weights(
    "skin.onnx",
    "e6a6deafd6667fbf5e76776dd101a1e6ace0ee120093ef45d161e54052a9fd41",
    "facepad's own recipe",
    "Apache-2.0",
    Path(__file__).with_name("skin.onnx"),
    identifies=False,
)


class _Description(NamedTuple):
    crop: Crop
    uncovered: Tensor
    """(GRID, GRID): 0 where something covers the skin, to 1."""
    known: Tensor
    """The same, and also 0 where the skin is in shadow, clipped or lost in noise."""

    @classmethod
    def of(cls, parts: tuple[Tensor, ...]) -> Self:
        return cls(Crop(*parts[:-2]), *parts[-2:])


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

    weights = (_FACE_MODEL, _SKIN_NETWORK)
    needs_landmarks = "mediapipe-468"
    template_bytes = TEMPLATE_BYTES
    shortlist_bytes = SHORTLIST_BYTES
    threshold = 0.12
    stranger_similarity = 0.035

    @cached_property
    def model(self) -> FaceModel:
        return FaceModel.from_bytes(_FACE_MODEL.read())

    def describe(self, frame: Sampler, face: Face) -> tuple[Tensor, ...]:
        return self.describe_crop(crop_face(frame, face))

    def describe_crop(self, crop: Crop) -> tuple[Tensor, ...]:
        """What is unknown depends on the picture alone, as judging by a template would hide a mismatch."""
        crop = without_drift(self.model, crop)
        uncovered = trust.uncovered(onnx.load_from_string(_SKIN_NETWORK.read()), unwrap(self.model, crop))
        _, surface, lifted = self._on_own_shape(crop := crop.grey())
        known = uncovered * trust.well_exposed(lifted.texture)
        if self.relight:
            average = stored(self.model.albedo)
            light = fit_light(lifted, surface, average, lifted.seen * uncovered)
            known = known * trust.unshadowed(lifted.texture, light.add_to(enlarge(average)))
        return *crop, uncovered, known

    def enroll(self, description: tuple[Tensor, ...]) -> Tensor:
        crop, _, known = _Description.of(description)
        return self._pack(self.template_of(crop, known))

    def enroll_scan(self, scan: Scan) -> bytes:
        return self._enroll_unwrapped(*fit_and_unwrap(self.model, scan)).tobytes()

    def compare(self, description: tuple[Tensor, ...], templates: Tensor) -> Tensor:
        probe = _Description.of(description)
        return map_rows(lambda row: self._compare(probe, Template.unpack(row)).similarity, templates).reshape(-1)

    def explain(self, description: tuple[Tensor, ...], template: Tensor) -> Mapping[str, Tensor]:
        enrolled = Template.unpack(template)
        lifted, light, agreements, _ = self._compare(_Description.of(description), enrolled)
        shown, known = enlarge(lifted.seen), enlarge(enrolled.seen)
        return {
            "photo, lifted": lifted.texture * shown,
            "its light": light.add_to(const(1.0)) * shown,
            "enrolled, relit": light.add_to(enrolled.albedo) * shown * known,
            "compared: photo, unlit": light.remove_from(lifted.texture) * shown * 150,
            "compared: enrolled, unlit": enrolled.albedo * known * 150,
            "where they agree": agreements * 500,
        }

    def template_of(self, crop: Crop, known: Tensor | float = 1) -> Template:
        shape, surface, lifted = self._on_own_shape(crop)
        return self._unlit(shape, surface, lifted.only(known))

    def _on_own_shape(self, crop: Crop) -> tuple[Tensor, Surface, Lifted]:
        shape = estimate_shape(self.model, crop)
        surface = surface_of(self.model, shape)
        return shape, surface, lift(self.model, crop, shape, surface, bend=False)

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

    def _compare(self, probe: _Description, enrolled: Template) -> _Comparison:
        shape = const(self.model.mean.T) if self.shape == "mean" else enrolled.shape
        shape = shape * [[1], [1], [0]] if self.shape == "flat" else shape
        surface = surface_of(self.model, shape)
        lifted = lift(self.model, probe.crop, shape, surface, bend=self.shape != "flat").only(probe.known)
        overlap = lifted.seen * enrolled.seen
        light = self._light(lifted, surface, blur(enrolled.albedo, 1, GRID), overlap)
        # The relit texture and the probe are both divided by the light, or two strangers would agree on its edges.
        unlit = light.remove_from(lifted.texture)
        albedos = stack([trust.inpainted(unlit, probe.uncovered), enrolled.albedo])[:, None]
        probe_field, enrolled_field = gradients.distinctive(self.model, albedos)
        agreements = gradients.agreement(probe_field, lifted.seen, enrolled_field, enrolled.seen)
        seen = stack([lifted.seen, enrolled.seen])
        discount = trust.discount(stack([unlit, enrolled.albedo]), seen, stored(self.model.albedo))
        return _Comparison(lifted, light, agreements, gradients.similarity(agreements, overlap) * discount)

    def _light(self, lifted: Lifted, surface: Surface, albedo: Tensor, trusted: Tensor) -> Light:
        return fit_light(lifted, surface, albedo, trusted) if self.relight else even_light(lifted, albedo, trusted)


@hookimpl
def facepad_stages(register: RegisterStage) -> None:
    register("relight3d", Relight3d, api_version=1)
