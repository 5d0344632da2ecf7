"""Files of UHDB11's nine landmarks, on a photo or on a scan."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from facepad.errors import InputError
from facepad.files import PathLike
from facepad.tables import OtherColumnsError, Row, is_number, keyword, read_table

Points = NDArray[np.float64]

TYPICAL = {
    "right_eye_outer": (-0.5, -0.36, 0.13),
    "right_eye_inner": (-0.19, -0.34, 0.07),
    "left_eye_inner": (0.19, -0.34, 0.07),
    "left_eye_outer": (0.5, -0.36, 0.13),
    "nose_tip": (0, 0.06, -0.36),
    "nose_right": (-0.17, 0.12, -0.1),
    "nose_left": (0.17, 0.12, -0.1),
    "mouth_right": (-0.27, 0.38, 0),
    "mouth_left": (0.27, 0.38, 0),
}
"""Where they are on an average face. Left and right are the person's own; x runs to their left, y down, z back."""
_FIVE_POINTS = [[0, 1], [2, 3], [4, 4], [7, 7], [8, 8]]


def read_face_points(path: PathLike, dimensions: int) -> Points:
    """(5, dimensions), as `Pipeline.check` takes them. A hidden landmark is put where an average face has it."""
    given = _read(path, "xyz"[:dimensions])
    shown = np.isfinite(given.sum(1))
    if shown.sum() < 4 or not (shown[:4].any() and shown[4:].any()):
        raise InputError(
            f"Too many landmarks are hidden in {path}: it takes four, with one on an eye and one on the nose or "
            "mouth. Without the file, they are found automatically."
        )
    typical = np.array(list(TYPICAL.values()))[:, :dimensions]
    typical, center = typical - typical[shown].mean(0), given[shown].mean(0)
    left, sizes, right = np.linalg.svd(typical[shown].T @ (given[shown] - center))
    if not sizes[1] > sizes[0] * 1e-3:
        raise InputError(f"The landmarks in {path} lie on one line, so they are not those of a face.")
    signs = [1] * (dimensions - 1) + [np.linalg.det(left @ right)]
    if dimensions == 2 and signs[-1] < 0:
        raise InputError(f"{path} has left and right swapped; the person's right eye is on the picture's left.")
    fitted = typical @ (left * signs @ right) * (sizes @ signs / (typical[shown] ** 2).sum()) + center
    return np.where(shown[:, None], given, fitted)[_FIVE_POINTS].mean(1)


def _read(path: PathLike, axes: str) -> Points:
    """(9, len(axes)), with NaN for those that are hidden."""

    def is_named(cells: Sequence[str]) -> bool:
        return keyword(cells[0]) in TYPICAL

    def is_plain(cells: Sequence[str]) -> bool:
        return all(is_number(cell) or cell.lower() == "nan" for cell in cells[: len(axes)])

    try:
        rows = read_table(path, ["name", *axes], {"landmark": "name", "label": "name"}, is_named)
    except OtherColumnsError:
        rows = read_table(path, list(axes), is_record=is_plain)
        if len(rows) != len(TYPICAL):
            raise InputError(f"{path} has {len(rows)} landmarks and no names; name each, or give all nine.") from None
    if "z" not in axes and any(row["z"] for row in rows):
        raise InputError(f"{path} has 3D landmarks, and a photo takes x and y in pixels.")
    points: dict[str, list[float]] = {}
    for row, in_order in zip(rows, [*TYPICAL, *[""] * len(rows)], strict=False):
        name = keyword(row.text("name")) if "name" in row.cells else in_order
        if name not in TYPICAL or name in points:
            raise row.error(f"{name[:40]!r} is repeated or unknown; the landmarks are {', '.join(TYPICAL)}")
        points[name] = [_coordinate(row, axis) for axis in axes]
    return np.array([points.get(name, [np.nan] * len(axes)) for name in TYPICAL])


def _coordinate(row: Row, axis: str) -> float:
    if abs(value := row.number(axis)) > 1e9:
        raise row.error(f"the {axis} {row[axis]} is over the limit of a thousand million")
    return value
