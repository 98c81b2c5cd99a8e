"""Files that are written whole or not at all."""

import io
import os
import re
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once all of it is on the disk.

    Each writer has a draft of its own, so of two at once the later wins whole.
    """
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.part")
    try:
        file = draft.open("xb")
        try:
            with file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        if error.errno and error.filename in (None, str(draft)):  # a full disk names no file
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise


def draft_of(path: Path) -> str | None:
    """If `replacing` made this file, the name that it was to get."""
    parts = re.fullmatch(r"\.(.+?)(\.[0-9a-f]{8})?\.part", path.name)
    return parts[1] if parts else None


def workbook(title: str, header: dict[str, int], rows: Iterable[Sequence[Any]]) -> bytes:
    """An xlsx file of one sheet, under a header that gives each column's width. Text stays text."""
    from xlsxwriter import Workbook

    with Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet(title)
        sheet.freeze_panes(1, 1)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        text = book.add_format({"num_format": "@"})  # so that 007 stays 007 even if it is edited
        bold = book.add_format({"bold": True})
        for place, (name, width) in enumerate(header.items()):
            sheet.set_column(place, place, min(width + 2, 60))
            sheet.write_string(0, place, name, bold)
        for row, values in enumerate(rows, 1):
            for place, value in enumerate(values):
                if value and isinstance(value, str):
                    sheet.write_string(row, place, value, text)  # never a formula or a link
                else:
                    sheet.write(row, place, value)
    return file.getvalue()
