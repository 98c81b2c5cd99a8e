"""The type of each column: booleans, numbers, dates or text, unless Parquet has said."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from lgt.arrays import Bools, Floats, Ints
from lgt.tables.dates import DATE, read_dates
from lgt.tables.numbers import COMMA, GUESS, POINT, Notation, matching, notations, read_numbers
from lgt.tables.table import ERROR, TEXT, Table

# These stand for a missing value among numbers, dates or booleans. Among text they are text.
MISSING = (
    *("", "na", "n/a", "n.a.", "nan", "nat", "<na>", "null", "none", "missing", "\\n"),
    *("?", ".", "-", "--", "–", "—", "#n/a"),
)
YES, NO = ("true", "yes"), ("false", "no")
SHORT = max(map(len, (*MISSING, *YES, *NO)))  # longer words need no comparing with these
BLOCK = 1_000_000  # cells that are typed at once: enough to be quick, and small in memory
# A column with this share of numbers, and more distinct values than a scale such as 1, 2, 3+ has,
# is numbers with a typing mistake.
MOSTLY, LEVELS = 0.8, 12
Notices = dict[str, list[tuple[object, str]]]  # by kind, each with its row


def features(table: Table, without: Iterable[str]) -> pd.DataFrame:
    """The other columns, each with its type, and with rows numbered from 0."""
    left_out = set(map(table.find, without))
    return typed(table, [name for name in table.cells.columns if name not in left_out])


def typed(table: Table, names: list[str]) -> pd.DataFrame:
    """These columns, each as the first type that all of its cells fit."""
    dtypes, n = table.cells.dtypes.to_dict(), len(table.cells)
    spelled = [name for name in names if dtypes[name] == np.dtype(object)]
    numeric = [name for name in names if dtypes[name].kind in "iuf"]
    values = table.cells[numeric].to_numpy(dtype=float, na_value=np.nan)
    columns = dict(zip(numeric, values.T, strict=True))
    columns |= {name: _kept(table.cells[name]) for name in set(names) - {*spelled, *numeric}}
    order, width = notations(table), max(1, BLOCK // n)
    notices: Notices = {}
    for start in range(0, len(spelled), width):
        columns.update(_Block(table, spelled[start : start + width], notices).typed(order))
    for name in names:
        if (infinite := _infinite(columns[name])).any():
            raise table.error(
                table.cells.index[infinite.argmax()],
                f"column {name!r} is infinite; give a number, or leave it empty",
            )
    for (row, reason), *others in notices.values():
        table.warn(row, reason + (f" (and so in {len(others):,} more columns)" if others else ""))
    return pd.DataFrame({name: columns[name] for name in names}, index=range(n))


def as_arrays(lists: Any) -> pd.Series:
    """A column of lists as a NumPy array in each cell, as pandas reads it from Parquet."""
    return pd.Series(pa.array(lists).to_numpy(zero_copy_only=False), dtype=object)


def _kept(column: pd.Series) -> Any:
    """A column of Parquet's that is neither numbers nor text."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        if column.cat.ordered:
            return column.cat.rename_categories(str).array
        return column.astype(TEXT).array
    if column.dtype.type is list:
        return as_arrays(column)
    if column.dtype.kind == "b":
        return column.astype("boolean").array
    if column.dtype.kind == "M":
        return pd.to_datetime(column, utc=True).dt.tz_localize(None).dt.as_unit("us").array
    return column.astype("timedelta64[us]").array


def _infinite(column: Any) -> Bools:
    if column.dtype == np.dtype(object):
        return np.array(
            [v is not None and v.dtype.kind == "f" and np.isinf(v).any() for v in column]
        )
    return np.isinf(column) if column.dtype.kind == "f" else np.zeros(0, dtype=bool)


class _Block:
    """Columns of text that are judged together, and each distinct word once.

    The arrays have a row per column, so that a wide table costs no more than a tall one.
    """

    def __init__(self, table: Table, names: list[str], notices: Notices) -> None:
        self.table, self.names, self.notices = table, names, notices
        cells = table.cells[names].to_numpy().T
        self.stored = table.stored(cells)
        codes, words = pd.array(cells.ravel(), dtype=TEXT).factorize()
        self.codes, self.words = codes.reshape(cells.shape), pd.Series(words)
        self.short = self.words[self.words.str.len() <= SHORT].str.lower()
        self.failed = matching(self.words, ERROR)[self.codes]
        self.missing = self._among(MISSING) | self.failed

    def typed(self, order: list[Notation]) -> Iterator[tuple[str, Any]]:
        for j in np.flatnonzero(self.failed.any(axis=1)).tolist():
            row, word = self._first(j, self.failed[j])
            reason = f"column {self.names[j]!r} holds the error {word}, which is taken as missing"
            self.notices.setdefault("error", []).append((row, reason))
        yes = self._among(YES)
        boolean = (yes | self._among(NO) | self.missing).all(axis=1) & ~self.missing.all(axis=1)
        for j in np.flatnonzero(boolean).tolist():
            yield self.names[j], pd.arrays.BooleanArray(yes[j], self.missing[j])
        left = np.flatnonzero(~boolean)
        for notation in order:
            values = self._numbers(left, notation)
            fits = (~np.isnan(values) | self.missing[left]).all(axis=1)
            yield from zip((self.names[j] for j in left[fits]), values[fits], strict=True)
            if notation == GUESS:
                self._report_guesses(left[fits], values[fits])
            if not len(left := left[~fits]):
                return
        dated = (self.words.str.match(DATE).to_numpy(dtype=bool)[self.codes] | self.missing).all(1)
        readings = ~np.isnan([self._numbers(left, notation) for notation in (POINT, COMMA)])
        for place, j in enumerate(left.tolist()):
            if dated[j] and (dates := self._dates(j)) is not None:
                yield self.names[j], dates
            else:
                self._report_spoilt_numbers(j, readings[:, place])
                codes = np.where(self._blank[self.codes[j]] | self.failed[j], -1, self.codes[j])
                yield self.names[j], self._normal.take(codes, allow_fill=True)

    @cached_property
    def _normal(self) -> Any:
        return self.words.str.normalize("NFC").array  # ë may be typed as one character or two

    @cached_property
    def _blank(self) -> Bools:
        return matching(self.words, "")

    @cached_property
    def _with_unit(self) -> Bools:
        with_unit = matching(self.words, r"[-+]?\d[\d.,]* ?[^\d\s.,]{1,3}")
        return with_unit & ~matching(self.words, r"\d+(st|nd|rd|th)")

    def _among(self, words: Iterable[str]) -> Bools:
        found = np.zeros(len(self.words), dtype=bool)
        found[self.short.index[self.short.isin(words)]] = True
        return found[self.codes]

    def _first(self, j: int, where: Bools) -> tuple[object, str]:
        """The row and the word of the first such cell in a column."""
        return self.table.cells.index[where.argmax()], self.words.array[self.codes[j][where][0]]

    def _numbers(self, columns: Ints, notation: Notation) -> Floats:
        codes, stored = self.codes[columns], self.stored[columns]
        needed = np.zeros(len(self.words), dtype=bool)
        needed[codes[np.isnan(stored)]] = True
        values = np.full(len(self.words), np.nan)
        values[needed] = read_numbers(self.words[needed], notation)
        return np.where(np.isnan(stored), values[codes], stored)

    def _dates(self, j: int) -> Any:
        there, rows = ~self.missing[j], self.table.cells.index
        cells = pd.Series(self.words.array[self.codes[j][there]], rows[there], name=self.names[j])
        dates = read_dates(self.table, cells)
        return None if dates is None else _kept(dates.reindex(rows))

    def _report_guesses(self, columns: Ints, values: Floats) -> None:
        """Speak up about a column that would read as well with commas between thousands."""
        other = self._numbers(columns, POINT)
        differ = (other != values) & ~self.missing[columns]
        for place in np.flatnonzero(differ.any(axis=1) & ~(differ & np.isnan(other)).any(axis=1)):
            row, word = self._first(j := columns[place], differ[place])
            reason = f"{word!r} in column {self.names[j]!r} is read with a decimal comma"
            self.notices.setdefault("comma", []).append((row, reason))

    def _report_spoilt_numbers(self, j: int, readings: Bools) -> None:
        """Speak up about a column that is mostly numbers, before it is taken as text."""
        there, number = ~self.missing[j], readings[0] | readings[1]
        if (number | self._with_unit[self.codes[j]])[there].mean() <= 0.5:
            return
        row, word = self._first(j, there & ~max(readings, key=np.sum))
        reason = f"column {self.names[j]!r} holds numbers, but {word!r} does not read as one"
        if number[there].mean() >= MOSTLY and len(np.unique(self.codes[j][there])) > LEVELS:
            raise self.table.error(row, f"{reason}; correct the cell, empty it, or drop the column")
        self.notices.setdefault("text", []).append((row, f"{reason}, so it is taken as text"))
