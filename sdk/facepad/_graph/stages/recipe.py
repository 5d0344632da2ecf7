"""A recipe names a model's stages and their options."""

import dataclasses
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from facepad.errors import InputError
from facepad.files import PathLike


@dataclass(frozen=True)
class Choice:
    name: str
    options: Mapping[str, Any] = field(default_factory=dict)
    optional: bool = False
    """For a recipe's matcher: leave it out when another detector is chosen, and lacks its landmarks."""

    @classmethod
    def parse(cls, written: "Choice | str | Mapping[str, Any]") -> "Choice":
        """From `name`, `name:option=value,option=value`, or a table with `name` and the options."""
        if isinstance(written, Choice):
            return written
        if isinstance(written, str):
            name, _, listed = written.partition(":")
            pairs = [item.partition("=") for item in listed.split(",") if item.strip()]
            if not all(equals for _, equals, _ in pairs):
                raise InputError(f"Cannot read the options in {written!r}; write name:option=value,option=value.")
            written = {key.strip(): value.strip() for key, _, value in pairs} | {"name": name}
        options = {_plain(key): value for key, value in written.items()} if isinstance(written, Mapping) else {}
        if not isinstance(options.get("name"), str):
            raise InputError(f'A stage must be a name, or a table with name = "...", not {written!r}.')
        return cls(options.pop("name").strip().lower(), options)


Written = Choice | str | Mapping[str, Any]


@dataclass(frozen=True)
class Recipe:
    detector: Choice
    features: tuple[Choice, ...]
    classifier: Choice | None = None
    """None when the one feature gives its own score."""
    matcher: Choice | None = None

    def changed(
        self,
        detector: Written | None = None,
        features: Sequence[Written] | None = None,
        classifier: Written | None = None,
        matcher: Written | None = None,
    ) -> Self:
        """A copy with the stages that are given. The name "none" removes the classifier or the matcher."""
        changes: dict[str, Any] = {"features": tuple(map(Choice.parse, features))} if features else {}
        for kind, written in {"detector": detector, "classifier": classifier, "matcher": matcher}.items():
            if written is not None:
                choice = Choice.parse(written)
                changes[kind] = None if choice.name == "none" and kind != "detector" else choice
        return dataclasses.replace(self, **changes)

    def changed_by_file(self, path: PathLike) -> Self:
        """A copy with the stages that a TOML file names."""
        try:
            table = tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot read the recipe {path}, which must be TOML in UTF-8: {error}.") from error
        stages = {"features" if _plain(key) == "feature" else _plain(key): value for key, value in table.items()}
        known = [part.name for part in dataclasses.fields(self)]
        if unknown := sorted(stages.keys() - known):
            raise InputError(f"The recipe {path} has the key {unknown[0]!r}; the keys are {', '.join(known)}.")
        if len(stages) < len(table):
            raise InputError(f"The recipe {path} gives one kind of stage twice; keep one key for each.")
        if stages.get("features") == []:
            raise InputError(f"The recipe {path} lists no feature; name at least one.")
        if not stages:
            raise InputError(f"The recipe {path} names no stage; the keys are {', '.join(known)}.")
        if not isinstance(stages.get("features", []), list):
            stages["features"] = [stages["features"]]
        return self.changed(**stages)


def _plain(key: str) -> str:
    return key.strip().lower().replace("-", "_")
