"""A coloured triangle mesh, and the rays that are cast at it."""

import importlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from facepad._frames.frame import Bytes
from facepad.errors import FacepadError

Numbers = NDArray[Any]
GREY = 128.0
"""The colour of the background, and of a part that has none."""


def import_extra(module: str) -> Any:
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError:
        raise FacepadError("3D scans need more packages: pip install 'facepad[mesh]'.") from None
    except ImportError as error:
        raise FacepadError(
            f"Cannot load {module} ({error}); on Debian or Ubuntu: apt install libegl1 libgl1 libusb-1.0-0."
        ) from error


class Part(NamedTuple):
    vertices: Numbers
    """(V, 3)."""
    triangles: NDArray[np.integer[Any]]
    """(T, 3)."""
    uvs: Numbers | None = None
    """(T, 3, 2): each corner's place in the texture, from its bottom left."""
    texture: Bytes | None = None
    """(H, W, 3)."""
    colors: Numbers | None = None
    """(T, 3, 3): each corner's RGB in 0..255, for a part with no texture."""


class View(NamedTuple):
    """An orthographic camera."""

    center: Numbers
    axes: Numbers
    """(3, 3): the rows point to the picture's right, down, and away from the camera."""
    width: float


class Mesh:
    def __init__(self, parts: Sequence[Part]) -> None:
        open3d = import_extra("open3d")
        self.parts = parts
        used = np.concatenate([part.vertices[np.unique(part.triangles)] for part in parts])
        self.center = (used.min(0) + used.max(0)) / 2
        self.radius = float(np.linalg.norm(used - self.center, axis=1).max())
        self._tensor, self._scene = open3d.core.Tensor, open3d.t.geometry.RaycastingScene(nthreads=1)
        for part in parts:
            # Rays are cast in single precision, so the mesh is brought to the origin and to a size of one.
            vertices = ((part.vertices - self.center) / self.radius).astype(np.float32)
            self._scene.add_triangles(self._tensor(vertices), self._tensor(part.triangles.astype(np.uint32)))

    def cast(self, origins: Numbers, directions: Numbers) -> tuple[Numbers, Numbers]:
        """Where rays first meet the surface, or NaN, and its RGB there. All are (..., 3)."""
        hits = {name: v.numpy() for name, v in self._scene.cast_rays(self._rays(origins, directions), 1).items()}
        distances = np.where(np.isfinite(hits["t_hit"]), hits["t_hit"] * np.float64(self.radius), np.nan)
        colors = np.full((*distances.shape, 3), GREY, np.float32)
        for index, part in enumerate(self.parts):
            if (on_part := hits["geometry_ids"] == index).any():
                colors[on_part] = _colors(part, hits["primitive_ids"][on_part], hits["primitive_uvs"][on_part])
        return origins + directions * distances[..., None], colors

    def blocks(self, origins: Numbers, directions: Numbers) -> NDArray[np.bool_]:
        return self._scene.test_occlusions(self._rays(origins, directions), nthreads=1).numpy()

    def under(self, view: View, places: Numbers) -> tuple[Numbers, Numbers]:
        """`cast` through places (..., 2) of the view's picture, 0..1 each way."""
        distance = np.linalg.norm(view.center - self.center) + self.radius * 1.1
        start = view.center - view.axes[2] * distance
        return self.cast(start + (places - 0.5) * view.width @ view.axes[:2], view.axes[2])

    def render(self, view: View, side: int, supersample: int = 1) -> Bytes:
        fine = side * supersample
        colors = self.under(view, (np.mgrid[:fine, :fine].T + 0.5) / fine)[1]
        return cv2.resize(colors, (side, side), interpolation=cv2.INTER_AREA).round().clip(0, 255).astype(np.uint8)

    def _rays(self, origins: Numbers, directions: Numbers) -> Any:
        rays = np.empty((*np.broadcast_shapes(np.shape(origins), np.shape(directions))[:-1], 6), np.float32)
        with np.errstate(over="ignore"):
            rays[..., :3], rays[..., 3:] = (origins - self.center) / self.radius, directions
        rays[~(abs(rays) < 1e6)] = 1e6
        return self._tensor.from_numpy(rays)


def _colors(part: Part, triangles: NDArray[np.uint32], places: Numbers) -> Numbers:
    shares = np.column_stack([1 - places.sum(1), places])
    if part.texture is None or part.uvs is None:
        return np.array(GREY) if part.colors is None else np.einsum("nk,nkc->nc", shares, part.colors[triangles])
    height, width, _ = part.texture.shape
    pixels = (np.einsum("nk,nkc->nc", shares, part.uvs[triangles]) * [1, -1] % 1) * [width, height] - 0.5
    # OpenCV takes its places as a picture, whose sides must be short.
    rows = np.resize(pixels.astype(np.float32), (len(pixels) // 1024 + 1, 1024, 2))
    colors = cv2.remap(part.texture, rows, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return colors.reshape(-1, 3)[: len(pixels)]
