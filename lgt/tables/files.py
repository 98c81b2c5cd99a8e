"""The table in a file of any format: which sheet it is on, and where its header is."""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from lgt.errors import InputError
from lgt.tables.parquet import read_parquet
from lgt.tables.separated import read_separated
from lgt.tables.table import HEAD, Table, plain
from lgt.tables.workbooks import WORKBOOKS, read_sheets


def read_table(path: str | Path, key: str, sheet: str | None = None) -> Table:
    """The table that has a column `key`. Titles above its header and empty rows are skipped."""
    path = Path(path)
    if not path.is_file():
        raise InputError(f"{path} is a folder" if path.is_dir() else f"there is no file {path}")
    suffix = path.suffix.lower()
    if suffix in WORKBOOKS:
        table = _under_header(path, _sheet_with(path, key, sheet), key)
    elif sheet is not None:
        raise InputError(f"{path} is not a workbook, so it has no sheet {sheet!r}")
    elif suffix in (".parquet", ".pq"):
        table = read_parquet(path)
    else:
        grid, separator = read_separated(path, key)
        table = _under_header(path, grid, key, separator)
    if (twice := table.cells.columns.duplicated()).any():
        raise InputError(f"{path} has two columns called {table.cells.columns[twice][0]!r}")
    table.find(key)
    if table.cells.empty:
        raise InputError(f"{path} has no rows below its header")
    return table


def _sheet_with(path: Path, key: str, sheet: str | None) -> pd.DataFrame:
    """The one sheet that has a column `key`, or else the largest, whose columns give a hint."""
    grids = read_sheets(path, sheet)
    found = [name for name, grid in grids.items() if _header(grid, key)[1]]
    if len(found) > 1:
        raise InputError(
            f"{path} has a column {key!r} on the sheets {', '.join(map(repr, found))}; choose one "
            "with --sheet, or with 'sheet' in Python or a config file"
        )
    return grids[found[0]] if found else max(grids.values(), key=np.size)


def _header(grid: pd.DataFrame, key: str) -> tuple[int, bool]:
    """The position of the first header that names `key`, and whether one does."""
    cells, wanted = grid.to_numpy(), plain(key)
    rows = np.flatnonzero((filled := cells != "").any(axis=1))[:HEAD]
    if not len(rows):
        return 0, False
    # A title fills few cells. A header may leave its first one empty, above an index.
    head = filled[rows][:, filled.any(axis=0)]
    widths = head.sum(axis=1)
    tops = rows[(2 * widths > widths.max()) | head[:, 1:].all(axis=1)]
    for top, place in product(tops, range(grid.shape[1])):
        cell = cells[top, place]
        # Further down, a word that its column repeats is a value, not a name.
        if plain(cell) == wanted and (top == tops[0] or (cells[:, place] == cell).sum() == 1):
            return top, True
    return tops[0], False


def _under_header(path: Path, grid: pd.DataFrame, key: str, separator: str | None = None) -> Table:
    """The rows below the header, without empty rows and columns."""
    grid = grid.iloc[_header(grid, key)[0] :]
    filled = grid.to_numpy() != ""
    grid = grid.loc[filled.any(axis=1), filled.any(axis=0)]
    if grid.empty:
        raise InputError(f"{path} is empty")
    header = grid.iloc[0]
    names = [str(name) or f"column {place + 1}" for place, name in header.items()]
    table = Table(path, grid.iloc[1:].set_axis(names, axis=1), separator)
    if separator and not header.iloc[-1]:
        row = (grid.iloc[:, -1] != "").idxmax()
        raise table.error(
            row, f"there are more cells than the header names; is a {separator!r} not in quotes?"
        )
    return table
