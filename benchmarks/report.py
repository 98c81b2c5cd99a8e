"""Markdown tables, printed a row at a time as they are measured."""

import argparse
from collections.abc import Callable, Iterator, Sequence

Table = Iterator[Sequence[object]]  # its first row is the header


def main(description: str | None, *tables: Callable[[], Table]) -> None:
    """Print the tables that the command line names, or all of them."""
    named = {table.__name__: table for table in tables}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--only", nargs="+", choices=named, default=list(named))
    for name in parser.parse_args().only:
        print(f"\n### {named[name].__doc__}\n")
        for i, row in enumerate(named[name]()):
            print("|", " | ".join(map(str, row)), "|", flush=True)
            if i == 0:
                print("|" + "---|" * len(row))
