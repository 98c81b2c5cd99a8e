"""A session's items: read from the user's table once, and then kept as plain values."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from lgt.errors import InputError
from lgt.tables.columns import MISSING, features, notations, typed
from lgt.tables.files import Table, read_table
from lgt.tables.labelled import class_named

MAX_ITEMS = 1_000_000  # a workbook has about as many rows
UNFIT = "[\x00-\x08\x0b-\x1f\ufffe\uffff]"  # characters that a workbook cannot keep
MAX_CELL = 32_767
DTYPES = {"number": "float64", "boolean": "boolean", "date": "datetime64[us]", "text": "string"}


@dataclass(frozen=True)
class Items:
    """The fields of items.json. Each list has an entry per item."""

    id_column: str
    ids: list[str]
    known: list[str | None] | None
    prior: list[float] | list[list[float]] | None
    features: list[dict[str, Any]]  # the name, type and values of each column

    def frame(self) -> pd.DataFrame:
        """The features, as they were read."""
        columns = {
            f["name"]: pd.Series(f["values"], dtype=DTYPES[f["type"]]) for f in self.features
        }
        return pd.DataFrame(columns, index=range(len(self.ids)))


def read_items(
    path: Path,
    id_column: str,
    classes: list[str],
    known: str | None,
    prior: list[str],
    drop: list[str],
) -> Items:
    """The items of a table. Each column that is not named here is a feature."""
    table = read_table(path, id_column)
    if len(table.cells) > MAX_ITEMS:
        raise InputError(f"{path} has {len(table.cells):,} rows; a folder takes {MAX_ITEMS:,}")
    named = [id_column, *([known] if known else []), *prior, *drop]
    return Items(
        table.find(id_column),
        _ids(table, id_column),
        _known(table, known, classes) if known else None,
        _prior(table, prior, len(classes)) if prior else None,
        [_stored(column) for _, column in features(table, named).items()],
    )


def _ids(table: Table, name: str) -> list[str]:
    ids = table.filled(name)
    if (again := ids.duplicated()).any():
        row = again.idxmax()
        first = (ids == ids[row]).idxmax()
        raise table.error(row, f"duplicate ID {ids[row]!r}, which row {first} has too")
    if (unfit := ids.str.contains(UNFIT) | (ids.str.len() > MAX_CELL)).any():
        raise table.error(
            unfit.idxmax(),
            f"a worksheet cannot show an ID with control characters or over {MAX_CELL:,} letters",
        )
    return ids.tolist()


def _known(table: Table, name: str, classes: list[str]) -> list[str | None]:
    text = table.text(name)
    labels: dict[str, str | None] = {}
    for row, spelling in text.drop_duplicates().items():
        code = class_named(classes, spelling)
        if code is None and spelling.lower() not in MISSING:
            raise table.error(
                row, f"the known label {spelling!r} is not one of {classes}; see --classes"
            )
        labels[spelling] = None if code is None else classes[code]
    return [labels[spelling] for spelling in text]


def _prior(table: Table, names: list[str], K: int) -> Any:
    if len(names) != K and (len(names), K) != (1, 2):
        raise InputError(f"with {K} classes, --prior takes a column for each, in their order")
    columns = []
    for name in map(table.find, names):
        column = typed(table, name, notations(table))
        if column.dtype.kind != "f":
            column = pd.to_numeric(table.text(name), errors="coerce").astype(float)
        if not (fit := column.between(0, 1)).all():
            row = fit.idxmin()
            cell = table.text(name)[row]
            raise table.error(row, f"the prior {cell!r} is not a chance from 0 to 1")
        columns.append(column)
    if len(columns) == 1:
        return columns[0].tolist()
    chances = pd.concat(columns, axis=1)
    if (off := (chances.sum(axis=1) - 1).abs() >= 0.02).any():
        raise table.error(off.idxmax(), "the prior's chances do not add up to 1")
    return chances.to_numpy().tolist()


def _stored(column: pd.Series) -> dict[str, Any]:
    kind = {"f": "number", "b": "boolean", "M": "date"}.get(column.dtype.kind, "text")
    values = column.dt.strftime("%Y-%m-%dT%H:%M:%S.%f") if kind == "date" else column
    values = values.astype(object).where(column.notna(), None)
    return {"name": column.name, "type": kind, "values": values.tolist()}
