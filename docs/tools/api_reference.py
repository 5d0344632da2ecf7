"""Writes docs/api.md from the docstrings of the public names: `make docs`."""

from collections.abc import Iterator
from pathlib import Path

import griffe

from facepad.files import write_atomically

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "docs/api.md"
MODULES = [
    "facepad",
    "facepad.plugin",
    "facepad.testing",
    "facepad.evaluation",
    "facepad.evaluation.metrics",
    "facepad.simulation",
    "facepad.porting",
]
UNEXPORTED_TYPES = {
    "facepad": [
        "_gallery.gallery.Verification",
        "_gallery.gallery.Identification",
        "_gallery.gallery.Candidate",
        "_gallery.store.Person",
    ],
    "facepad.plugin": ["_graph.stages.interfaces.Stage"],
    "facepad.evaluation": ["_training.calibrate.Calibration", "evaluation.matching.calibrate.MatcherCalibration"],
}
"""Results and base classes of public names. Their fields are public, though their names are not."""
_WIDTH = 110


def public_names() -> dict[griffe.Module, dict[str, griffe.Object]]:
    """For each public module, its names and their methods, by title."""
    package = griffe.load("facepad", search_paths=[ROOT / "sdk"], allow_inspection=False)
    found = {}
    for name in MODULES:
        module = package.modules_collection[name]
        members = [module[str(export)] for export in module.exports]
        members += [package[path] for path in UNEXPORTED_TYPES.get(name, ())]
        found[module] = names = {}
        for member in (member for member in members if not member.is_module):
            names[member.name] = target = member.final_target if member.is_alias else member
            names |= {f"{member.name}.{part.name}": part for part in _members(target) if part.is_function}
    return found


def page() -> str:
    contents = "\n".join(f"- [`{name}`](#{name.replace('.', '')})" for name in MODULES)
    blocks = ["# API reference", "`make docs` writes this page from the docstrings of these modules:", contents]
    for module, names in public_names().items():
        blocks += [f"## `{module.path}`", *_docstring(module)]
        for title, member in names.items():
            blocks += _entry(title, member)
    return "\n\n".join(blocks) + "\n"


def parameters(member: griffe.Object) -> list[griffe.Parameter]:
    return [given for given in getattr(member, "parameters", ()) if given.name not in ("self", "cls")]


def sections(member: griffe.Object) -> list[griffe.DocstringSection]:
    options = {"returns_multiple_items": False, "returns_named_value": False, "warnings": False}
    return member.docstring.parse("google", **options) if member.docstring else []


def _members(member: griffe.Object) -> list[griffe.Object]:
    """Of a class. An override with no docstring is described by its base."""
    if not member.is_class:
        return []
    inherited = {name for base in member.mro() for name in base.members}
    parts = (part for part in member.members.values() if not part.name.startswith("_"))
    return [part for part in parts if part.docstring or part.name not in inherited]


def _entry(title: str, member: griffe.Object) -> Iterator[str]:
    yield f"{'####' if '.' in title else '###'} `{title}`"
    if member.is_function or parameters(member):
        yield f"```text\n{_signature(title, member)}\n```"
    yield from _docstring(member)
    bases = [base.name for base in member.mro()] if member.is_class else []
    fields = [part for part in _members(member) if part.is_attribute]
    if "Stage" in bases:
        yield f"It is a subclass of [`{bases[0]}`](#{bases[0].lower()})."
    if "Code" in bases:
        yield f"Its values are {', '.join(f'`{field.name.lower()}`' for field in fields)}."
    elif described := [_item(field.name, field.docstring.value) for field in fields if field.docstring]:
        yield "\n".join(described)


def _signature(title: str, member: griffe.Object) -> str:
    parts: list[str] = []
    for parameter in parameters(member):
        stars = {"var_positional": "*", "var_keyword": "**"}.get(parameter.kind.name, "")
        if parameter.kind.name == "keyword_only" and not any(part.startswith("*") for part in parts):
            parts.append("*")
        annotation = f": {parameter.annotation}" if parameter.annotation else ""
        default = f" = {parameter.default}" if parameter.default and not stars else ""
        parts.append(f"{stars}{parameter.name}{annotation}{default}")
    result = f" -> {member.returns}" if member.is_function and member.returns else ""
    if len(one_line := f"{title}({', '.join(parts)}){result}") <= _WIDTH:
        return one_line
    return "\n".join([f"{title}(", *(f"    {part}," for part in parts), f"){result}"])


def _docstring(member: griffe.Object) -> Iterator[str]:
    for section in sections(member):
        kind = section.kind.value
        if kind == "text":
            yield section.value
        elif kind in ("parameters", "attributes"):
            yield "\n".join(_item(item.name, item.description) for item in section.value)
        else:
            for item in section.value:
                error = f" `{item.annotation}`" if kind == "raises" else ""
                yield f"**{kind.title()}**{error}: {' '.join(item.description.split())}"


def _item(name: str, description: str) -> str:
    return f"- `{name}`: {' '.join(description.split())}"


if __name__ == "__main__":
    write_atomically(PAGE, page())
