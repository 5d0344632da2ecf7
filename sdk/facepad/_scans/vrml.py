"""Reads the meshes in a VRML 97 file, which Open3D cannot."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from facepad._scans.mesh import Numbers, Part, import_extra
from facepad.errors import InputError

MAX_VRML_BYTES, MAX_VISITS, MAX_TRIANGLES = 64 * 2**20, 10_000, 5_000_000


def read_vrml(path: Path) -> list[tuple[Part, str | None]]:
    """Each part, and the name of its texture."""
    parser = import_extra("vrml.vrml97.parser").buildParser()
    if path.stat().st_size > MAX_VRML_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_VRML_BYTES >> 20} MiB for VRML; convert it to OBJ.")
    text = path.read_text("utf-8-sig", errors="replace")
    if not text.startswith("#VRML V2"):
        raise InputError(f"{path} is not plain VRML 97 (2.0); convert it to OBJ.")
    try:
        _, (_, scene, *_), end = parser.parse(text)
        if end < len(text):
            raise ValueError
        parts, triangles = [], 0
        for shape, matrix in _shapes(scene):
            texture = getattr(getattr(shape.appearance, "texture", None), "url", None)
            parts.append((_part(shape.geometry, matrix), texture[0] if texture else None))
            if (triangles := triangles + len(parts[-1][0].triangles)) > MAX_TRIANGLES:
                raise OverflowError
    except Exception as error:  # the parser raises many types
        raise InputError(f"{path} is damaged, cut short or too complex; export it again, or as OBJ.") from error
    return parts


def _shapes(scene: Any) -> Iterator[tuple[Any, Numbers]]:
    """Each shape made of faces, and the matrix that places it. One node can be used many times over."""
    waiting = [(scene, np.eye(4))]
    for _ in range(MAX_VISITS):
        if not waiting:
            return
        node, matrix = waiting.pop()
        if hasattr(node, "localMatrices") and (local := node.localMatrices().data[0]) is not None:
            matrix = local @ matrix
        if type(getattr(node, "geometry", None)).__name__ == "IndexedFaceSet":
            yield node, matrix
        waiting += [(child, matrix) for child in getattr(node, "children", ())]
    raise OverflowError


def _part(faces: Any, matrix: Numbers) -> Part:
    indices = np.asarray(faces.coordIndex, np.int64)
    corners = _fans(indices)

    def at_corners(values: Any, own_indices: Any) -> Numbers:
        return np.asarray(values, float)[np.asarray(own_indices if len(own_indices) else indices)[corners]]

    part = Part(np.asarray(faces.coord.point, float) @ matrix[:3, :3] + matrix[3, :3], indices[corners])
    if faces.texCoord:
        part = part._replace(uvs=at_corners(faces.texCoord.point, faces.texCoordIndex))
    if faces.color and faces.colorPerVertex:
        part = part._replace(colors=at_corners(faces.color.color, faces.colorIndex) * 255)
    return part


def _fans(indices: NDArray[np.int64]) -> NDArray[np.int64]:
    """(T, 3): places in a list of polygons, each closed by -1, that cut them into triangles."""
    places = np.arange(len(indices))
    first = np.maximum.accumulate(np.where(indices < 0, places + 1, 0))
    last = places[places >= first + 2]
    return np.column_stack([first[last], last - 1, last])
