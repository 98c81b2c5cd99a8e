"""Text as the dates that it spells."""

from itertools import product

import pandas as pd

from lgt.tables.table import Table

DATE = r"\w{1,9}[-./ ]+\w{1,9}[-./, ]+\d"  # how each spelling begins
_DAYS = ("%Y %m %d", *map(" ".join, product(("%d %m", "%m %d"), ("%Y", "%y"))))
_MONTHS = tuple(map(" ".join, product(("%d %b", "%d %B", "%b %d", "%B %d"), ("%Y", "%y"))))
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")


def read_dates(table: Table, cells: pd.Series) -> pd.Series | None:
    """The cells as dates, if all of them fit one spelling."""
    if cells.str.match(r"\d{4}-\d\d-\d\d").all():
        dates = pd.to_datetime(cells, format="ISO8601", utc=True, errors="coerce")
        return dates if dates.notna().all() else None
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
