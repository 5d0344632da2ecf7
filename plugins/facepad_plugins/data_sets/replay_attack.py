"""Replay-Attack (Chingovska et al., BIOSIG 2012). Its enrolment videos belong to no protocol, and are left out."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from facepad.plugin import Capture, find_media

_NAME = (
    r"(?:[^/]*-)?(?P<subset>train|devel|test)/"
    r"(?:real/|attack/(?P<support>fixed|hand)/attack_(?P<instrument>print|mobile|highdef)_)"
    r"client(?P<client>\d+)_session\d+_[a-z]+_(?:authenticate|(?P<medium>photo|video))_(?P<light>[a-z]+)(?:_\d+)?"
)
_SUBSETS: dict[str, Literal["train", "dev", "test"]] = {"train": "train", "devel": "dev", "test": "test"}


def read(folder: Path) -> Iterator[Capture]:
    for path, name in find_media(folder, _NAME):
        kind = {"": "live", "print": "print"}.get(name["instrument"], "replay")
        yield Capture(path, kind, name.pop("client"), _SUBSETS[name.pop("subset")], name)
