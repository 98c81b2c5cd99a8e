"""The cells of a workbook's sheets."""

import re
import warnings
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lgt.errors import InputError
from lgt.tables.table import UNCOMPUTED, Number, plain, unreadable

# openpyxl streams these, and sees number formats. Calamine, which reads the others, does neither.
XLSX = (".xlsx", ".xlsm")
WORKBOOKS = (*XLSX, ".xlsb", ".xls", ".ods")
LITERAL = r'"[^"]*"|\\.|[- ]'  # in a number format, text that is shown as it is
Cell = tuple[int, int, str]  # its row from 1, its column from 0, and its text


def read_sheets(path: Path, sheet: str | None) -> dict[str, pd.DataFrame]:
    """The filled rows and columns of the sheet named, or else of each visible sheet."""
    complaint = None
    for read in (_by_openpyxl, _by_calamine) if path.suffix.lower() in XLSX else (_by_calamine,):
        try:
            grids = read(path, sheet)
        except InputError:
            raise
        except Exception as error:  # an odd file can fail anywhere in a zip or XML parser
            complaint = complaint or error
            continue
        if complaint:  # openpyxl rejects Strict workbooks, and the styles that some programs write
            warnings.warn(
                f"the formats in {path} cannot be read, so any zeros that pad its IDs are lost",
                stacklevel=2,
            )
        return grids
    raise unreadable(path, complaint)


def _chosen(path: Path, visible: dict[str, bool], sheet: str | None) -> list[str]:
    if not any(visible.values()):
        raise ValueError("it shows no sheet of cells")
    if sheet is None:
        return [name for name in visible if visible[name]]
    names = [sheet] if sheet in visible else [n for n in visible if plain(n) == plain(sheet)]
    if len(names) != 1:
        listed = ", ".join(map(repr, visible))
        raise InputError(f"{path} has no sheet {sheet!r}; its sheets are {listed}")
    return names


def _by_openpyxl(path: Path, sheet: str | None) -> dict[str, pd.DataFrame]:
    from openpyxl import load_workbook
    from openpyxl.cell.read_only import EMPTY_CELL

    def opened(computed: bool) -> Any:
        book = load_workbook(file, read_only=True, data_only=computed, keep_links=False)
        for source in book.worksheets:
            source.reset_dimensions()  # the stated size may be wrong, or vast for one stray cell
        return book

    def cells(name: str) -> Iterator[Cell]:
        formulas = set()
        for cell in chain.from_iterable(book[name].iter_rows()):
            if cell.data_type == "f":
                formulas.add((cell.row, cell.column))
            elif cell.value is not None:
                yield cell.row, cell.column - 1, _text(cell.value, cell.number_format)
        # One pass gives the formulas or their values, and only the first tells them from blanks.
        for cell in chain.from_iterable(opened(True)[name].iter_rows() if formulas else ()):
            if cell is not EMPTY_CELL and (cell.row, cell.column) in formulas:
                if cell.value is not None:
                    yield cell.row, cell.column - 1, _text(cell.value, cell.number_format)
                elif cell.data_type == "n":  # else its value is an empty text
                    yield cell.row, cell.column - 1, UNCOMPUTED

    with warnings.catch_warnings(), path.open("rb") as file:
        warnings.filterwarnings("ignore", module="openpyxl")  # of what it would lose in saving
        book = opened(False)
        visible = {source.title: source.sheet_state == "visible" for source in book.worksheets}
        return {name: _grid(cells(name)) for name in _chosen(path, visible, sheet)}


def _by_calamine(path: Path, sheet: str | None) -> dict[str, pd.DataFrame]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    def cells(name: str) -> Iterator[Cell]:
        source = book.get_sheet_by_name(name, load_merged_cells=False)
        rows: list[Any] = source.to_python(skip_empty_area=False, preserve_errors=True)
        for row, values in enumerate(rows, 1):
            for place, value in enumerate(values):
                yield row, place, _text(getattr(value, "value", value))  # an error has its text

    with CalamineWorkbook.from_path(str(path)) as book:
        visible = {s.name: s.visible == SheetVisibleEnum.Visible for s in book.sheets_metadata}
        return {name: _grid(cells(name)) for name in _chosen(path, visible, sheet)}


def _grid(cells: Iterable[Cell]) -> pd.DataFrame:
    """Only the rows and columns that hold something, however far apart they are."""
    found = np.fromiter((cell for cell in cells if cell[2]), "i4, i4, O")
    rows, down = np.unique(found["f0"], return_inverse=True)
    columns, across = np.unique(found["f1"], return_inverse=True)
    grid = np.full((len(rows), len(columns)), "", dtype=object)
    grid[down, across] = found["f2"]
    return pd.DataFrame(grid, rows, columns, dtype=object, copy=False)


def _text(value: Any, number_format: str = "") -> str:
    if type(value) in (int, float):
        # A workbook keeps every number as a float, but shows 7.0 as 7.
        return Number(_padded(repr(value).removesuffix(".0"), number_format), value)
    if isinstance(value, timedelta):
        return Number(str(value), value.total_seconds())
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value).replace("_x000D_", "").strip()  # a Windows line end, which stays escaped


def _padded(digits: str, number_format: str) -> str:
    """A whole number as a format such as 00000 or "S-"000 shows it."""
    if number_format.count("0") < 2 or not digits.isdecimal():
        return digits
    parts = re.findall(f"{LITERAL}|0", number_format)
    if "".join(parts) != number_format or "0" not in parts:
        return digits
    digits = digits.zfill(parts.count("0"))
    extra = len(digits) - parts.count("0") + 1
    fill = iter([digits[:extra], *digits[extra:]])
    return "".join(next(fill) if part == "0" else part.lstrip("\\").strip('"') for part in parts)
