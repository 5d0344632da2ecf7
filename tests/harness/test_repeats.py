"""No option of any command, a plugin's included, drops a value that is given twice."""

import pytest
import typer
from typer.testing import CliRunner

from facepad._cli import _app
from facepad._graph.stages.recipe import Choice
from facepad.errors import InputError


def commands(command, path=()):
    yield path, command
    if hasattr(command, "list_commands"):
        for name in command.list_commands(None):
            yield from commands(command.get_command(None, name), (*path, name))


def test_every_option_keeps_both_values_or_is_refused():
    refused, kept = set(), set()
    for path, command in commands(typer.main.get_command(_app)):
        for option in (param for param in command.params if param.param_type_name == "option"):
            name, context = option.opts[0], typer.Context(command)
            twice = [name, *option.secondary_opts] if option.is_flag else [name, "1", option.opts[-1], "2"]
            if option.multiple:
                assert command.make_parser(context).parse_args(twice)[0][option.name] == ["1", "2"]
                kept.add((*path, name))
            elif len(twice) > 1:
                with pytest.raises(Exception, match=f"{name}.* is given 2 times"):
                    command.parse_args(context, twice)
                refused.add((*path, name))
    assert {("check", "--model"), ("export", "--model"), ("evaluate", "pad", "--verdicts")} <= refused
    assert ("train", "--feature") in kept


def test_the_user_is_told_and_a_plain_flag_may_repeat():
    done = CliRunner().invoke(_app, ["evaluate", "pad", "captures", "-o", "a", "--output=b"])
    assert done.exit_code == 2 and "--output / -o is given 2 times" in done.output
    assert CliRunner().invoke(_app, ["plugins", "list", "--json", "--json"]).exit_code == 0


@pytest.mark.parametrize("spec", ["net:live=0,live=1", "net:crop-scale=1, Crop_Scale=2", "net:name=other"])
def test_a_stages_option_is_given_once(spec):
    with pytest.raises(InputError, match="twice; keep the one"):
        Choice.parse(spec)
