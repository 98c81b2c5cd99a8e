"""A file's cells, under their header and with their row numbers."""

import warnings
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lgt.arrays import Floats
from lgt.errors import InputError

HEAD = 40  # rows in which the separator and the header are looked for
TEXT = pd.StringDtype("pyarrow")
UNCOMPUTED = "#FORMULA (saved without its value)"  # as programs other than spreadsheets save it
# What a spreadsheet shows for a formula that failed.
ERROR = r"#N/A|#[A-Z/0]{3,}[!?]|Err:\d{3}|#FORMULA \(.*"
DIGITS = 15  # that a spreadsheet keeps of a number
ROUNDED = r"\d[.,]\d+E\+(1[1-9]|[2-9]\d)"  # how it saves one of over 11 digits in a CSV


def plain(text: object) -> str:
    """Text without its letter case, spacing and full stop, in one Unicode form, for comparing."""
    return "".join(normalize("NFKC", str(text)).casefold().split()).removesuffix(".")


def unreadable(path: Path, reason: object) -> InputError:
    """The refusal of a whole file."""
    return InputError(f"cannot read {path}: {' '.join(str(reason).split())}")


class Number(str):
    """The text of a cell that its file stores as a number, so that it is never parsed."""

    __slots__ = ("value",)
    value: float

    def __new__(cls, text: str, value: float) -> "Number":
        cell = super().__new__(cls, text)
        cell.value = value
        return cell

    def __getnewargs__(self) -> tuple[Any, ...]:
        return str(self), self.value


@dataclass(frozen=True)
class Table:
    """Cells as trimmed `str`, with "" for an empty one. Only Parquet brings other types.

    The index of `cells` holds the row numbers that a spreadsheet would show.
    """

    path: Path
    cells: pd.DataFrame
    separator: str | None = None

    def error(self, row: object, reason: object) -> InputError:
        """A refusal that names its place."""
        return InputError(f"{self.path}, row {row}: {reason}")

    def warn(self, row: object, reason: object) -> None:
        """A notice that names its place."""
        warnings.warn(str(self.error(row, reason)), stacklevel=2)

    def find(self, name: str) -> str:
        """The column called `name`, whatever its case and spacing."""
        if name in self.cells.columns:
            return name
        names = list(self.cells.columns)
        if len(alike := [other for other in names if plain(other) == plain(name)]) == 1:
            return alike[0]
        if nearest := get_close_matches(plain(name), spelling := {plain(n): n for n in names}, 1):
            hint = f"did you mean {spelling[nearest[0]]!r}?"
        else:
            hint = f"its columns are {', '.join(map(repr, names[:12]))}{', …' * (len(names) > 12)}"
        raise InputError(f"{self.path} has no column {name!r}; {hint}")

    def stored(self, cells: NDArray[Any]) -> Floats:
        """The value of each of these cells that is stored as a number, and NaN for the rest."""
        if cells.dtype.kind == "f":
            return cells
        if self.separator:
            return np.full(cells.shape, np.nan)
        values = (cell.value if type(cell) is Number else np.nan for cell in cells.flat)
        return np.fromiter(values, float, cells.size).reshape(cells.shape)

    def text(self, name: str) -> pd.Series:
        """A column as text."""
        column = self.cells[self.find(name)]
        if isinstance(column.dtype, pd.ArrowDtype) and column.dtype.type is list:
            raise InputError(f"{self.path}: column {column.name!r} holds lists, not single values")
        return column.astype(TEXT).fillna("")

    def names(self, name: str) -> pd.Series:
        """A column of IDs or labels, as text. None may be empty, an error or rounded."""
        text = self.text(name)
        place = f"column {text.name!r}"
        if (empty := text == "").any():
            raise self.error(empty.idxmax(), f"the cell in {place} is empty")
        if (failed := text.str.fullmatch(ERROR)).any():
            row = failed.idxmax()
            raise self.error(row, f"the cell in {place} holds the error {text[row]}; correct it")
        stored = self.stored(self.cells[text.name].to_numpy())
        if (rounded := text.str.fullmatch(ROUNDED) | (np.abs(stored) >= 10.0**DIGITS)).any():
            row = rounded.idxmax()
            raise self.error(
                row,
                f"{text[row]} in {place} was saved as a number, which has lost its last digits; "
                "fill the column again from its source, as text",
            )
        return text
