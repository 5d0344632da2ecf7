"""Published data sets, which plugins read. One is given as NAME:FOLDER, or a part of it as NAME.SUBSET:FOLDER."""

import re
from pathlib import Path
from typing import NamedTuple, Self

from facepad._data.labels import SUBSETS
from facepad._graph.stages.captures import Capture
from facepad._graph.stages.registry import Registry
from facepad.errors import FacepadError, InputError, PluginError

_WRITTEN = re.compile(r"([\w-]{2,})(?:\.([\w+]+))?:(.+)", re.DOTALL)  # one letter is a drive


class DataSet(NamedTuple):
    name: str
    subsets: list[str]
    """Empty for all of it."""
    folder: Path

    @classmethod
    def parse(cls, source: Path) -> Self | None:
        if source.exists() or not (found := _WRITTEN.fullmatch(str(source))):
            return None
        subsets = [SUBSETS.get(word, word) for word in (found[2] or "").lower().split("+") if word]
        return cls(found[1].lower().replace("_", "-"), subsets, Path(found[3]).expanduser())

    def read(self) -> list[Capture]:
        reader = Registry().find(self.name, "data set").value
        if not self.folder.is_dir():
            raise InputError(f"There is no folder {self.folder}; give the one that holds {self.name}, unpacked.")
        try:
            captures = list(reader(self.folder))
            present = sorted({capture.subset for capture in captures} - {""})
        except (FacepadError, OSError):
            raise
        except Exception as error:
            raise PluginError(f"The reader of {self.name} failed: {type(error).__name__}: {error}") from error
        if not captures:
            raise InputError(f"{self.folder} has no files in the layout of {self.name}; give the folder as unpacked.")
        if absent := [subset for subset in self.subsets if subset not in present]:
            raise InputError(
                f"{self.name} in {self.folder} has no {absent[0]} set; it has {', '.join(present) or 'none'}."
            )
        return [capture for capture in captures if capture.subset in self.subsets or not self.subsets]
