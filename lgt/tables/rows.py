"""Rows that are no items: totals, notes below the table, and the header again."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lgt.arrays import Bools, Floats
from lgt.tables.columns import MISSING
from lgt.tables.numbers import matching, notations, read_numbers
from lgt.tables.table import ERROR, TEXT, Table

TOTAL = (
    r"(?i)((.+ )?totals?|totale|totaal|sum|summe|suma|somme|gesamt|итого|合计|合計"
    r"|mean|average|avg|mittelwert|moyenne)( ?\(.*\))? ?[:=]?"
)
SUBTOTAL = r"(?i)sub[- ]?total\b.*"
COLUMNS = 50  # from the left, which are enough to tell a row of sums
TERMS = 5  # that an unnamed sum must have, to be no coincidence
MEND = "delete it, or if it is an item, move it further up"


def only_items(table: Table, key: str) -> Table:
    """The table without such rows. Each is reported, and one that may be an item is refused."""
    if table.cells.shape[1] == 1 or (table.cells.dtypes != np.dtype(object)).any():
        return table  # nothing else tells rows apart, or a program wrote typed columns
    _refuse_notes(table)
    for find, what in (_headers, "the header again"), (_totals, "a total"):
        if 0 < len(rows := table.cells.index[find(table, table.find(key))]) < len(table.cells):
            others = f" (and so are {len(rows) - 1:,} more)" if len(rows) > 1 else ""
            table.warn(rows[0], f"this row is {what}, so it is left out{others}")
            table = replace(table, cells=table.cells.drop(index=rows))
    _refuse_unnamed_total(table)
    return table


def _headers(table: Table, key: str) -> Bools:
    """As where two files were joined."""
    cells = table.cells
    again = cells[key].to_numpy() == key
    again[again] = (cells[again].to_numpy() == cells.columns.to_numpy()).all(axis=1)
    return again


def _refuse_notes(table: Table) -> None:
    """Refuse last rows with only a first cell, if that is prose and unlike the rows above."""
    cells, rows = table.cells.to_numpy(), table.cells.index
    if any(cells[-1, 1:]):
        return
    lone = (cells[:, 1:] == "").all(axis=1)
    first = int(lone.argmax())
    if not first or not lone[first:].all():
        return
    prose = matching(pd.Series(cells[:, 0], dtype=TEXT), r"(?s).*\s.*|[-`=*_]+")
    apart = rows[first] > rows[first - 1] + 1
    if prose[first] and (apart or not prose[:first].any()):
        raise table.error(rows[first], f"{cells[first, 0]!r} looks like a note; {MEND}")


def _totals(table: Table, key: str) -> Bools:
    """Rows that are called a total, and hold the sum or the mean of some column."""
    rows = table.cells.index
    named, partial = np.zeros((2, len(rows)), dtype=bool)
    for text in map(table.text, {table.cells.columns[0], key}):
        partial |= matching(text, SUBTOTAL)
        if (called := matching(text, TOTAL)).any():
            named |= called & ~text.duplicated(keep=False).to_numpy()  # else it is a category
    if (named := named | partial).all() or not named.any():
        return named
    values = _numbers(table, table.cells)
    items = values[~named]
    last = np.logical_and.accumulate(named[::-1])[::-1]
    means = np.ma.masked_invalid(items).mean(axis=0).filled(np.nan)
    means[(items == means).any(axis=0)] = np.nan  # an item may well have that value
    proved = _equal(values, _sums(items)).any(axis=1) | last & _equal(values, means).any(axis=1)
    # An item may be called Total. One that has more text than its name is no total.
    for place in np.flatnonzero((last | partial) & ~proved):
        cells = table.cells.iloc[place, :COLUMNS][np.isnan(values[place])]
        if sum(not (c.lower() in MISSING or re.fullmatch(ERROR, c)) for c in cells) <= 1:
            mend = "delete it" if partial[place] else MEND
            raise table.error(rows[place], f"this row is called a total; {mend}")
    return named & proved


def _refuse_unnamed_total(table: Table) -> None:
    """Refuse a last row in which every number is the sum of its column, whatever it is called."""
    last, terms = _numbers(table, table.cells.tail(1))[0], 0
    # A column at a time, since the first nearly always shows that this is an item.
    for place in np.flatnonzero(~np.isnan(last)):
        above = _numbers(table, table.cells.iloc[:-1, [place]])
        if not _equal(last[place], np.nansum(above)):
            return
        if not np.isnan(_sums(above)[0]):
            terms = max(terms, int((np.abs(above) > 0).sum()))
    if terms >= TERMS:
        raise table.error(table.cells.index[-1], f"this row holds the sums of those above; {MEND}")


def _sums(values: Floats) -> Floats:
    """Each column's sum, or NaN where an item's own value could be as large."""
    sums = np.nansum(values, axis=0)
    return np.where(np.abs(sums) > np.nanmax(np.abs(values), axis=0, initial=0), sums, np.nan)


def _equal(values: Floats, others: ArrayLike) -> Bools:
    return np.isclose(values, others, atol=0)


def _numbers(table: Table, part: pd.DataFrame) -> Floats:
    """The finite number in each cell of the first columns of a part of the table, or NaN."""
    cells = part.iloc[:, :COLUMNS].to_numpy()
    values = table.stored(cells)
    for notation in notations(table):
        rest = np.isnan(values)
        values[rest] = read_numbers(pd.Series(cells[rest], dtype=TEXT), notation)
    return np.where(np.isinf(values), np.nan, values)
