"""Columns of text as the numbers, dates and booleans that they spell."""

import warnings
from collections.abc import Iterable
from itertools import product

import numpy as np
import pandas as pd

from lgt.tables.files import Table

# These stand for a missing value among numbers, dates or booleans. Among text they are text.
MISSING = (
    *("", "na", "n/a", "n.a.", "nan", "nat", "<na>", "null", "none", "missing", "\\n"),
    *("?", ".", "-", "--", "–", "—", "#n/a", "#value!", "#div/0!", "#num!"),
)
BOOLEANS = {"true": True, "false": False, "yes": True, "no": False}

_UNIT = "[ \xa0\u202f]?[$€£¥%][ \xa0\u202f]?"

# A notation is a decimal mark, and what may stand between thousands.
Notation = tuple[str, str]
_POINT, _COMMA = (".", ", '’\xa0\u202f"), (",", ". '’\xa0\u202f")

_DAYS = ("%Y %m %d", *map(" ".join, product(("%d %m", "%m %d"), ("%Y", "%y"))))
_MONTHS = tuple(map(" ".join, product(("%d %b", "%d %B", "%b %d", "%B %d"), ("%Y", "%y"))))
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")


def features(table: Table, without: Iterable[str]) -> pd.DataFrame:
    """The other columns, each as floats, dates, booleans or text, with rows numbered from 0."""
    kept = table.cells.drop(columns=[table.find(name) for name in without])
    order = notations(table)
    columns = {name: typed(table, name, order) for name in kept.columns}
    return pd.DataFrame(columns, index=kept.index).reset_index(drop=True)


def notations(table: Table) -> list[Notation]:
    """The notations to try, in order. The rest of the table settles what 1.234 and 1,234 mean."""
    head = pd.Series(table.cells.head(200).to_numpy().ravel(), dtype="string[pyarrow]")
    commas = head.str.fullmatch(r"-?[\d.]*\d,(\d\d?|\d{4,})|-?0,\d+").any()
    points = head.str.fullmatch(r"-?[\d,]*\d\.(\d\d?|\d{4,})|-?0\.\d+").any()
    if table.separator == "," or (points and not commas):
        return [_POINT, _COMMA]
    return [_COMMA, _POINT] if commas and not points else [(",", ""), _POINT, _COMMA]


def typed(table: Table, name: str, order: list[Notation]) -> pd.Series:
    """One column, as the first type that all of its cells fit."""
    column = table.cells[name]
    if column.dtype.kind not in "biufM":
        cells = column[~column.str.lower().isin(MISSING)]
        parsed = _booleans(cells) if len(cells) else cells.astype(float)
        if parsed is None:
            parsed = _numbers(cells, order)
        if parsed is None:
            parsed = _dates(table, cells)
        if parsed is None:
            _refuse_spoilt_numbers(table, cells)
            return column.mask(column == "")
        column = parsed.reindex(column.index)
    if column.dtype.kind == "b":
        return column.astype("boolean")
    if column.dtype.kind == "M":
        return pd.to_datetime(column, utc=True).dt.tz_localize(None).dt.as_unit("us")
    column = column.astype(float)
    if (infinite := np.isinf(column)).any():
        raise table.error(
            infinite.idxmax(), f"column {name!r} is infinite; give a number, or leave it empty"
        )
    return column


def _booleans(cells: pd.Series) -> pd.Series | None:
    """The cells as booleans, if all of them are."""
    words = cells.str.lower()
    return words.map(BOOLEANS).astype("boolean") if words.isin(BOOLEANS).all() else None


def _numbers(cells: pd.Series, order: list[Notation]) -> pd.Series | None:
    """The cells as floats, if all of them are numbers in one notation."""
    if order[0] != _COMMA and cells.str.fullmatch(_number(".")).all():  # the quick, usual case
        return cells.astype("float64[pyarrow]").astype(float)
    bare = _bare(cells)
    for mark, gaps in order:
        if bare.str.fullmatch(_number(mark, gaps)).all():
            digits = bare.str.replace(f"[ {gaps}]", "", regex=True).str.replace(mark, ".")
            values = digits.astype("float64[pyarrow]").astype(float)
            return values.mask(cells.str.endswith("%"), values / 100)
    return None


def _bare(cells: pd.Series) -> pd.Series:
    """Numbers without a currency or percent sign, and with -5 for −5, (5) and 5-."""
    cells = cells.str.replace(_UNIT, "", regex=True).str.replace("−", "-")
    return cells.str.replace(r"^\((.*)\)$|^(.*)-$", r"-\1\2", regex=True)


def _number(mark: str, gaps: str = "") -> str:
    """The pattern of a number with this decimal mark, and one of `gaps` between thousands."""
    whole = rf"([0-9]+|[1-9][0-9]{{0,2}}([{gaps}][0-9]{{3}})+)" if gaps else r"[0-9]+"
    return rf"[-+]?(({whole}([{mark}][0-9]*)?|[{mark}][0-9]+)([eE][-+]?[0-9]+)?|(?i:inf|infinity))"


def _refuse_spoilt_numbers(table: Table, cells: pd.Series) -> None:
    """Speak up about a column that is mostly numbers, before it is taken as text."""
    bare = _bare(cells)
    fits = [bare.str.fullmatch(_number(*notation)) for notation in (_POINT, _COMMA)]
    with_unit = cells.str.fullmatch(r"[-+]?\d[\d.,]* ?[^\d\s.,]{1,3}") & ~(fits[0] | fits[1])
    with_unit &= ~cells.str.fullmatch(r"\d+(st|nd|rd|th)")
    share = (fits[0] | fits[1]).mean()
    if share + with_unit.mean() <= 0.5:
        return
    row = max(fits, key=pd.Series.sum).idxmin()
    reason = f"column {cells.name!r} holds numbers, but {cells[row]!r} does not read as one"
    # Mixed codes, and a few levels such as 1, 2 and 3+, do well as text.
    if share >= 0.8 and cells.nunique() > 12:
        raise table.error(row, f"{reason}; correct the cell, empty it, or drop the column")
    warnings.warn(str(table.error(row, f"{reason}, so the column is taken as text")), stacklevel=2)


def _dates(table: Table, cells: pd.Series) -> pd.Series | None:
    """The cells as dates, if all of them fit one spelling."""
    if cells.str.match(r"\d{4}-\d\d-\d\d").all():
        dates = pd.to_datetime(cells, format="ISO8601", utc=True, errors="coerce")
        return dates if dates.notna().all() else None
    if not cells.str.match(r"\w{1,9}[-./ ]+\w{1,9}[-./, ]+\d").all():
        return None
    spaced = cells.str.replace(r"[-./, ]+", " ", regex=True)
    readings = []
    for layout in map("".join, product(_DAYS + _MONTHS, _TIMES)):
        if pd.to_datetime(spaced.head(20), format=layout, errors="coerce").notna().all():
            dates = pd.to_datetime(spaced, format=layout, errors="coerce")
            readings += [dates] if dates.notna().all() else []
    if readings and (differ := readings[0] != readings[-1]).any():
        row = differ.idxmax()
        raise table.error(
            row,
            f"the date {cells[row]!r} in column {cells.name!r} could have its day or its month "
            "first; write dates as 2024-12-31, or drop the column",
        )
    return readings[0] if readings else None
