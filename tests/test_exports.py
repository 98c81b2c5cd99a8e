"""`lgt labels` replaces only what it wrote, and writes no formula."""

from pathlib import Path

import pandas as pd
import pytest
from openpyxl import load_workbook

from commands import FOLDER, ITEMS, START, begin, tell
from lab import cells, write_csv

NOT_OURS = "was changed, or is not known as this session's export"


def start(lgt, ids, *options, folder=FOLDER, risk=0.1):
    write_csv(ITEMS, [["id", "risk"], *([name, risk] for name in ids)])
    lgt("start", folder, *START[2:], "--oracle", "or", "--prior", "risk", *options)


@pytest.mark.parametrize("out", ["out.xlsx", "out.parquet"])
def test_an_export_is_renewed(lgt, out):
    truth, rows = begin(lgt, "or", "--max-rounds", 1)
    lgt("labels", FOLDER, "--out", out)
    tell(lgt, rows)
    lgt("labels", FOLDER, "--out", out)
    found = cells(out)[1:] if out.endswith("xlsx") else pd.read_parquet(out).to_numpy().tolist()
    assert found == [[*pair, "proved", 1] for pair in truth.items()]


@pytest.mark.parametrize("out", ["out.xlsx", "out.csv", "out.parquet"])
def test_another_sessions_export_stays(lgt, out):
    start(lgt, "ab")
    start(lgt, "ab", folder="other", risk=0.9)
    lgt("labels", "other", "--out", out)
    lgt("labels", FOLDER, "--out", out, refused=NOT_OURS)


def test_corrections_and_other_files_stay(lgt):
    start(lgt, "ab")
    lgt("ask", FOLDER)
    lgt("labels", FOLDER, "--out", out := Path("out.csv"))
    out.write_text(out.read_text().replace("a,0", "a,1"))
    Path("link.csv").symlink_to("elsewhere")
    for path in [out, ITEMS, FOLDER / "round-1.xlsx", "link.csv"]:
        lgt("labels", FOLDER, "--out", path, refused=NOT_OURS)


def test_with_no_name_given_a_corrected_export_is_passed_over(lgt):
    start(lgt, "ab")
    lgt("labels", FOLDER)
    book = load_workbook(path := FOLDER / "labels.xlsx")
    book.active["B2"] = "1"
    book.save(path)
    for _ in range(2):
        said = lgt("labels", FOLDER)
        assert f"Wrote {FOLDER / 'labels-2.xlsx'}" in said and NOT_OURS in said
    assert (cells(path)[1][1], cells(FOLDER / "labels-2.xlsx")[1][1]) == ("1", "0")


@pytest.mark.parametrize("text", ["=A1", "+A1", "-1+2", "@SUM(A1)", "a;=A1"])
@pytest.mark.parametrize("where", ["id", "class"])
def test_a_csv_never_holds_a_formula(lgt, text, where):
    start(lgt, [text if where == "id" else "a"], f"--classes={text if where == 'class' else 0},1")
    lgt("labels", FOLDER, "--out", "out.csv", refused=f"would run {text!r} as a formula")


@pytest.mark.parametrize("classes", ["-1,+1", "-,+"])
def test_signs_are_no_formulas(lgt, classes):
    start(lgt, ["007", "a=b"], f"--classes={classes}")
    lgt("labels", FOLDER, "--out", "out.csv")
    found = pd.read_csv("out.csv", dtype=str)
    assert found.id.tolist() == ["007", "a=b"] and set(found.label) == {classes.split(",")[0]}


def test_a_folder_named_like_an_option_is_shown_as_a_path(lgt):
    start(lgt, "ab", folder="./-x")
    assert "Next: lgt ask ./-x" in lgt("status", "./-x")
