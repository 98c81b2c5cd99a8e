"""The `lgt` command. Each family of commands has a file, which imports what it needs on use."""

import argparse
import sys
import warnings
from collections.abc import Sequence
from importlib.metadata import version
from io import TextIOWrapper
from typing import Any, NoReturn

from lgt.cli import figures, schedule, simulate, worksheets
from lgt.errors import InputError


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}; see '{self.prog} --help'\n")


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    parser = _Parser(
        prog="lgt",
        description="Recover every label of a table from few pooled queries.",
        epilog="To label a table: start, then ask and tell for each round, then labels.",
    )
    parser.add_argument("--version", action="version", version=f"lgt {version('lgt')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for family in (simulate, worksheets, schedule, figures):
        family.add_commands(commands)
    args = parser.parse_args(argv)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a label that the terminal cannot show
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _say
            return args.run(args) or 0
    except InputError as error:
        _say(error)
    except OSError as error:
        _say(f"{error.filename2 or error.filename}: {error.strerror}" if error.filename else error)
    except KeyboardInterrupt:
        _say("interrupted")
        return 130
    return 1


def _say(message: object, *_: Any, **__: Any) -> None:
    print("lgt:", *str(message).splitlines(), file=sys.stderr)
