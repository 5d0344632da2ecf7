"""Crops on MediaPipe's own grid."""

from facepad.plugin import Region, const


def on_mediapipe_grid(region: Region, pixels: int) -> Region:
    """MediaPipe lines up the corners of pixels where the sampler lines up their centres, and the mesh can tell."""
    return region._replace(center=region.to_frame(const([0.5 - 0.5 / pixels] * 2)) + 0.5)
