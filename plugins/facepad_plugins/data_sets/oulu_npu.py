"""OULU-NPU (Boulkenafet et al., FG 2017): Train_files/1_3_01_4.avi."""

from collections.abc import Iterator
from pathlib import Path

from facepad.plugin import Capture, find_media

_NAME = r"(?P<phone>[1-6])_(?P<session>[1-3])_(?P<user>[0-5]\d)_(?P<file>[1-5])"
_FILES = {
    "1": ("live", "none"),
    "2": ("print", "printer 1"),
    "3": ("print", "printer 2"),
    "4": ("replay", "display 1"),
    "5": ("replay", "display 2"),
}


def read(folder: Path) -> Iterator[Capture]:
    for path, name in find_media(folder, _NAME):
        (kind, instrument), user = _FILES[name.pop("file")], int(name.pop("user"))
        columns = name | {"instrument": instrument}
        yield Capture(path, kind, str(user), "train" if user <= 20 else "dev" if user <= 35 else "test", columns)
