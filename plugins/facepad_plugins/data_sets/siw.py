"""SiW, Spoof in the Wild (Liu et al., CVPR 2018): Train/spoof/003/003-1-2-1-1.mov."""

from collections.abc import Iterator
from pathlib import Path

from facepad.plugin import Capture, find_media

_NAME = (
    r"(?P<subset>train|test)/(?:live|spoof)/\d+/"
    r"(?P<subject>\d{3})[-_](?P<sensor>\d)[-_](?P<type>[1-3])[-_](?P<medium>\d)[-_](?P<session>\d)"
)
_KINDS = {"1": "live", "2": "print", "3": "replay"}


def read(folder: Path) -> Iterator[Capture]:
    for path, name in find_media(folder, _NAME):
        kind, subject = _KINDS[name.pop("type")], name.pop("subject")
        yield Capture(path, kind, subject, "test" if name.pop("subset") == "test" else "train", name)
