"""The colour-texture baseline of Boulkenafet et al., "OULU-NPU" (FG 2017): uniform LBP in HSV and YCbCr."""

from facepad.plugin import Face, Feature, Region, RegisterStage, Sampler, Tensor, concat, hookimpl, op
from facepad_plugins.color_lbp.colors import hsv, ycbcr
from facepad_plugins.color_lbp.patterns import uniform_histograms

SIDE = 64
EYE_DISTANCE = 32
# The eyes land on the pixels (15, 23) and (47, 23), so the crop's centre is this far from their midpoint.
_CENTER_ACROSS, _CENTER_DOWN = 0.5, 8.5


class ColorLbp(Feature):
    """Six histograms of 59 bins, for H, S, V, Y, Cb and Cr, each summing to 1."""

    def crop(self, frame: Sampler, face: Face) -> Tensor:
        """(3, 64, 64) RGB in whole numbers, aligned by the eyes, with no anti-aliasing."""
        eyes = face.points[:2]
        step = (eyes[1] - eyes[0]) / EYE_DISTANCE
        center = eyes.mean(0) + step @ [[_CENTER_ACROSS, _CENTER_DOWN], [-_CENTER_DOWN, _CENTER_ACROSS]]
        region = Region(center, step.norm() * [SIDE, SIDE], face.direction)
        return op.round(frame.crop(region, SIDE, bilinear=True))[0]

    def describe(self, crop: Tensor) -> Tensor:
        rgb = crop.reshape(3, -1)
        return uniform_histograms(concat([hsv(rgb), ycbcr(rgb)]).reshape(6, SIDE, SIDE)).reshape(-1)


@hookimpl
def facepad_stages(register: RegisterStage) -> None:
    register("color-lbp", ColorLbp, api_version=1)
