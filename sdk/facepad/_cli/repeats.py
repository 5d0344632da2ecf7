"""Refuses an option that is given twice but holds one value. Click would keep the last, and say nothing."""

from collections import Counter
from typing import Any


def refuse_repeats(command: Any) -> None:
    """Applies to the command and all its subcommands."""
    parse = command.parse_args

    def parse_args(context: Any, arguments: list[str]) -> list[str]:
        *_, given = command.make_parser(context).parse_args(list(arguments))
        for option, count in Counter(given).items():
            if count > 1 and _holds_one_value(option):
                names = " / ".join([*option.opts, *option.secondary_opts])
                context.fail(f"{names} is given {count} times, but takes one value; keep the one that you mean.")
        return parse(context, arguments)

    command.parse_args = parse_args
    for subcommand in getattr(command, "commands", {}).values():
        refuse_repeats(subcommand)


def _holds_one_value(option: Any) -> bool:
    """A plain flag says the same each time, but one with a --no form may not."""
    return not (option.multiple or option.count) and (not option.is_flag or bool(option.secondary_opts))
