"""What a data set's reader gives, and how it finds its files."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from facepad._frames.folders import media_in


@dataclass(frozen=True)
class Capture:
    """One picture or video of a data set.

    Attributes:
        path: Its file.
        kind: "live", a type of attack such as "print" or "replay", or "attack" when the type is not known.
        subject: One name for each person of the data set. Empty when it is not known.
        subset: The part of the data set that its makers put it in, if they have parts.
        columns: What else is known of it, such as the camera, to break results down by.
    """

    path: Path
    kind: str
    subject: str = ""
    subset: Literal["train", "dev", "test", ""] = ""
    columns: Mapping[str, str] = field(default_factory=dict)


def find_media(folder: Path, pattern: str) -> Iterator[tuple[Path, dict[str, str]]]:
    """Yield the pictures and videos whose paths end in a pattern, each with the pattern's groups in lower case.

    Args:
        folder: Where to look, at any depth.
        pattern: A regular expression with named groups, for the path with forward slashes and no suffix. Letter
            case is ignored.
    """
    ending = re.compile(rf"/(?:{pattern})\.[^./]+$", re.IGNORECASE)
    for path in media_in(folder):
        if found := ending.search(path.absolute().as_posix().lower()):
            yield path, found.groupdict("")
