"""Text as the numbers that it spells."""

import numpy as np
import pandas as pd

from lgt.arrays import Bools, Floats
from lgt.tables.table import TEXT, Table

# A notation is a decimal mark, and what may stand between thousands.
Notation = tuple[str, str]
POINT, COMMA = (".", ", '’\xa0\u202f"), (",", ". '’\xa0\u202f")
GUESS = (",", "")  # tried first if nothing shows what 1,234 means
SAMPLE = 100_000  # cells, from the top, that show a table's notation
_UNIT = "[ \xa0\u202f]?[$€£¥%][ \xa0\u202f]?"


def matching(words: pd.Series, pattern: str) -> Bools:
    """Which of the words fit the pattern, from end to end."""
    return words.str.fullmatch(pattern).to_numpy(dtype=bool)


def notations(table: Table) -> list[Notation]:
    """The notations to try, in order. The table's other text settles what 1.234 and 1,234 mean."""
    if table.separator == ",":
        return [POINT, COMMA]
    text = table.cells.loc[:, table.cells.dtypes == np.dtype(object)]
    cells = text.head(1 + SAMPLE // max(1, text.shape[1])).to_numpy(dtype=object).ravel()
    head = pd.Series(cells[np.isnan(table.stored(cells))], dtype=TEXT)
    commas = matching(head, r"-?[\d.]*\d,(\d\d?|\d{4,})|-?0,\d+").any()
    points = matching(head, r"-?[\d,]*\d\.(\d\d?|\d{4,})|-?0\.\d+").any()
    if commas == points:
        return [GUESS, POINT, COMMA]
    return [COMMA, POINT] if commas else [POINT, COMMA]


def read_numbers(words: pd.Series, notation: Notation) -> Floats:
    """The value of each word in this notation, or NaN."""
    mark, gaps = notation
    values = np.full(len(words), np.nan)
    usual = matching(words, _number(mark))
    values[usual] = _floats(words[usual], mark)
    rest = np.flatnonzero(~usual)
    bare = _bare(words.iloc[rest])
    fits = matching(bare, _number(mark, gaps))
    values[rest[fits]] = _floats(bare[fits].str.replace(f"[ {gaps}]", "", regex=True), mark)
    values[rest[words.iloc[rest].str.endswith("%").to_numpy(dtype=bool)]] /= 100
    return values


def _floats(digits: pd.Series, mark: str) -> Floats:
    digits = digits if mark == "." else digits.str.replace(mark, ".")
    return digits.astype("float64[pyarrow]").to_numpy(dtype=float)


def _bare(words: pd.Series) -> pd.Series:
    """Numbers without a currency or percent sign, and with -5 for −5, (5) and 5-."""
    words = words.str.replace(_UNIT, "", regex=True).str.replace("−", "-")
    return words.str.replace(r"^\((.*)\)$|^(.*)-$", r"-\1\2", regex=True)


def _number(mark: str, gaps: str = "") -> str:
    """The pattern of a number with this decimal mark, and one of `gaps` between thousands."""
    whole = rf"([0-9]+|[1-9][0-9]{{0,2}}([{gaps}][0-9]{{3}})+)" if gaps else r"[0-9]+"
    return rf"[-+]?(({whole}([{mark}][0-9]*)?|[{mark}][0-9]+)([eE][-+]?[0-9]+)?|(?i:inf|infinity))"
