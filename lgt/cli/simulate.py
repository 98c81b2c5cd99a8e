"""`lgt simulate`: what a labelled table would have cost."""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from lgt.cli.options import add_shared
from lgt.errors import InputError


def add_commands(commands: Any) -> None:
    parser = commands.add_parser(
        "simulate",
        help="count the queries that a labelled table would have cost",
        description="Hide the labels of a table, recover them by each method, and show the "
        "queries and rounds that each one took.",
        epilog="example: lgt simulate patients.csv --label outcome --oracle or --positive ill",
    )
    parser.add_argument(
        "table", metavar="TABLE", type=Path, help="a CSV, TSV, Parquet or xlsx file"
    )
    parser.add_argument("--label", metavar="COLUMN", required=True, help="the column of labels")
    add_shared(parser, default="verify")
    parser.add_argument("--json", action="store_true", help="print the results as JSON")
    parser.set_defaults(run=simulate)


def simulate(args: Namespace) -> None:
    from tqdm import tqdm

    from lgt.adaptive import AdpLGT
    from lgt.guided.method import Guided
    from lgt.oracle import Oracle
    from lgt.recovery import recover
    from lgt.search.counting import Detecting
    from lgt.search.simple import Individual
    from lgt.search.splitting import Splitting
    from lgt.session.answers import means_yes
    from lgt.tables import read_labelled

    features, labels, classes = read_labelled(
        args.table, args.label, args.drop, args.positive, args.sheet
    )
    oracle = Oracle.simulated(labels, args.oracle, classes)
    if args.oracle == "or" and args.positive is None and not means_yes(classes[1]):
        raise InputError(f"say with --positive which of {classes.tolist()} is the positive class")
    methods = {
        "guided": Guided(),
        "Algorithm 1": AdpLGT(),
        "no learning": Detecting() if args.oracle == "histogram" else Splitting(),
        "one by one": Individual(),
    }
    rows = []
    for name, method in methods.items():
        # With disable=None, tqdm draws on a terminal only.
        with tqdm(desc=name, total=len(labels), unit=" labels", leave=False, disable=None) as bar:
            result = recover(features, oracle, method, seed=args.seed, progress=bar.update)
        exact = bool((result.labels == labels).all())
        rows.append(
            {"method": name, "queries": result.queries, "rounds": result.rounds, "exact": exact}
        )
    report = {"rows": len(labels), "features": list(features), "classes": classes.tolist()}
    report |= {"oracle": args.oracle, "seed": args.seed, "methods": rows}
    print(json.dumps(report, indent=2) if args.json else _as_text(report))


def _as_text(report: dict[str, Any]) -> str:
    n, classes = report["rows"], report["classes"]
    positive = f", positive: {classes[1]}" if report["oracle"] == "or" else ""
    lines = [
        f"rows: {n:,}, features: {len(report['features'])}, classes: {len(classes)}, "
        f"oracle: {report['oracle']}{positive}",
        "",
        f"{'method':<12}{'queries':>11}{'per row':>10}{'rounds':>9}  labels",
    ]
    lines += [
        f"{row['method']:<12}{row['queries']:>11,}{row['queries'] / n:>10.4f}{row['rounds']:>9,}  "
        + ("all right" if row["exact"] else "WRONG")
        for row in report["methods"]
    ]
    return "\n".join(lines)
