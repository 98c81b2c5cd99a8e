"""A file's cells, under their header and with their row numbers."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice, product
from pathlib import Path
from unicodedata import normalize

import numpy as np
import pandas as pd

from lgt.errors import InputError

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
HEAD = 40  # rows in which the separator and the header are looked for


def plain(text: object) -> str:
    """Text without its letter case, spacing and full stop, in one Unicode form, for comparing."""
    return "".join(normalize("NFKC", str(text)).casefold().split()).removesuffix(".")


@dataclass(frozen=True)
class Table:
    """Cells as trimmed text, with "" for an empty one. Only Parquet brings other types.

    The index of `cells` holds the row numbers that a spreadsheet would show.
    """

    path: Path
    cells: pd.DataFrame
    separator: str | None = None

    def error(self, row: object, reason: object) -> InputError:
        """A refusal that names its place."""
        return InputError(f"{self.path}, row {row}: {reason}")

    def find(self, name: str) -> str:
        """The column called `name`, whatever its case and spacing."""
        names = list(self.cells.columns)
        if name in names:
            return name
        if len(alike := [other for other in names if plain(other) == plain(name)]) == 1:
            return alike[0]
        if nearest := get_close_matches(plain(name), spelling := {plain(n): n for n in names}, 1):
            hint = f"did you mean {spelling[nearest[0]]!r}?"
        else:
            hint = f"its columns are {', '.join(map(repr, names[:12]))}{', …' * (len(names) > 12)}"
        raise InputError(f"{self.path} has no column {name!r}; {hint}")

    def text(self, name: str) -> pd.Series:
        """A column as text."""
        return self.cells[self.find(name)].astype("string").fillna("")

    def filled(self, name: str) -> pd.Series:
        """A column as text, which must have no empty cell."""
        text = self.text(name)
        if (empty := text == "").any():
            raise self.error(empty.idxmax(), f"the cell in column {text.name!r} is empty")
        return text


def read_table(path: str | Path, key: str) -> Table:
    """The table that has a column `key`. Titles above its header and empty rows are skipped."""
    path = Path(path)
    if not path.is_file():
        raise InputError(f"{path} is a folder" if path.is_dir() else f"there is no file {path}")
    suffix = path.suffix.lower()
    if suffix in (".parquet", ".pq"):
        table = _parquet(path)
    elif suffix in WORKBOOKS:
        table = _under_header(path, _sheets(path), key)
    else:
        grid, separator = _separated(path)
        table = _under_header(path, iter([grid]), key, separator)
    if (twice := table.cells.columns.duplicated()).any():
        raise InputError(f"{path} has two columns called {table.cells.columns[twice][0]!r}")
    table.find(key)
    if table.cells.empty:
        raise InputError(f"{path} has no rows below its header")
    return table


def _unreadable(path: Path, error: Exception) -> InputError:
    return InputError(f"cannot read {path}: {' '.join(str(error).split())}")


def _parquet(path: Path) -> Table:
    from pyarrow import ArrowException

    try:
        frame = pd.read_parquet(path)
    except (ArrowException, OSError) as error:
        raise _unreadable(path, error) from None
    frame = frame.reset_index(drop=not any(frame.index.names), allow_duplicates=True)
    frame = frame.rename(columns=str).set_axis(range(1, len(frame) + 1))
    return Table(path, frame.apply(lambda c: c if c.dtype.kind in "biufM" else _trimmed(c)))


def _sheets(path: Path) -> Iterator[pd.DataFrame]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_path(str(path)) as book:
            for name in book.sheet_names:
                sheet = book.get_sheet_by_name(name, load_merged_cells=False)
                rows = sheet.to_python(skip_empty_area=False)
                yield pd.DataFrame([list(map(_cell_text, row)) for row in rows], dtype=str)
    except (CalamineError, OSError) as error:
        raise _unreadable(path, error) from None


def _cell_text(value: object) -> str:
    # A workbook keeps every number as a float, but shows 7.0 as 7.
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _separated(path: Path) -> tuple[pd.DataFrame, str]:
    import clevercsv
    from clevercsv.consistency import ConsistencyDetector
    from clevercsv.dialect import SimpleDialect

    # Left to choose the quote too, CleverCSV gives up on text with apostrophes.
    detector = ConsistencyDetector()
    dialects = [SimpleDialect(separator, '"', "") for separator in ",;\t|"]
    try:
        with path.open(encoding="utf-8-sig") as file:
            scores = detector.compute_consistency_scores("".join(islice(file, HEAD)), dialects)
            separator = str(detector.get_best_dialects(scores)[0].delimiter)
            file.seek(0)
            head = islice(csv.reader(file, delimiter=separator, skipinitialspace=True), HEAD)
            width = max(map(len, head), default=0)
            file.seek(0)
            grid = pd.read_csv(
                file,
                sep=separator,
                names=range(max(width, 1)),
                dtype=str,
                na_filter=False,
                skip_blank_lines=False,
                skipinitialspace=True,
            )
    except UnicodeDecodeError:
        raise InputError(
            f"the text encoding of {path} is not UTF-8; save it as 'CSV UTF-8' or as xlsx"
        ) from None
    except (ValueError, csv.Error, clevercsv.Error, OSError) as error:
        raise _unreadable(path, error) from None
    return grid, separator


def _trimmed(column: pd.Series) -> pd.Series:
    if pd.api.types.infer_dtype(column) == "bytes":
        column = column.map(bytes.hex, na_action="ignore")
    return column.astype("string[pyarrow]").fillna("").str.strip()


def _under_header(
    path: Path, grids: Iterator[pd.DataFrame], key: str, separator: str | None = None
) -> Table:
    """The rows below the first header that names `key`, or else below the first header."""
    first = None
    for grid in grids:
        grid = grid.apply(_trimmed).set_axis(range(1, len(grid) + 1))
        filled = (grid != "").to_numpy(dtype=bool)
        grid = grid.loc[filled.any(axis=1), filled.any(axis=0)]
        if grid.empty:
            continue
        # A title fills few cells. A header may leave its first one empty, above an index.
        head = grid.head(HEAD).to_numpy()
        widths = (head != "").sum(axis=1)
        tops = np.flatnonzero((2 * widths > widths.max()) | (head[:, 1:] != "").all(axis=1))
        for top, place in product(tops, range(grid.shape[1])):
            cell = head[top, place]
            # Further down, a word that its column repeats is a value, not a name.
            if plain(cell) == plain(key) and (
                top == tops[0] or (grid.iloc[:, place] == cell).sum() == 1
            ):
                return _named(path, grid.iloc[top:], separator)
        if first is None:
            first = grid.iloc[tops[0] :]
    if first is None:
        raise InputError(f"{path} is empty")
    return _named(path, first, separator)


def _named(path: Path, grid: pd.DataFrame, separator: str | None) -> Table:
    """The grid with its first row as the column names."""
    grid = grid.loc[:, (grid != "").any()]
    header = grid.iloc[0]
    names = [name or f"column {place + 1}" for place, name in header.items()]
    table = Table(path, grid.iloc[1:].set_axis(names, axis=1), separator)
    if separator and not header.iloc[-1]:
        row = (grid.iloc[:, -1] != "").idxmax()
        raise table.error(
            row, f"there are more cells than the header names; is a {separator!r} not in quotes?"
        )
    return table
