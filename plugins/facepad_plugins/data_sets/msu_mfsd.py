"""MSU-MFSD (Wen et al., TIFS 2015): scene01/attack/attack_client001_laptop_SD_ipad_video_scene01.mov."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from facepad.plugin import Capture, find_media

_NAME = (
    r"(?:real|(?P<attack>attack))_client(?P<client>\d+)_(?P<camera>android|laptop)_sd_"
    r"(?(attack)(?P<instrument>ipad_video|iphone_video|printed_photo)_)scene\d+"
)
_SUBSETS: tuple[Literal["train", "test"], ...] = ("train", "test")


def read(folder: Path) -> Iterator[Capture]:
    subsets = {
        int(number): subset
        for subset in _SUBSETS
        for listing in folder.rglob(f"{subset}_sub_list.txt")
        for number in re.findall(rb"\d+", listing.read_bytes())
    }
    for path, name in find_media(folder, _NAME):
        kind = {"": "live", "printed_photo": "print"}.get(name["instrument"], "replay")
        columns = {column: name[column] for column in ("camera", "instrument")}
        yield Capture(path, kind, name["client"], subsets.get(int(name["client"]), ""), columns)
