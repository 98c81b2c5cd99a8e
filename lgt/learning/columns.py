"""The columns of a table, each read for what it means."""

from collections.abc import Iterator, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from lgt.arrays import Floats
from lgt.errors import InputError
from lgt.learning.text import is_language

MAX_CATEGORIES = 32  # per column; the rarer ones share an indicator
MIN_COUNT = 3  # a category that is rarer than this teaches nothing
LISTS = (list, tuple, np.ndarray, set, frozenset)

# Numbers with a row per item, or else a text or a list of tags per item.
Block = np.ndarray | list[str] | list[list[str]]


def blocks(table: pd.DataFrame) -> Iterator[Block]:
    """What each column gives, in order."""
    # One column at a time is slow on a wide table, so plain numbers are converted together.
    plain = np.array([dtype.kind in "biuf" for dtype in table.dtypes], dtype=bool)
    numbers = iter(table.loc[:, plain].to_numpy(dtype=float, na_value=np.nan).T)
    for j, name in enumerate(table.columns):
        yield from _numbers(name, next(numbers)) if plain[j] else _column(name, table.iloc[:, j])


def _column(name: Any, column: pd.Series) -> Iterator[Block]:
    if isinstance(column.dtype, pd.ArrowDtype):
        import pyarrow as pa

        column = pa.array(column).to_pandas()
    kind = pd.api.types.infer_dtype(column)
    if kind == "period":
        column, kind = column.map(lambda period: period.start_time, na_action="ignore"), "date"
    elif kind == "time":
        column, kind = column.map(lambda t: f"{t:%H:%M:%S.%f}", na_action="ignore"), "timedelta"
    elif kind == "bytes":
        column = column.map(lambda cell: cell.decode(errors="backslashreplace"), na_action="ignore")

    if kind in ("date", "datetime", "datetime64"):
        column = pd.to_datetime(column, utc=True).dt.as_unit("us")
        yield from _numbers(name, (column - column.min()).dt.total_seconds())
    elif kind in ("timedelta", "timedelta64"):
        yield from _numbers(name, pd.to_timedelta(column).dt.total_seconds())
    elif kind in ("boolean", "integer", "floating", "mixed-integer-float", "integer-na", "decimal"):
        yield from _numbers(name, column)
    elif kind == "complex":
        raise InputError(f"column {name!r} is complex; give its two parts as columns of their own")
    elif kind == "categorical" and column.cat.ordered:
        yield from _numbers(name, column.cat.codes.where(column.notna()))
        yield from _text(name, column)
    elif column.dtype == object and any(isinstance(cell, LISTS) for cell in column):
        yield from _lists(name, column)
    elif column.dtype == object and any(isinstance(cell, Mapping) for cell in column):
        records = [dict(cell) for cell in _cells(name, column, Mapping, {})]
        yield from blocks(pd.DataFrame(records).add_prefix(f"{name}."))
    else:
        yield from _text(name, column)


def _numbers(name: Any, values: pd.Series | Floats) -> Iterator[Block]:
    """A number or a vector per row. The median stands in for a missing one, with an indicator."""
    if isinstance(values, pd.Series):
        values = values.to_numpy(dtype=float, na_value=np.nan)
    if np.isfinite(values).all():
        yield values
        return
    values = values.reshape(len(values), -1)
    if (infinite := np.flatnonzero(np.isinf(values).any(axis=1))).size:
        raise infinity(name, infinite[0])
    missing = np.isnan(values)
    middles = [np.median(x[~np.isnan(x)]) if not np.isnan(x).all() else 0 for x in values.T]
    yield np.where(missing, np.array(middles), values)
    yield missing.max(axis=1)


def infinity(name: Any, row: int) -> InputError:
    return InputError(
        f"column {name!r} is infinite at row position {row}; "
        "give a finite number, or leave it missing"
    )


def _cells(name: Any, column: pd.Series, kinds: Any, empty: Any) -> list[Any]:
    """The cells of a column of containers, with `empty` for those that are missing."""
    cells = [empty if gap else cell for cell, gap in zip(column, column.isna(), strict=True)]
    for row, cell in enumerate(cells):
        if not isinstance(cell, kinds):
            raise InputError(
                f"column {name!r} holds lists or records, but {cell!r} at row position {row}"
            )
    return cells


def _lists(name: Any, column: pd.Series) -> Iterator[Block]:
    """Numbers of one length are vectors. Text, sets, and whole numbers of any length are tags."""
    cells = _cells(name, column, LISTS, ())
    if not len(filled := np.flatnonzero([len(cell) for cell in cells])):
        return
    first = cells[filled[0]]
    entries: Any = (
        [] if isinstance(first, set | frozenset) else np.array(first, dtype=object).ravel()
    )
    if len(entries) and all(isinstance(entry, Real | None) for entry in entries):
        whole = all(isinstance(entry, Integral) for entry in entries)
        if not whole or all(len(cells[row]) == len(first) for row in filled):
            vectors = np.full((len(cells), len(entries)), np.nan)
            for row in filled:
                try:
                    vectors[row] = np.asarray(cells[row], dtype=float).reshape(len(entries))
                except (TypeError, ValueError):
                    raise InputError(
                        f"column {name!r} holds vectors of {len(entries):,} numbers, "
                        f"but not at row position {row}"
                    ) from None
            yield from _numbers(name, vectors)
            return
    yield [[str(tag) for tag in cell] for cell in cells]


def _text(name: Any, column: pd.Series) -> Iterator[Block]:
    text = column.astype("string").fillna("")
    codes, values = text.factorize(sort=True)
    counts = np.bincount(codes)
    common = np.argsort(counts, kind="stable")[-MAX_CATEGORIES:]
    common = common[counts[common] >= MIN_COUNT]
    if len(values) > MAX_CATEGORIES:
        sample = values[:: len(values) // 500 + 1]
        # Measurements beside a few remarks, such as "n/a". Whole numbers may be IDs.
        if sample.str.fullmatch(r"\s*[-+]?\d*\.\d+([eE][-+]?\d+)?\s*").mean() > 0.5:
            yield from _numbers(name, pd.to_numeric(text, errors="coerce"))
            return
        if is_language(values.tolist(), repeated=counts[counts < MIN_COUNT].sum() < len(text) / 2):
            yield text.tolist()
        if len(common) > 1:  # trees can still tell the rarer values apart by their rank
            yield codes
    if len(common) and len(values) > 1:  # an ID never repeats, so it gets no indicator
        if len(common) < len(values):
            common = common[1 - MAX_CATEGORIES :]
        indicators = codes[:, None] == np.sort(common)
        if len(common) < len(values):
            indicators = np.column_stack([indicators, ~indicators.any(axis=1)])
        yield indicators[:, 1] if indicators.shape[1] == 2 else indicators
