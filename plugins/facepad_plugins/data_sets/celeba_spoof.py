"""CelebA-Spoof (Zhang et al., ECCV 2020). Its label files are followed, as some pictures lie in the wrong folder."""

import json
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Literal

from facepad.plugin import Capture, InputError

_LABELS = "metas/intra_test/{}_label.json"
_SUBSETS: tuple[Literal["train", "test"], ...] = ("train", "test")
_FACE_ATTRIBUTES = 40
# By their numbers in the label files. Each instrument has its type of attack.
_INSTRUMENTS = [
    ("", "attack"),
    *((name, "print") for name in ("photo", "poster", "a4")),
    *((name, "cut_print") for name in ("face mask", "upper body mask", "region mask")),
    *((name, "replay") for name in ("pc", "pad", "phone")),
    ("3d mask", "mask"),
]
_LIGHTS = ("", "normal", "strong", "back", "dark")
_ENVIRONMENTS = ("", "indoor", "outdoor")


def read(folder: Path) -> Iterator[Capture]:
    for subset in _SUBSETS:
        for file in [*folder.glob(_LABELS.format(subset)), *folder.glob("*/" + _LABELS.format(subset))]:
            try:
                for name, labels in json.loads(file.read_bytes()).items():
                    yield _capture(file.parents[2], name, labels, subset)
            except (ValueError, LookupError, TypeError, AttributeError) as error:
                raise InputError(f"{file} must give 44 labels for each picture; unpack it again.") from error


def _capture(root: Path, name: str, labels: list[int], subset: Literal["train", "test"]) -> Capture:
    spoof_type, light, environment, is_spoof = labels[_FACE_ATTRIBUTES:]
    instrument, kind = _INSTRUMENTS[spoof_type]
    columns = {"instrument": instrument, "light": _LIGHTS[light], "environment": _ENVIRONMENTS[environment]}
    return Capture(root / name, kind if is_spoof else "live", PurePosixPath(name).parts[-3], subset, columns)
