"""CSV and TSV files as people save them."""

import csv
import io

import numpy as np
import pytest

from lgt import InputError
from lgt.tables import columns, read_labelled

pytestmark = pytest.mark.filterwarnings("error")
ITEMS = "id,age,y\n" + "".join(f"S{i},{20 + i},{i % 2}\n" for i in range(8))  # the ages sum to 188


@pytest.fixture
def read(tmp_path):
    def read(text, name="table.csv", encoding="utf-8"):
        (path := tmp_path / name).write_bytes(text.encode(encoding))
        return read_labelled(path, "y").features

    return read


def with_notes(notes, separator):
    return "".join(f"{a}{separator}{b}\n" for a, b in [("note", "y"), *((n, 0) for n in notes)])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("word", ["Genève", "€€ a", "°C", "ÄÖÜ"])
def test_encodings(read, word, encoding):
    assert read(with_notes([word] * 40, ";"), encoding=encoding).note.tolist() == [word] * 40


STRAY = [
    ["a", '"Fine she wrote', "b", 'a 3" tube'],
    ["a", '"Fine she wrote', "b", 'a tube of 3"'],
    ["a", '"never closed', "b"],
    ["a", '"in the last row'],
]


@pytest.mark.parametrize("notes", [*STRAY, ['"Fine," she wrote', "b"]])
def test_between_tabs_a_stray_quote_is_text(read, notes):
    assert read(with_notes(notes, "\t")).note.tolist() == notes


@pytest.mark.parametrize("notes", STRAY)
def test_between_commas_a_stray_quote_is_refused(read, notes):
    with pytest.raises(InputError, match='row 3: a cell opens with a "'):
        read(with_notes(notes, ","))


@pytest.mark.parametrize("separator", ",\t")
def test_quoted_cells_may_hold_anything(read, separator):
    notes = ["two\nlines", '"Fine," she wrote', "a,b\tc", "long" * 50_000]
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(
        [("note", "y"), *((note, 0) for note in notes)]
    )
    assert read(text.getvalue()).note.tolist() == notes


@pytest.mark.parametrize(("separator", "inner"), ["\t,", ";,", ",;", ",|"])
def test_the_header_shows_the_separator(read, separator, inner):
    notes = [inner.join(["a", "b", "c", "d", str(i)]) for i in range(20)]
    assert read(with_notes(notes, separator), "table.txt").note.tolist() == notes


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        (ITEMS + "Total,188,\n", "row 10: this row is a total"),
        (ITEMS + "\nGRAND TOTAL:,188,4\nMean,23.5,0.5\n", r"row 11: .*\(and so are 1 more"),
        (ITEMS.replace("S0", "Summe,188,-\nS0"), "row 2: this row is a total"),
        (ITEMS.replace("S4", "id,age,y\nS4"), "row 6: this row is the header again"),
    ],
)
def test_rows_that_are_no_items_are_left_out(read, text, notice):
    with pytest.warns(UserWarning, match=notice):
        assert read(text).equals(read(ITEMS))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ITEMS + "Total,150,1\n", "row 10: this row is called a total"),
        (ITEMS.replace("S2", "Subtotal,41,1\nS2"), "row 4: this row is called a total"),
        (ITEMS + "Total,#REF!,-\n", "row 10: this row is called a total"),
        (ITEMS + "Yhteensä,188,4\n", "row 10: this row holds the sums"),
        (ITEMS + "Source: the registry\n", "row 10: 'Source: the registry' looks like a note"),
        (ITEMS.replace("S", "S ") + "\nSee above\n", "row 11: 'See above' looks like a note"),
        (ITEMS + "S8,30,#REF!\n", "row 10: the cell in column 'y' holds the error #REF!"),
    ],
)
def test_rows_in_doubt_are_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        ITEMS.replace("S3", "Total"),
        "firm,land,y\nShell,UK,0\nTotal,France,1\n",
        "grade,y\naverage,0\ngood,1\naverage,1\n",
        "id,y\na,1\nb,-1\nc,1\nd,-1\ne,1\nf,1\n",
    ],
)
def test_items_that_only_resemble_totals_stay(read, text):
    assert len(read(text)) == text.count("\n") - 1


def test_each_block_of_a_wide_table_is_typed_and_notices_come_once(read, monkeypatch):
    monkeypatch.setattr(columns, "BLOCK", 9)
    rows = [
        [f"c{j}" for j in range(20)],
        ["1.5", "yes", "a", "#DIV/0!"] * 5,
        ["2", "no", "b", "3"] * 5,
    ]
    text = "".join(",".join([*row, y]) + "\n" for row, y in zip(rows, "y01", strict=True))
    with pytest.warns(UserWarning, match=r"row 2: column 'c3' .* #DIV/0!.* 4 more col") as notices:
        features = read(text)
    assert len(notices) == 1 and features.iloc[1].tolist() == [2, False, "b", 3] * 5
    assert np.isnan(features.c19[0])
