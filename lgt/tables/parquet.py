"""The columns of a Parquet file, which keep their own types."""

from decimal import Decimal
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from lgt.tables.table import Number, Table, unreadable


def read_parquet(path: Path) -> Table:
    """A named index is a column, and so is each field of a struct."""
    from pyarrow.parquet import ParquetFile

    try:
        with ParquetFile(path) as file:
            found = file.read()
        while any(map(pa.types.is_struct, found.schema.types)):
            found = found.flatten()
        frame = found.to_pandas(types_mapper=_list_dtype)
    except (pa.ArrowException, OSError, TypeError) as error:
        raise unreadable(path, error) from None
    frame = frame.reset_index(drop=not any(frame.index.names), allow_duplicates=True)
    frame = frame.rename(columns=str).set_axis(range(1, len(frame) + 1))
    for place, dtype in enumerate(frame.dtypes):
        if not _has_a_type(dtype):
            frame.isetitem(place, _as_text(frame.iloc[:, place]))
    return Table(path, frame)


def _list_dtype(kind: pa.DataType) -> pd.ArrowDtype | None:
    """A type for lists of numbers, booleans or words, which sets them apart from text."""
    if isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType):
        entry = pd.ArrowDtype(kind.value_type)
        if entry.kind in "biufU":
            return pd.ArrowDtype(kind)
    return None


def _has_a_type(dtype: Any) -> bool:
    return dtype.kind in "biufMm" or dtype.type is list or isinstance(dtype, pd.CategoricalDtype)


def _as_text(column: pd.Series) -> pd.Series:
    def text(value: object) -> str:
        if isinstance(value, Decimal):
            return Number(f"{value:f}", float(value))
        return value.hex() if isinstance(value, bytes) else str(value).strip()

    cells = ["" if gap else text(value) for value, gap in zip(column, column.isna(), strict=True)]
    return pd.Series(cells, column.index, dtype=object)
