"""Print a Python manager's commands and options, from its own parser.

Each line is: command, tab, the option's names, tab, its arity.
"""

import argparse
import optparse
import sys
from collections.abc import Iterator, Sequence

# An option's command, names and arity.
Row = tuple[str, Sequence[str], str]


def from_optparse(command: str, parser: optparse.OptionParser) -> Iterator[Row]:
    for group in [parser, *parser.option_groups]:
        for option in group.option_list:
            yield command, option._long_opts + option._short_opts, "value" if option.takes_value() else "flag"


def from_argparse(command: str, parser: argparse.ArgumentParser) -> Iterator[Row]:
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, child in action.choices.items():
                yield from from_argparse(f"{command} {name}".strip(), child)
        elif action.option_strings:
            arity = {0: "flag", None: "value", 1: "value", "?": "optional"}.get(action.nargs, "many")
            yield command, action.option_strings, arity


def pip() -> Iterator[Row]:
    from pip._internal.cli.main_parser import create_main_parser
    from pip._internal.commands import commands_dict, create_command

    yield from from_optparse("", create_main_parser())
    for name in commands_dict:
        yield from from_optparse(name, create_command(name).parser)


def pipx() -> Iterator[Row]:
    from pipx.main import get_command_parser

    yield from from_argparse("", get_command_parser()[0])


def pdm() -> Iterator[Row]:
    from pdm.core import Core

    yield from from_argparse("", Core().parser)


def poetry() -> Iterator[Row]:
    from poetry.console.application import COMMANDS, Application

    application = Application()
    definitions = {"": application.definition} | {name: application.find(name).definition for name in COMMANDS}
    for command, definition in definitions.items():
        for option in definition.options:
            letters = [f"-{letter}" for letter in (option.shortcut or "").split("|") if len(letter) == 1]
            arity = "flag" if option.is_flag() else "value" if option.requires_value() else "optional"
            yield command, [f"--{option.name}", *letters], arity


def pipenv() -> Iterator[Row]:
    from pipenv.cli import cli

    for command, definition in ({"": cli} | cli.commands).items():
        for option in definition.params:
            if option.param_type_name == "option":
                yield command, option.opts + option.secondary_opts, "flag" if option.is_flag or option.count else "value"


if __name__ == "__main__":
    read = {"pip": pip, "pipx": pipx, "pdm": pdm, "poetry": poetry, "pipenv": pipenv}[sys.argv[1]]
    for command, names, arity in read():
        print(command, " ".join(names), arity, sep="\t")
