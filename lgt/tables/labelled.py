"""A table with a column of labels."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lgt.errors import InputError
from lgt.labels import MAX_CLASSES, classes_of
from lgt.tables.columns import features
from lgt.tables.files import read_table
from lgt.tables.rows import only_items
from lgt.tables.table import Table, plain


class Labelled(NamedTuple):
    """A table's features, its label in each row, and its distinct labels."""

    features: pd.DataFrame
    labels: NDArray[Any]
    classes: NDArray[Any]


def read_labelled(
    path: str | Path,
    label: str,
    drop: Iterable[str] = (),
    positive: object = None,
    sheet: str | None = None,
) -> Labelled:
    """Read a CSV, TSV, Parquet or xlsx file. Each column but `label` and `drop` is a feature.

    The classes are sorted, except that `positive`, which is one of two, comes second.
    `sheet` names a workbook's sheet. It is needed if several visible ones have the column `label`.
    """
    table = only_items(read_table(path, label, sheet), label)
    labels = _labels(table, label)
    classes = classes_of(labels)
    if positive is not None:
        classes = classes[positive_last(classes.tolist(), positive)]
    dropped = [drop] if isinstance(drop, str) else drop
    return Labelled(features(table, [label, *dropped]), labels, classes)


def class_named(classes: list[Any], name: object) -> int | None:
    """The position of the class that `name` spells, perhaps in another case or as 1.0 for 1."""
    for form in (str, lambda value: plain(value).removesuffix(".0")):
        if len(found := [c for c, label in enumerate(classes) if form(label) == form(name)]) == 1:
            return found[0]
    return None


def positive_last(classes: list[Any], positive: object) -> list[int]:
    """The order of two classes that puts `positive` second."""
    if (place := class_named(classes, positive)) is None:
        raise InputError(f"the positive class {positive!r} is not one of {classes}")
    if len(classes) != 2:
        raise InputError(f"a positive class is one of two, but the classes are {classes}")
    return [1 - place, place]


def _labels(table: Table, name: str) -> NDArray[Any]:
    """The labels as booleans or numbers if all are, and as text otherwise."""
    text = table.names(name).str.normalize("NFC")  # ë may be typed as one character or two
    spellings = text.drop_duplicates()
    if len(spellings) > MAX_CLASSES:
        raise InputError(
            f"{table.path}: column {text.name!r} has {len(spellings):,} distinct values, and "
            f"lgt takes at most {MAX_CLASSES} classes; is it the label?"
        )
    if spellings.str.lower().isin(["true", "false"]).all():
        return (text.str.lower() == "true").to_numpy(dtype=bool)
    # Codes such as 007, 1e5 and 1.10 are names: as numbers, two of them might become one.
    if spellings.str.fullmatch(r"-?(0|[1-9]\d{0,14})([.,]0+)?").all():
        return text.str.replace(r"[.,]0+", "", regex=True).to_numpy(dtype=np.int64)
    first: dict[str, tuple[object, str]] = {}
    for row, spelling in spellings.items():
        other_row, other = first.setdefault(plain(spelling), (row, spelling))
        if other != spelling:
            raise table.error(
                row,
                f"the label {spelling!r} differs from {other!r} in row {other_row} only in "
                "case, spacing or the like; spell them alike, or rename one",
            )
    return text.to_numpy(dtype=object)
