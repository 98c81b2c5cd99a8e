"""Every item's label, marked as proved or predicted."""

import warnings
from pathlib import Path

import pandas as pd
from python_calamine import CalamineWorkbook

from lgt.errors import InputError
from lgt.session.folder import Folder
from lgt.session.writing import replacing, write_workbook
from lgt.tables.files import read_table

COLUMNS = ["label", "status", "chance"]


def export_labels(folder: Folder, path: Path) -> None:
    """Write an xlsx or CSV file. Only an earlier export is replaced."""
    if path.suffix.lower() not in (".xlsx", ".csv"):
        raise InputError(f"{path} must end in .xlsx or .csv")
    if not path.parent.is_dir():
        raise InputError(f"there is no folder {path.parent}")
    items, session = folder.items, folder.session
    header = ["id" if items.id_column.lower() in COLUMNS else items.id_column, *COLUMNS]
    if path.exists() and not _is_export(path, header, items.ids):
        raise InputError(
            f"{path} holds more than this session's labels; name a new file with --out"
        )
    chances = session.chances()
    labels = session.classes[chances.argmax(axis=1)].tolist()
    status = ["proved" if proved else "predicted" for proved in session.proved]
    rows = list(zip(items.ids, labels, status, chances.max(axis=1).round(4).tolist(), strict=True))
    if path.suffix.lower() == ".xlsx":
        widths = [max(map(len, [header[0], *items.ids])), max(5, *map(len, session.classes)), 9, 7]
        write_workbook(path, "labels", dict(zip(header, widths, strict=True)), rows)
        return
    with replacing(path) as file:
        pd.DataFrame(rows, columns=header).to_csv(file, index=False)
    texts = [header[0], *items.ids, *session.classes.tolist()]
    if formula := next((text for text in texts if text.startswith(tuple("=+-@"))), None):
        warnings.warn(
            f"{path} holds {formula!r} as typed, which a spreadsheet would take for a formula; "
            "for a spreadsheet, export to xlsx",
            stacklevel=2,
        )


def _is_export(path: Path, header: list[str], ids: list[str]) -> bool:
    try:
        table = read_table(path, header[0])
    except InputError:
        return False
    if path.suffix.lower() == ".xlsx":
        with CalamineWorkbook.from_path(str(path)) as book:
            if len(book.sheet_names) > 1:
                return False
    return list(table.cells) == header and set(table.text(header[0])) == set(ids)
