"""The cells of a CSV or TSV file."""

import csv
import io
import math
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import mode

import numpy as np
import pandas as pd

from lgt.errors import InputError
from lgt.tables.table import HEAD, plain, unreadable

ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # the last takes nearly any bytes
SEPARATORS = ",;\t|"
SAMPLE = 20_000  # characters for CleverCSV, which takes seconds for a million
Rows = list[list[str]]


def read_separated(path: Path, key: str) -> tuple[pd.DataFrame, str]:
    """The cells, with rows numbered from 1, and the separator between them."""
    csv.field_size_limit(2**31 - 1)  # a cell may hold a whole document
    # A blank line at the end lets a quote that is left open in the last row show itself.
    lines = [*io.StringIO(_decoded(path), newline=None), "\n"]
    if "\0" in lines[0]:
        raise unreadable(path, "it is not text; save it as 'CSV UTF-8' or as xlsx")
    lines = [line.replace("\0", "") for line in lines]  # the padding of fixed-width exports
    separator = _separator(path, lines, key)
    rows, stray = _rows(lines, separator)
    if stray and separator == "\t":  # most programs write tabs with no quoting at all
        rows = [list(map(_unquoted, line.split("\t"))) for line in lines]
    elif stray:
        raise InputError(
            f'{path}, row {stray}: a cell opens with a " that takes in the rows below; remove '
            "the quote, or save the table from a spreadsheet as xlsx"
        )
    cells = np.full((len(rows), max(map(len, rows))), "", dtype=object)
    for place, row in enumerate(rows):
        cells[place, : len(row)] = list(map(str.strip, row))
    return pd.DataFrame(cells, range(1, len(rows) + 1), dtype=object, copy=False), separator


def _decoded(path: Path) -> str:
    from charset_normalizer import from_path

    # Its own ranking takes a UTF-8 column of € signs for Windows-1252, so ours is used.
    fits = from_path(path, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    if not fits:
        raise unreadable(path, "it is not UTF-8, UTF-16 or Windows-1252; save it as 'CSV UTF-8'")
    return str(min(fits, key=lambda fit: fit.encoding == ENCODINGS[-1]))


def _separator(path: Path, lines: list[str], key: str) -> str:
    """The separator that parts `key` from the other names. CleverCSV settles any doubt."""
    head, wanted = list(islice(filter(str.strip, lines), HEAD)), plain(key)
    for line in head:
        if wanted not in plain(line + " -"):
            continue
        parts = {mark: next(_reader([line], mark)) for mark in SEPARATORS if mark in line}
        fits = [mark for mark, row in parts.items() if len(row) > 1 and wanted in map(plain, row)]
        if len(fits) == 1:
            return fits[0]
    if path.suffix.lower() == ".tsv":
        return "\t"

    from clevercsv.consistency import ConsistencyDetector
    from clevercsv.dialect import SimpleDialect

    # Left to choose the quote too, CleverCSV gives up on text with apostrophes.
    detector = ConsistencyDetector()
    dialects = [SimpleDialect(mark, '"', "") for mark in SEPARATORS]
    scores = detector.compute_consistency_scores("".join(head)[:SAMPLE], dialects)
    return str(detector.get_best_dialects(scores)[0].delimiter)


def _reader(lines: list[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _rows(lines: list[str], separator: str) -> tuple[Rows, int | None]:
    """The rows, and the number of the first in which a quote does not belong to the format."""
    rows: Rows = []
    spans, start = {}, 0
    for row in (reader := _reader(lines, separator)):
        rows.append(row)
        span, start = lines[start : reader.line_num], reader.line_num  # type: ignore[attr-defined]
        # Between tabs, a text such as `"Fine," she wrote` is common too.
        if len(span) > 1 or (separator == "\t" and '"' in span[0]):
            if not _well_quoted(span, separator):
                return rows, len(rows)
            if len(span) > 1:
                spans[len(rows)] = span
    # Two stray quotes can pair up. Then every cell of several lines holds what look like rows.
    marks = mode([len(row) - 1 for row in rows if len(row) > 1] or [0])
    swallowed = all(
        first.count(separator) >= marks > 0
        and all(line.count(separator) == marks for line in rest if line.strip())
        for first, *rest in spans.values()
    )
    return rows, min(spans) if spans and swallowed else None


def _well_quoted(lines: list[str], separator: str) -> bool:
    try:
        list(_reader([re.sub('" +', '"', line) for line in lines], separator, strict=True))
    except csv.Error:
        return False
    return True


def _unquoted(cell: str) -> str:
    quoted = re.fullmatch(r'\s*"((?:[^"]|"")*)"\s*', cell)
    return quoted[1].replace('""', '"') if quoted else cell
