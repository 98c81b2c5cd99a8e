"""Workbooks as people save them, through each reader."""

import json
import tracemalloc
from pathlib import Path
from zipfile import ZipFile

import pytest
import xlsxwriter
from openpyxl import Workbook

from commands import FOLDER, ITEMS, begin
from lgt import InputError
from lgt.session.folder import Folder
from lgt.tables import read_labelled

BOOK = Path("book.xlsx")
START = ["start", FOLDER, "--items", BOOK, "--id", "id", "--oracle", "or"]


def save(sheets, hidden=(), id_format="General", **cells):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
        for cell in sheet["A"]:
            cell.number_format = id_format
    for place, value in cells.items():
        sheet[place] = value
    book.active = sheet
    book.save(BOOK)
    return BOOK


def plate(*ids):
    return [["id", "y"], *([name, i % 2] for i, name in enumerate(ids))]


def test_a_hidden_sheet_is_read_only_by_name(lgt):
    save({"old": plate("a"), "new": plate("b", "c")}, hidden=["old"])
    assert read_labelled(BOOK, "y").features.id.tolist() == ["b", "c"]
    assert read_labelled(BOOK, "y", sheet="old").features.id.tolist() == ["a"]


@pytest.mark.filterwarnings("ignore:X holds only IDs")
def test_of_two_sheets_one_must_be_chosen(lgt):
    save({"plate 1": plate("a"), "notes": [["see over"]], "plate 2": plate("b", "c")})
    both = "on the sheets 'plate 1', 'plate 2'; choose one with --sheet"
    with pytest.raises(InputError, match=both):
        read_labelled(BOOK, "y")
    lgt("simulate", BOOK, "--label", "y", refused=both)
    report = lgt("simulate", BOOK, "--label", "y", "--sheet", "plate 2", "--json")
    assert json.loads(report)["rows"] == 2
    lgt(*START, refused=both)
    lgt(*START, "--sheet", "plate 3", refused="its sheets are 'plate 1', 'notes', 'plate 2'")
    lgt(*START, "--sheet", "Plate 2")
    assert Folder(FOLDER).items.ids == ["b", "c"]


def test_answers_on_two_sheets(lgt):
    _, rows = begin(lgt)
    header, first, *rest = (row[:3] for row in rows)
    save({"Monday": [header, first], "Tuesday": [header, *rest]})
    lgt("tell", FOLDER, BOOK, refused="'Monday', 'Tuesday'")
    assert "Stored 1 new" in lgt("tell", FOLDER, BOOK, "--sheet", "Monday")


@pytest.mark.parametrize(
    ("id_format", "ids"),
    [
        ("00000", ["00001", "123456"]),
        ('"S"\\-000', ["S-001", "S-123456"]),
        ("00-00", ["00-01", "1234-56"]),
        ("0.00", ["1", "123456"]),
    ],
)
def test_ids_keep_the_padding_that_the_sheet_shows(lgt, id_format, ids):
    save({"items": plate(1, 123456)}, id_format=id_format)
    lgt(*START)
    assert Folder(FOLDER).items.ids == ids


def test_ids_that_lost_digits_are_refused(lgt):
    for rounded in 1234567890123450, 2.0270102e16:
        save({"items": plate(123456789012345, rounded)})
        assert "row 3" in lgt(*START, refused="has lost its last digits")
    ITEMS.write_text("id\n1e5\n2.02701E+16\n")
    assert "row 3" in lgt(*START, "--items", ITEMS, refused="has lost its last digits")
    save({"items": plate("20270102000000001")})
    lgt(*START)


def test_a_cell_stored_as_a_number_is_never_parsed(lgt):
    save({"items": [["dose", "volume", "y"], [1.125, 1.125, 0], [2.125, "2,5", 1]]})
    assert read_labelled(BOOK, "y").features.to_numpy().tolist() == [[1.125, 1.125], [2.125, 2.5]]


def test_a_stray_cell_far_away_costs_no_memory(lgt):
    save({"items": plate("a", "b")}, XFD100000=" ")
    tracemalloc.start()
    features = read_labelled(BOOK, "y").features
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert features.id.tolist() == ["a", "b"] and peak < 20e6
    save({"items": plate("a", "b")}, Z100000="x")
    lgt(*START, refused="row 100000: the cell in column 'id' is empty")


def test_an_error_cell_is_not_an_empty_cell(lgt):
    rows = [["id", "x", "seen", "p"], ["a", 1, 0, 0.5], ["b", 2, 1, 0.5]]
    options = [*START, "--known", "seen", "--prior", "p"]
    for cell, message in [("A3", "the error #REF!"), ("C3", "the error #REF!"), ("D3", "an error")]:
        save({"items": rows}, **{cell: "#REF!"})
        assert "row 3" in lgt(*options, refused=message)
    save({"items": rows}, B3="#DIV/0!", C2="#N/A")
    said = lgt(*options)
    assert "row 3: column 'x' holds the error #DIV/0!" in said and "row 2: where column" in said
    items = Folder(FOLDER).items
    assert (items.known, items.features[0]["values"]) == ([None, "1"], [1, None])


def test_a_formula_gives_its_value_and_is_an_error_without_one(lgt):
    with xlsxwriter.Workbook(BOOK) as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["x", "y"])
        sheet.write_formula("A2", "=9/8", value=1.125)
        sheet.write_formula("B2", '="ill"', value="ill")
    features, labels, _ = read_labelled(BOOK, "y")
    assert (features.x.tolist(), labels.tolist()) == ([1.125], ["ill"])
    save({"items": plate("a", '="b"')})
    assert "row 3" in lgt(*START, refused="saved without its value")


def test_a_workbook_with_unreadable_styles_gives_its_values(lgt):
    with ZipFile(save({"items": plate("a", "b")})) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    with ZipFile(BOOK, "w") as book:
        for name, content in parts.items():
            book.writestr(name, content.replace(b"gray125", b"grey"))
    assert "the formats in book.xlsx cannot be read" in lgt(*START)
    assert Folder(FOLDER).items.ids == ["a", "b"]


def test_an_error_is_no_answer(lgt):
    _, rows = begin(lgt)
    save({"round": [row[:3] for row in rows]}, C3="#N/A")
    lgt("tell", FOLDER, BOOK, refused="row 3: cannot read the answer '#N/A'")


def test_an_open_document_workbook(lgt):
    def cell(value):
        kind = "string" if isinstance(value, str) else "float"
        key = "string-value" if kind == "string" else "value"
        return f'<table:table-cell office:value-type="{kind}" office:{key}="{value}"/>'

    rows = [["id", "x"], [1, 1.125], [2, "2,5"]]
    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    with ZipFile("book.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<table:table table:name="items">{body}</table:table>')
    assert "row 2: the ID 1 is stored as a number" in lgt(*START, "--items", "book.ods")
    assert Folder(FOLDER).items.features[0]["values"] == [1.125, 2.5]
