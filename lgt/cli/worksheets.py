"""`lgt start`, `ask`, `tell`, `status`, `undo` and `labels`: labelling by worksheets."""

import re
import shlex
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lgt.cli.options import add_shared, add_sheet, names, whole
from lgt.errors import InputError

if TYPE_CHECKING:
    from lgt.session.folder import Folder

NAMED = 12  # features that fit on a line or two; of more, `start` gives a summary


def add_commands(commands: Any) -> None:
    def add(run: Callable[..., None], summary: str, detail: str) -> ArgumentParser:
        parser = commands.add_parser(
            run.__name__, help=summary, description=f"{summary.capitalize()}. {detail}"
        )
        parser.add_argument("folder", metavar="DIR", type=Path, help="the session's folder")
        parser.set_defaults(run=run if run is start else lambda args: _in_folder(run, args))
        return parser

    parser = add(
        start,
        "begin to label a table, in a new folder",
        "Each column that no option names is a feature. Answers are assumed to be free of error.",
    )
    parser.epilog = "example: lgt start screen --items samples.csv --id barcode --oracle or"
    parser.add_argument(
        "--items",
        metavar="TABLE",
        type=Path,
        required=True,
        help="a CSV, TSV, Parquet or xlsx file with a row per item",
    )
    parser.add_argument("--id", metavar="COLUMN", required=True, help="the column of unique IDs")
    parser.add_argument(
        "--classes",
        metavar="A,B",
        type=names,
        default=["0", "1"],
        help="every label that an item can have; of two, the second is positive (default: 0,1)",
    )
    add_shared(parser, required=True)
    parser.add_argument(
        "--known", metavar="COLUMN", help="labels that you have already, and empty cells elsewhere"
    )
    parser.add_argument(
        "--prior",
        metavar="COLUMN",
        type=names,
        default=[],
        help="each item's chance of being positive; with more classes, a column for each: A,B,C",
    )
    for option, default, what in [
        ("--max-pool", 32, "the most items in a pool"),
        ("--max-rounds", 6, "the most rounds; more rounds need fewer queries"),
    ]:
        parser.add_argument(
            option, metavar="N", type=whole(1), default=default, help=f"{what} (default: {default})"
        )

    add(
        ask,
        "write the worksheet with the open queries",
        "It goes into DIR as round-N.xlsx. No sheet is ever overwritten.",
    )
    parser = add(
        tell,
        "store the answers on a filled worksheet",
        "The sheet may be filled in part, and in any order. Write yes/no, Y/N, 1/0, TRUE/FALSE, "
        "positive/negative, or a count. If a row is refused, nothing is stored.",
    )
    parser.add_argument("file", metavar="FILE", type=Path, help="the worksheet, as xlsx or CSV")
    add_sheet(parser)
    add(status, "show the progress, and estimate the queries left", "It changes nothing.")
    add(
        undo,
        "take back the answers of the last 'tell'",
        "A round that was planned from them is withdrawn until the same answers are told again.",
    )
    parser = add(
        labels,
        "export every label, marked as proved or predicted",
        "It works at any time, and replaces only this session's own, unchanged export.",
    )
    parser.add_argument(
        "--out",
        metavar="FILE",
        type=Path,
        help="an xlsx, CSV or Parquet file (default: DIR/labels.xlsx)",
    )


def _in_folder(run: Callable[["Folder", Namespace], None], args: Namespace) -> None:
    from lgt.session.folder import Folder

    with Folder.open(args.folder) as folder:
        run(folder, args)


def start(args: Namespace) -> None:
    from lgt.labels import check_classes
    from lgt.session.folder import Folder, refuse_used
    from lgt.session.items import UNFIT, read_items
    from lgt.tables.labelled import positive_last
    from lgt.tables.table import plain

    refuse_used(args.folder)
    classes, prior = args.classes, args.prior
    distinct = {plain(name) for name in classes if name and not re.search(UNFIT, name)}
    if len(distinct) < max(2, len(classes)):
        raise InputError(f"--classes takes two or more different names, as in A,B; not {classes}")
    check_classes(classes, args.oracle)
    if args.positive is not None:
        order = positive_last(classes, args.positive)
        classes = [classes[c] for c in order]
        prior = [prior[c] for c in order] if len(prior or ()) == 2 else prior
    items = read_items(args.items, args.id, classes, args.known, prior, args.drop, args.sheet)
    folder = Folder.start(
        args.folder, items, args.oracle, classes, args.max_pool, args.max_rounds, args.seed
    )
    print(f"Started {args.folder}. {_settings(folder)}\n{_features(folder)}\n{_next(folder)}")


def ask(folder: "Folder", args: Namespace) -> None:
    from lgt.session.worksheet import Worksheets

    if not (queries := folder.ask()):
        print(_next(folder))
        return
    path, untold = Worksheets(folder).hand_out(queries)
    print(f"Round {queries[0].round}: {_count(len(queries), 'open query')} in {path}")
    step = f"It holds {_count(untold, 'answer')} not told yet." if untold else "Fill it in."
    print(f"{step} Then: {_command('tell', folder.path, path)}")


def tell(folder: "Folder", args: Namespace) -> None:
    from lgt.session.worksheet import Worksheets

    new, old = Worksheets(folder).take_in(args.file, args.sheet)
    again = f"; {old:,} had been told before" if old else ""
    print(f"Stored {_count(new, 'new answer')}{again}. {_proved(folder)}\n{_next(folder)}")


def status(folder: "Folder", args: Namespace) -> None:
    session = folder.session
    print(_settings(folder), _proved(folder), sep="\n")
    print(f"Rounds begun: {len(session.rounds)}. Queries spent: {session.queries:,}.")
    if not session.done:
        blind = not session.proved.any() and folder.items.prior is None
        basis = "; with no label yet, a wild guess" if blind else ""
        print(f"Queries left: about {session.queries_left():,} (an estimate{basis}).")
    print(_next(folder))


def undo(folder: "Folder", args: Namespace) -> None:
    undone = folder.undo()
    answers = _count(len(undone["answers"]), "answer")
    print(f"Took back {answers} to round {undone['round']}, told from {undone['file']}.")
    print(_proved(folder), _next(folder), sep="\n")


def labels(folder: "Folder", args: Namespace) -> None:
    from lgt.session.export import export_labels

    path = export_labels(folder, args.out)
    proved = folder.session.proved
    print(f"Wrote {path}: {proved.sum():,} proved, {(~proved).sum():,} predicted.")


def _settings(folder: "Folder") -> str:
    state = folder.state
    positive = f" (positive: {state['classes'][1]})" if len(state["classes"]) == 2 else ""
    return (
        f"{_count(len(folder.items.ids), 'item')}, classes {', '.join(state['classes'])}{positive}"
        f", oracle '{state['oracle']}', pools of at most {state['max_pool']:,}, "
        f"at most {_count(state['max_rounds'], 'round')}."
    )


def _features(folder: "Folder") -> str:
    features = folder.items.features
    if len(features) <= NAMED:
        return f"Features: {', '.join(feature['name'] for feature in features) or 'none'}."
    types = Counter(feature["type"] for feature in features).most_common()
    return (
        f"Features: {len(features):,} columns, from {features[0]['name']} to "
        f"{features[-1]['name']} ({', '.join(f'{kind}: {number:,}' for kind, number in types)})."
    )


def _proved(folder: "Folder") -> str:
    proved = folder.session.proved
    return f"Labels proved: {proved.sum():,} of {len(proved):,}."


def _next(folder: "Folder") -> str:
    session = folder.session
    if session.done:
        return f"Done: every label is proved. Next: {_command('labels', folder.path)}"
    waiting = f"Round {len(session.rounds)} has {_count(session.waiting, 'open query')}. "
    return f"{waiting if session.waiting else ''}Next: {_command('ask', folder.path)}"


def _command(name: str, *paths: Path) -> str:
    words = [re.sub("^-", "./-", str(path)) for path in paths]  # or it would be an option
    return shlex.join(["lgt", name, *words])


def _count(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {re.sub('y$', 'ie', noun)}s"
