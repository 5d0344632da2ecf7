"""A recipe names a model's stages and their options."""

import dataclasses
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

from facepad.errors import InputError
from facepad.files import PathLike


class Thresholds(NamedTuple):
    """A score above `live` is live, one below `attack` is an attack, and the rest are undecided."""

    live: float
    attack: float
    method: str
    """How they were set, in a sentence."""


@dataclass(frozen=True)
class Choice:
    """A stage's registered `name`, and its `options`."""

    name: str
    options: Mapping[str, Any] = field(default_factory=dict)
    optional: bool = False
    """For a recipe's matcher: leave it out when another detector is chosen, and lacks its landmarks."""
    fallback: "Choice | None" = None
    """For a recipe's matcher: what takes its place while its weights cannot be downloaded."""

    @classmethod
    def parse(cls, spec: "Choice | str | Mapping[str, Any]") -> "Choice":
        """Make a choice from a `spec`: `name`, `name:option=value,option=value`, or a table with `name` and options."""
        if isinstance(spec, Choice):
            return spec
        if isinstance(spec, str):
            name, _, listed = spec.partition(":")
            pairs = [item.partition("=") for item in listed.split(",") if item.strip()]
            if not all(equals for _, equals, _ in pairs):
                raise InputError(f"Cannot read the options in {spec!r}; write name:option=value,option=value.")
            keys = ["name", *(_plain(key) for key, _, _ in pairs)]
            if repeated := [key for key in keys if keys.count(key) > 1]:
                raise InputError(f"{spec!r} gives {repeated[0]} twice; keep the one that you mean.")
            spec = {key.strip(): value.strip() for key, _, value in pairs} | {"name": name}
        options = {_plain(key): value for key, value in spec.items()} if isinstance(spec, Mapping) else {}
        if not isinstance(options.get("name"), str):
            raise InputError(f'A stage must be a name, or a table with name = "...", not {spec!r}.')
        return cls(options.pop("name").strip().lower(), options)


StageSpec = Choice | str | Mapping[str, Any]
_LISTS = {"feature": "features", "gate": "gates", "step": "steps"}


@dataclass(frozen=True)
class Recipe:
    """The stages of a model: a `detector`, `features`, and any `classifier`, `matcher`, `gates` and `steps`."""

    detector: Choice
    features: tuple[Choice, ...]
    classifier: Choice | None = None
    """None when each feature gives its own score. Several are then fused."""
    matcher: Choice | None = None
    gates: tuple[Choice, ...] = ()
    steps: tuple[Choice, ...] = ()
    thresholds: Thresholds | None = None
    """For the fused score of these very features."""

    def changed(
        self,
        detector: StageSpec | None = None,
        features: Sequence[StageSpec] | None = None,
        classifier: StageSpec | None = None,
        matcher: StageSpec | None = None,
        gates: Sequence[StageSpec] | None = None,
        steps: Sequence[StageSpec] | None = None,
    ) -> Self:
        """Return a copy with another `detector`, `features`, `classifier`, `matcher`, `gates` or `steps`.

        The name "none" removes the classifier or the matcher. Other features drop the recipe's thresholds.
        """
        lists = {"features": features, "gates": gates, "steps": steps}
        changes: dict[str, Any] = {kind: tuple(map(Choice.parse, specs)) for kind, specs in lists.items() if specs}
        if changes.get("features", self.features) != self.features:
            changes["thresholds"] = None
        for kind, spec in {"detector": detector, "classifier": classifier, "matcher": matcher}.items():
            if spec is not None:
                choice = Choice.parse(spec)
                changes[kind] = None if choice.name == "none" and kind != "detector" else choice
        return dataclasses.replace(self, **changes)

    def changed_by_file(self, path: PathLike) -> Self:
        """Return a copy with the stages that the TOML file at `path` names."""
        try:
            table = tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot read the recipe {path}, which must be TOML in UTF-8: {error}.") from error
        stages = {_LISTS.get(_plain(key), _plain(key)): value for key, value in table.items()}
        known = [part.name for part in dataclasses.fields(self) if part.name != "thresholds"]
        if unknown := sorted(stages.keys() - known):
            raise InputError(f"The recipe {path} has the key {unknown[0]!r}; the keys are {', '.join(known)}.")
        if len(stages) < len(table):
            raise InputError(f"The recipe {path} gives one kind of stage twice; keep one key for each.")
        if stages.get("features") == []:
            raise InputError(f"The recipe {path} lists no feature; name at least one.")
        if not stages:
            raise InputError(f"The recipe {path} names no stage; the keys are {', '.join(known)}.")
        for kind in stages.keys() & _LISTS.values():
            stages[kind] = stages[kind] if isinstance(stages[kind], list) else [stages[kind]]
        return self.changed(**stages)


def _plain(key: str) -> str:
    return key.strip().lower().replace("-", "_")
