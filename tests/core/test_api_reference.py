"""docs/api.md is current, and its docstrings give each argument and result."""

import re

import api_reference
import pytest

NAMES = {title: member for names in api_reference.public_names().values() for title, member in names.items()}


def described_arguments(member):
    """Those in an Args section or in backticks, and a class's documented fields."""
    listed = [
        section.value
        for section in api_reference.sections(member)
        if section.kind.value in ("parameters", "attributes")
    ]
    fields = [name for name, field in member.members.items() if field.docstring]
    quoted = re.findall(r"\w+", " ".join(re.findall("`(.*?)`", member.docstring.value)))
    return {*(item.name.lstrip("*") for items in listed for item in items), *fields, *quoted}


def describes_result(function):
    kinds = {section.kind.value for section in api_reference.sections(function)}
    return bool(kinds & {"returns", "yields"} or re.search(r"\b([Rr]eturn|Make|Yield) ", function.docstring.value))


def test_the_page_is_current():
    assert api_reference.PAGE.read_text(encoding="utf-8") == api_reference.page(), "Run `make docs`."


def test_every_public_name_has_a_docstring():
    assert [title for title, member in NAMES.items() if not member.docstring] == []


def test_every_argument_is_described():
    assert [
        f"{title}({parameter.name})"
        for title, member in NAMES.items()
        for parameter in api_reference.parameters(member)
        if member.docstring and parameter.name not in described_arguments(member)
    ] == []


def test_every_result_is_described():
    functions = {title: member for title, member in NAMES.items() if member.is_function and member.docstring}
    assert [title for title, f in functions.items() if str(f.returns) != "None" and not describes_result(f)] == []


@pytest.mark.parametrize(
    ("title", "words"),
    [
        ("Pipeline.check", ["`enroll`:", "`templates`:"]),
        ("Pipeline.check_video", ["`session`:", "**Returns**"]),
        ("Weights.read", ["**Returns**"]),
        ("Challenge", ["`seed`:"]),
    ],
)
def test_what_users_look_for_is_under_its_heading(title, words):
    entry = api_reference.PAGE.read_text(encoding="utf-8").split(f"# `{title}`\n")[1].split("\n#")[0]
    assert [word for word in words if word not in entry] == []
