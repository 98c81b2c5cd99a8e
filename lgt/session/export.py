"""Every item's label, marked as proved or predicted."""

import re
import warnings
from collections.abc import Iterable
from hashlib import sha256
from itertools import count
from os.path import lexists
from pathlib import Path

import pandas as pd

from lgt.errors import InputError
from lgt.session.folder import Folder
from lgt.session.writing import replacing, workbook

COLUMNS = ["label", "status", "chance"]
FORMATS = (".xlsx", ".csv", ".parquet")
# A spreadsheet runs a cell that starts so, and may also start a cell after a ; or a tab.
FORMULA = re.compile(r"(^|[;\t\r\n])\s*[-+=@]")
HARMLESS = re.compile(r"[-+][0-9.]*")  # the classes + and -, or -1 and 1


def export_labels(folder: Folder, out: Path | None) -> Path:
    """Write the labels, and return where. Only this session's own, unchanged export is replaced."""
    suffix = out.suffix.lower() if out else FORMATS[0]
    if suffix not in FORMATS:
        raise InputError(f"{out} must end in .xlsx, .csv or .parquet")
    if out and not out.parent.is_dir():
        raise InputError(f"there is no folder {out.parent}")
    content = _content(folder, suffix)  # before the look at the file, as a fit can take minutes
    path = out or folder.path / "labels.xlsx"
    copies, ours = count(2), folder.exports()
    while lexists(path) and not (path.is_file() and _digest(path.read_bytes()) in ours):
        reason = f"{path} was changed, or is not known as this session's export"
        if out:
            raise InputError(f"{reason}; move it, or name a new file with --out")
        warnings.warn(f"{reason}, so it stays as it is", stacklevel=2)
        path = path.with_stem(f"labels-{next(copies)}")
    unnoted = None
    with replacing(path) as file:
        file.write(content)
        try:  # noted first, so that a kill leaves no export that is not known as one
            folder.note_export(_digest(content))
        except OSError as error:
            unnoted = error.strerror
    if unnoted:
        warnings.warn(
            f"{folder.path} cannot note this export ({unnoted}), so no later one will replace it",
            stacklevel=2,
        )
    return path


def _content(folder: Folder, suffix: str) -> bytes:
    items, session = folder.items, folder.session
    header = ["id" if items.id_column.lower() in COLUMNS else items.id_column, *COLUMNS]
    if suffix == ".csv":
        refuse_formulas([header[0], *items.ids, *session.classes.tolist()])
    chances = session.chances()
    labels = session.classes[chances.argmax(axis=1)].tolist()
    status = ["proved" if proved else "predicted" for proved in session.proved]
    rows = list(zip(items.ids, labels, status, chances.max(axis=1).round(4).tolist(), strict=True))
    if suffix == ".xlsx":
        widths = [max(map(len, [header[0], *items.ids])), max(5, *map(len, session.classes)), 9, 7]
        return workbook("labels", dict(zip(header, widths, strict=True)), rows)
    table = pd.DataFrame(rows, columns=header)
    return table.to_csv(index=False).encode() if suffix == ".csv" else table.to_parquet(index=False)


def refuse_formulas(texts: Iterable[str], instead: str = ".xlsx or .parquet") -> None:
    for text in texts:
        if FORMULA.search(text) and not HARMLESS.fullmatch(text):
            raise InputError(
                f"in a CSV file, a spreadsheet would run {text!r} as a formula; "
                f"export to {instead}, to keep it text"
            )


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()
