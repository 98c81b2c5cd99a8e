"""`lgt schedule`: the program of Theorem 1 or 4, solved."""

import csv
import re
import sys
from argparse import ArgumentTypeError, Namespace
from decimal import Decimal, InvalidOperation
from itertools import groupby, product
from pathlib import Path
from typing import Any

from lgt.cli.figures import HOME, require
from lgt.errors import InputError
from lgt.schedules import MAX_BEST_ELL, MAX_N, schedule_table

GIVEN = ("n", "d", "ell", "delta", "C", "eps0")


def add_commands(commands: Any) -> None:
    parser = commands.add_parser(
        "schedule",
        help="solve the program that sizes Algorithm 1's segments",
        description="Solve the program of Theorem 1, or with --eps0 the agnostic one. Each option "
        "takes one value or several, and every combination is solved.",
        epilog="example: lgt schedule --n 1e4 1e6 --d 51 --ell 1 3 --figure sizes.pdf",
    )
    for name, meaning, default in (
        ("n", "the number of items", None),
        ("d", "the VC dimension", None),
        (
            "ell",
            f"the number of hypotheses learnt (default: the best up to {MAX_BEST_ELL})",
            ["best"],
        ),
        ("delta", "the probability of failure (default: 0.05)", [0.05]),
        ("C", "the constant of the sample complexity (default: 1)", [1]),
        ("eps0", "the error of the best hypothesis (default: realizable)", [None]),
    ):
        required = default is None
        parser.add_argument(
            f"--{name}", type=_number, nargs="+", default=default, required=required, help=meaning
        )
    parser.add_argument("--csv", action="store_true", help="print the table as CSV")
    parser.add_argument(
        "--figure", metavar="FILE", type=Path, help="also draw it in a new PDF, PNG or SVG file"
    )
    parser.set_defaults(run=schedule)


def _number(text: str) -> int | float | str:
    """A number such as 0.01, 1e6 or 10,000. A whole one keeps every digit."""
    if text == "best":
        return text
    try:
        value = Decimal(re.sub(r",(?=\d{3}\b)", "", text) if text[:1] != "0" else text)
        return int(value) if abs(value) <= MAX_N and value == int(value) else float(value)
    except InvalidOperation:
        raise ArgumentTypeError(f"{text!r} is not a number") from None


def schedule(args: Namespace) -> None:
    programs = product(*(getattr(args, name) for name in GIVEN))
    rows = [row for program in programs for row in schedule_table(*program)]
    if args.figure:
        _draw(rows, args.figure)
    if args.csv:
        table = csv.DictWriter(sys.stdout, list(rows[0]), lineterminator="\n")
        table.writeheader()
        return table.writerows(rows)
    blocks = []
    for given, group in groupby(rows, lambda row: [(key, row[key]) for key in (*GIVEN, "cost")]):
        *settings, (_, cost) = given
        lines = [
            ", ".join(f"{key} = {value:,}" for key, value in settings if value is not None),
            f"{'segment':>7} {'items':>15} {'labels known':>15} {'error':>10}",
            *("{segment:>7} {size:>15,} {known:>15,} {error:>10.3g}".format(**r) for r in group),
            f"cost in the program: {cost:,.1f} queries",
        ]
        blocks.append("\n".join(lines))
    print("\n\n".join(blocks))


def _draw(rows: list[dict[str, Any]], path: Path) -> None:
    if (kind := path.suffix[1:].lower()) not in ("pdf", "png", "svg"):
        raise InputError(f"{path}: a figure's name must end in .pdf, .png or .svg")
    if path.exists():
        raise InputError(f"{path} exists; delete it, or choose another name")
    require("figures")
    sys.path.insert(0, str(HOME / "workflow"))
    from pandas import DataFrame

    from lgt.session.writing import replacing
    from lgt_study.figures.sizes import chart
    from lgt_study.render import render
    from lgt_study.style import Style

    picture = render(chart({"schedule": DataFrame(rows)}), Style.model_validate({"formats": kind}))[
        kind
    ]
    with replacing(path) as file:
        file.write(picture)
