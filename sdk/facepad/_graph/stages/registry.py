"""Finds plugins through entry points, and loads each only when it is needed."""

import dataclasses
import os
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pluggy

from facepad._graph.stages import hooks
from facepad._graph.stages.recipe import Choice, Recipe
from facepad.errors import PluginError
from facepad.files import PathLike

if TYPE_CHECKING:
    from facepad._graph.stages.interfaces import Stage

ALLOW_LIST = "FACEPAD_PLUGINS"
"""An environment variable: when set, only the distributions and entry points that it lists load, and facepad's own."""


@dataclass(frozen=True)
class Entry:
    """One thing that a plugin registered, or a plugin that failed to load."""

    kind: str
    name: str
    distribution: str
    version: str
    value: Any = None
    error: str | None = None


class Registry:
    """The installed plugins, and the stages that were added in code."""

    def __init__(self) -> None:
        listed = os.environ.get(ALLOW_LIST)
        allowed = None if listed is None else {"facepad", *map(_normal, listed.replace(",", " ").split())}
        self._unloaded = [
            point
            for point in entry_points(group=hooks.GROUP)
            if allowed is None or allowed & {_normal(point.name), _normal(_origin(point)[0])}
        ]
        self._entries: list[Entry] = []

    def add(self, name: str, stage: type["Stage"]) -> None:
        """Register the class `stage` under a `name` in code, as in a notebook. Adding a name again replaces it."""
        self._entries = [e for e in self._entries if (e.name, e.distribution) != (name, "(code)")]
        self._entries.append(_stage_entry(name, stage, hooks.API_VERSION, ("(code)", "")))

    def entries(self) -> list[Entry]:
        """Return everything that is installed, with each failure and name clash as an `error`."""
        self._load(lambda point: True)
        return [self._with_clash(entry) for entry in self._entries]

    def find(self, name: str, *kinds: str) -> Entry:
        """Return the entry with this `name` among `kinds`. If an entry point has the name, no other plugin loads."""
        for wanted in (lambda point: point.name.lower() == name, lambda point: True):
            self._load(wanted)
            named = [entry for entry in self._entries if entry.name == name and entry.kind in (*kinds, "plugin")]
            if named:
                entry = self._with_clash(min(named, key=lambda entry: entry.error is not None))
                if entry.error:
                    raise PluginError(f"The plugin {name!r} from {entry.distribution} cannot be used: {entry.error}.")
                return entry
        known = ", ".join(sorted(entry.name for entry in self._entries if entry.kind in kinds)) or "none"
        raise PluginError(f"There is no {' or '.join(kinds)} named {name!r}; installed: {known}.")

    def recipe(self, source: Recipe | PathLike | None = None) -> Recipe:
        """Return the recipe that `source` names or, if that is a TOML file, the default recipe as it changes it."""
        if isinstance(source, Recipe):
            return source
        if source is not None and (Path(source).suffix or Path(source).is_file()):
            return self.recipe().changed_by_file(source)
        return self.find(str(source or "default"), "recipe").value

    def create(self, kind: str, choice: Choice | str) -> Any:
        """Return a new stage of this `kind`, with the `choice`'s options validated and converted to their types."""
        from pydantic import TypeAdapter, ValidationError

        choice = Choice.parse(choice)
        stage = self.find(choice.name, kind).value
        known = option_defaults(stage)
        if unknown := sorted(choice.options.keys() - known):
            listed = f"its options are {', '.join(known)}" if known else "it takes none"
            raise PluginError(f"The {kind} {choice.name!r} has no option {unknown[0]!r}; {listed}.")
        try:
            return TypeAdapter(stage).validate_python(choice.options) if known else stage()
        except ValidationError as error:
            problems = "; ".join(": ".join([*map(str, item["loc"]), item["msg"]]) for item in error.errors())
            raise PluginError(f"The options of the {kind} {choice.name!r} are wrong: {problems}.") from None
        except TypeError as error:
            raise PluginError(f"The {kind} {choice.name!r} cannot be made: {error}.") from error

    def _load(self, wanted: Callable[[EntryPoint], bool]) -> None:
        for point in [point for point in self._unloaded if wanted(point)]:
            self._unloaded.remove(point)
            try:
                self._entries += _registered_by(point)
            except (Exception, SystemExit) as error:  # one broken plugin never stops the rest
                problem = f"loading it raised {type(error).__name__}: {error}; repair or uninstall it"
                self._entries.append(Entry("plugin", point.name.lower(), *_origin(point), error=problem))

    def _with_clash(self, entry: Entry) -> Entry:
        owners = [other.distribution for other in self._entries if (other.kind, other.name) == (entry.kind, entry.name)]
        if len(owners) == 1 or entry.error:
            return entry
        problem = f"its name is registered by {' and '.join(owners)}; uninstall one, or choose with {ALLOW_LIST}"
        return dataclasses.replace(entry, error=problem)


def option_defaults(stage: type[Any]) -> dict[str, Any]:
    """A stage's options. One that must be given has `dataclasses.MISSING`."""
    fields = dataclasses.fields(stage) if dataclasses.is_dataclass(stage) else []
    return {field.name: field.default for field in fields if field.init}


def _registered_by(point: EntryPoint) -> list[Entry]:
    """Each plugin has a manager of its own, so that its failure and its entries can be told from the others'."""
    manager = pluggy.PluginManager(hooks.GROUP)
    manager.add_hookspecs(hooks)
    manager.register(point.load())
    manager.check_pending()
    origin, entries = _origin(point), []

    def register_stage(name: str, stage: type["Stage"], *, api_version: int) -> None:
        entries.append(_stage_entry(name, stage, api_version, origin))

    def register(kind: str) -> Callable[[str, Any], None]:
        return lambda name, value: entries.append(Entry(kind, name, *origin, value))

    manager.hook.facepad_stages(register=register_stage)
    manager.hook.facepad_recipes(register=register("recipe"))
    manager.hook.facepad_data_sets(register=lambda name, reader: register("data set")(_normal(name), reader))
    manager.hook.facepad_commands(register=register("command"))
    return entries


def _stage_entry(name: str, stage: type["Stage"], api_version: int, origin: tuple[str, str]) -> Entry:
    if not isinstance(stage, type) or not hasattr(stage, "kind"):
        raise PluginError(f"{stage!r} must be a subclass of a kind of stage, such as Detector or Feature")
    problem = f"it is written for plugin API {api_version}, and this facepad has {hooks.API_VERSION}; upgrade the older"
    return Entry(stage.kind, name.lower(), *origin, stage, None if api_version == hooks.API_VERSION else problem)


def _origin(point: EntryPoint) -> tuple[str, str]:
    return (point.dist.name, point.dist.version) if point.dist else ("unknown", "")


def _normal(name: str) -> str:
    return name.lower().replace("_", "-")
