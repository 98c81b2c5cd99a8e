"""Worksheets: a round's queries going out, and their answers coming back."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from os.path import lexists
from pathlib import Path
from typing import Any

import numpy as np

from lgt.errors import InputError
from lgt.session.answers import answer_columns, question, read_answer
from lgt.session.asked import Clash, Replies
from lgt.session.core import Query
from lgt.session.folder import Folder
from lgt.session.writing import replacing, workbook
from lgt.tables.files import read_table
from lgt.tables.table import Table, plain

WIDTH = 100  # items in a row; a larger pool goes on in the rows below
MAX_ROWS = 1_000_000  # what a spreadsheet holds; the next sheet takes the rest of a larger round


@dataclass(frozen=True)
class Line:
    """A row of a worksheet."""

    row: int
    query: str
    answer: list[str]
    items: list[str]


class Worksheets:
    """The worksheets of a folder's latest round."""

    def __init__(self, folder: Folder) -> None:
        self.folder, self.session = folder, folder.session
        self.kind, self.classes = folder.session.kind, folder.state["classes"]
        self.columns = answer_columns(self.kind, self.classes)

    def hand_out(self, queries: list[Query]) -> tuple[Path, int]:
        """A sheet that asks these queries, and how many answers it holds that are not told yet.

        No file is ever replaced. A sheet that still fits is named again.
        """
        lines = 0
        wanted = {}
        for query in queries:
            if (lines := lines + -(-len(query.rows) // WIDTH)) > MAX_ROWS:
                break
            wanted[self._name(query)] = query
        stem, copies = f"round-{queries[0].round}", count(2)
        path = self.folder.path / f"{stem}.xlsx"
        while lexists(path):
            with suppress(InputError):  # whatever that file is, it stays
                found = list(self._lines(read_table(path, "query")))
                listed = {line.query for line in found if line.query}
                filled = {line.query for line in found if any(line.answer)}
                if listed - filled <= wanted.keys() <= listed:
                    return path, len(filled & wanted.keys())
            path = path.with_stem(f"{stem}-{next(copies)}")
        self._write(path, wanted)
        return path, 0

    def take_in(self, path: Path, sheet: str | None) -> tuple[int, int]:
        """Store a sheet's answers, all or none, and count the new ones and the old."""
        table = read_table(path, "query", sheet)
        replies: Replies = {}
        rows: dict[int, int] = {}
        for line in self._lines(table):
            if not (line.query or any(line.answer)):
                continue  # a note
            try:
                number = self._number(line.query)
                if not any(line.answer):
                    continue
                query = self.session.query(number)
                self._check_items(line, query)
                reply = read_answer(
                    line.answer, self.kind, self.classes, query.label, len(query.rows)
                )
            except InputError as error:
                raise table.error(line.row, error) from None
            if replies.setdefault(number, reply) != reply:
                raise table.error(line.row, f"row {rows[number]} answers this query differently")
            rows.setdefault(number, line.row)
        if not replies:
            raise InputError(f"{path} holds no answers; was it saved after it was filled in?")
        try:
            new = self.folder.tell(replies, path)
        except Clash as clash:
            hint = "; 'lgt undo' takes back earlier answers" if self.session.queries else ""
            raise table.error(rows[clash.number], clash.reason + hint) from None
        return new, len(replies) - new

    def _name(self, query: Query) -> str:
        """Such as r2-q017-kxmwpt, which no spreadsheet takes for a number or a date."""
        digits = len(str(len(self.session.rounds[-1])))
        code = self.folder.state["rounds"][-1]["code"]
        return f"r{query.round}-q{query.number:0{digits}}-{code}"

    def _number(self, name: str) -> int:
        """The number of the query with this name, which must be of the latest round."""
        if not (parts := re.fullmatch(r"r\d+-q(\d{1,9})-([a-z]+)", name)):
            raise InputError(f"{name!r} in the column 'query' is not as 'lgt ask' wrote it")
        number, code = int(parts[1]), parts[2]
        codes = [stored["code"] for stored in self.folder.state["rounds"]]
        if code in codes[:-1]:
            raise InputError(
                f"this query is from round {codes.index(code) + 1}, whose answers are all "
                f"stored; the session is at round {len(codes)}"
            )
        if any(code == stored["code"] for stored in self.folder.state["withdrawn"]):
            raise InputError(
                "this query is from a round that was planned on answers since taken back; "
                "tell those again first, or run 'lgt ask'"
            )
        if code not in codes:
            raise InputError(f"this query is from another session than {self.folder.path}")
        if not 1 <= number <= len(self.session.rounds[-1]):
            raise InputError(f"round {len(codes)} has no query {number}")
        return number

    @cached_property
    def _ids(self) -> set[str]:
        return set(self.folder.items.ids)

    def _check_items(self, line: Line, query: Query) -> None:
        """Refuse a row that lists another pool, as after an edit or a sort of some columns only."""
        ids, size = self.folder.items.ids, len(query.rows)
        # A spreadsheet that opens a CSV copy respells IDs such as 007, so only sure signs count.
        pool = {ids[row].lstrip("0") for row in query.rows.tolist()}
        strays = [item for item in line.items if item in self._ids and item.lstrip("0") not in pool]
        if strays:
            raise InputError(f"the item {strays[0]!r} is not in the pool of {line.query}")
        if len(line.items) not in (0, min(size, WIDTH), size % WIDTH):
            raise InputError(
                f"the row lists {len(line.items)} items, but the pool of {line.query} has {size}; "
                "an answer must be about the whole pool"
            )

    def _lines(self, table: Table) -> Iterator[Line]:
        items = [name for name in table.cells if re.fullmatch(r"item\d+", plain(name))]
        names = [*map(table.find, ["query", *self.columns]), *items]
        first = 1 + len(self.columns)
        text = np.column_stack([table.text(name) for name in names])
        for row, cells in zip(table.cells.index, text.tolist(), strict=True):
            yield Line(row, plain(cells[0]), cells[1:first], list(filter(None, cells[first:])))

    def _write(self, path: Path, queries: dict[str, Query]) -> None:
        ids = self.folder.items.ids
        rows: list[list[Any]] = []
        for name, query in queries.items():
            pool = [ids[row] for row in sorted(query.rows.tolist())]
            asked: Any = question(self.kind, self.classes, query.label), len(pool)
            for start in range(0, len(pool), WIDTH):
                text, size = ("(more items)", None) if start else asked
                rows.append(
                    [name, text, *[""] * len(self.columns), size, *pool[start : start + WIDTH]]
                )
        widest = min(WIDTH, max(len(query.rows) for query in queries.values()))
        header = {"query": len(rows[0][0]), "question": max(len(row[1]) for row in rows)}
        header |= {name: max(8, len(name)) for name in self.columns} | {"size": 5}
        id_width = max(8, *map(len, ids))
        header |= {f"item {place + 1}": id_width for place in range(widest)}
        with replacing(path) as file:
            file.write(workbook(path.stem, header, rows))
