import io

import numpy as np
import pandas as pd
import pytest

from lgt import InputError
from lgt.tables import read_labelled

CLEAN = """id,mass,day,ok,town,outcome
a,1.5,2024-01-31,true,Zürich,NA
b,-2250.25,2024-02-01,false,New York,None
c,,2023-12-05,true,,NA
"""
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
DAYS = ["2024-01-31", "2024-02-01", "2023-12-05"]


@pytest.fixture
def read(tmp_path):
    def read(content, label="outcome", name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_labelled(path, label, **options)

    return read


def assert_clean(table):
    features, labels, classes = table
    assert list(features) == ["id", "mass", "day", "ok", "town"]
    np.testing.assert_array_equal(features.mass, [1.5, -2250.25, np.nan])
    assert features.day.tolist() == list(map(pd.Timestamp, DAYS))
    assert features.ok.dtype == "boolean" and features.ok.tolist() == [True, False, True]
    assert features.town.dropna().tolist() == ["Zürich", "New York"]
    assert labels.tolist() == ["NA", "None", "NA"] and classes.tolist() == ["NA", "None"]


def with_days(*days):
    text = CLEAN
    for old, new in zip(DAYS, days, strict=True):
        text = text.replace(old, new)
    return text


SAME = {
    "clean": CLEAN,
    "semicolons": SEMICOLONS,
    "tabs": SEMICOLONS.replace(";", "\t"),
    "windows": "\ufeff" + SEMICOLONS.replace("\n", "\r\n"),
    "Windows-1252": SEMICOLONS.encode("cp1252"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "accents apart": CLEAN.replace("ü", "u\u0308"),
    "padded with NUL": CLEAN.replace("None", "None\0\0"),
    "blank rows": "\n\n" + CLEAN.replace("\n", "\n\n,,,,,\n  \n"),
    "spaces": CLEAN.replace(",", " , "),
    "title": "Trial 4, final\n\n" + CLEAN,
    "title that is the label's name": "outcome,,,,,\n" + CLEAN,
    "separator line": "sep=;\n" + SEMICOLONS,
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "thousands": CLEAN.replace("-2250.25", '"-2,250.25"'),
    "thousands with decimal commas": SEMICOLONS.replace("-2250,25", "-2.250,25"),
    "accounts": CLEAN.replace("-2250.25", "($2250.25)"),
    "missing marker": CLEAN.replace("c,,", "c,n/a,"),
    "label's name in capitals": CLEAN.replace("outcome", "OUTCOME"),
    "yes and no": CLEAN.replace("true", "Yes").replace("false", "NO"),
    "day first": with_days("31.01.2024", "01.02.2024", "05.12.2023"),
    "month first": with_days("1/31/24", "2/1/24", "12/5/23"),
    "month names": with_days("31 Jan 2024", "1 Feb 2024", "5 Dec 2023"),
}


@pytest.mark.parametrize("name", SAME)
def test_a_table_reads_alike_however_it_was_saved(read, name):
    assert_clean(read(SAME[name]))


@pytest.mark.parametrize("suffix", ["xlsx", "parquet"])
@pytest.mark.parametrize("typed", [True, False])
def test_other_formats(tmp_path, suffix, typed):
    options = {"parse_dates": ["day"], "na_values": [""]} if typed else {"dtype": str}
    frame = pd.read_csv(io.StringIO(CLEAN), keep_default_na=False, **options)
    path = tmp_path / f"table.{suffix}"
    if suffix == "parquet":
        frame.set_index("id").to_parquet(path)
    else:
        with pd.ExcelWriter(path, engine="openpyxl") as book:
            pd.DataFrame({"notes": ["see the next sheet"]}).to_excel(book, sheet_name="about")
            frame.to_excel(book, sheet_name="data", index=False, startrow=3, startcol=1)
    assert_clean(read_labelled(path, "outcome"))


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("x;y\n1,234;a\n2,5;b", [1.234, 2.5]),
        ("x;z;y\n1,234;0.5;a\n987;1;b", [1234, 987]),
        ("x;z;y\n1.234;0,5;a\n987;1;b", [1234, 987]),
        ('x,y\n"1,234",a\n987,b', [1234, 987]),
        ("Title\nx;y;z\nis 'a'?;1;\nb, c;2;\n", ["is 'a'?", "b, c"]),
        ("x,y\n5%,a\n12.5 %,b", [0.05, 0.125]),
        ("x,y\n+1e-3,a\n−.5,b", [0.001, -0.5]),
        ("x,y\n'a,1\n#b',2", ["'a", "#b'"]),
    ],
)
def test_values(read, text, values):
    assert read(text, "y").features.x.tolist() == values


def test_a_guess_at_a_comma_is_reported(read):
    with pytest.warns(
        UserWarning, match="row 2: '1,234' in column 'x' is read with a decimal comma"
    ):
        assert read("x;y\n1,234;a\n2,500;b", "y").features.x.tolist() == [1.234, 2.5]


def test_one_column_is_not_split(read):
    assert read("my label\nnot ill\nill\n", "my label").labels.tolist() == ["not ill", "ill"]


@pytest.mark.parametrize(
    ("cells", "positive", "classes"),
    [
        ("0 0.0", None, [0, 1]),
        ("TRUE true", None, [False, True]),
        ("10 9", None, [9, 10]),
        ("Zo\u00eb Zoe\u0308", None, ["Zo\u00eb"]),
        ("1 01", None, ["01", "1"]),
        ("ill well", "ILL", ["well", "ill"]),
        ("0 1", "0", [1, 0]),
    ],
)
def test_classes(read, cells, positive, classes):
    found = read("y\n" + cells.replace(" ", "\n"), "y", positive=positive).classes.tolist()
    assert list(map(repr, found)) == list(map(repr, classes))


def numbered(n):
    return "x,outcome\n" + "".join(f"{i}.5,{i % 2}\n" for i in range(n))


REFUSED = [
    (CLEAN, {"label": "outcmoe"}, "no column 'outcmoe'; did you mean 'outcome'"),
    (CLEAN, {"label": "NA"}, "no column 'NA'"),
    (CLEAN, {"drop": ["towns"]}, "did you mean 'town'"),
    (CLEAN, {"positive": "ill"}, "'ill' is not one of"),
    (CLEAN.replace("None", ""), {}, "row 3: the cell in column 'outcome' is empty"),
    ("\nTitle\n" + CLEAN.replace("1.5", "-Inf"), {}, "row 4: column 'mass' is infinite"),
    (CLEAN.replace("1.5", "1e999"), {}, "row 2: column 'mass' is infinite"),
    (CLEAN.replace("None", "n a"), {}, "row 3: the label 'n a' differs from 'NA' in row 2"),
    (numbered(3000), {"label": "x"}, "3,000 distinct values"),
    (numbered(50) + "1O.5,1\n", {}, "row 52: column 'x' holds numbers, but '1O.5'"),
    (numbered(50) + "1,5,1\n", {}, "row 52: there are more cells"),
    (numbered(5) + "1,5,1\n", {}, "row 7: there are more cells than the header names"),
    (with_days("01/02/2024", "03/02/2024", "05/12/2023"), {}, "row 2: the date '01/02/2024'"),
    (CLEAN.replace("day", "mass"), {}, "two columns called 'mass'"),
    (CLEAN.encode() + b"\x81", {}, "not UTF-8, UTF-16 or Windows-1252"),
    (CLEAN.encode("utf-16-le"), {}, "not text"),
    (CLEAN, {"sheet": "data"}, "not a workbook"),
    ("", {}, "is empty"),
    ("x,outcome\n", {}, "no rows"),
    (CLEAN, {"name": "table.xlsx"}, "cannot read"),
    (CLEAN, {"name": "table.parquet"}, "cannot read"),
]


@pytest.mark.parametrize(("content", "options", "message"), REFUSED, ids=[r[2] for r in REFUSED])
def test_a_refusal_is_one_line_with_the_cause(read, content, options, message):
    with pytest.raises(InputError, match=message) as caught:
        read(content, **options)
    assert "\n" not in str(caught.value)


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="there is no file"):
        read_labelled(tmp_path / "none.csv", "y")


@pytest.mark.parametrize("cells", [["0", "1", "2", "3+"], ["12 kg", "3.5 kg"]])
def test_numbers_are_never_taken_as_text_in_silence(read, cells):
    with pytest.warns(UserWarning, match="taken as text"):
        table = read("x,y\n" + "".join(f"{cell},a\n" for cell in cells), "y")
    assert table.features.x.tolist() == cells


def test_cells_that_no_parser_of_numbers_takes(tmp_path):
    path = tmp_path / "odd.parquet"
    table = {"blob": [b"\xff", None], "wide": ["12", "３"], "deck": ["1st", "2nd"], "y": [0, 1]}
    pd.DataFrame(table).to_parquet(path)
    features = read_labelled(path, "y").features
    assert features.iloc[0].tolist() == ["ff", "12", "1st"]
