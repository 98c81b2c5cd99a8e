"""A lab that fills in worksheets from what they show, and from the true labels."""

import csv
import re

from openpyxl import load_workbook

AWKWARD = ["007", "7", "1e5", "=A1", "Zoë", "a, b", "two  words", "NA", "+1", 'say "x"', "1-2"]


def write_csv(path, rows, **dialect):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def make_items(path, n=60, classes=("0", "1")):
    """Write a table with the columns id, dose, site and risk, and return each ID's label."""
    ids = (AWKWARD + [f"S{i}" for i in range(n)])[:n]
    doses = [i * 37 % 101 for i in range(n)]
    codes = [(dose > 88) + (len(classes) > 2 and dose > 95) for dose in doses]
    rows = [
        [name, dose / 4, "abc"[dose % 3], 0.06 if dose % 2 else 0.02]
        for name, dose in zip(ids, doses, strict=True)
    ]
    write_csv(path, [["id", "dose", "site", "risk"], *rows])
    return {name: classes[code] for name, code in zip(ids, codes, strict=True)}


def cells(path):
    """A sheet's rows, header first, with "" for an empty cell."""
    rows = load_workbook(path).active.iter_rows(values_only=True)
    return [["" if value is None else value for value in row] for row in rows]


def pools(rows):
    """The IDs in each query's pool."""
    first, found = rows[0].index("item 1"), {}
    for row in rows[1:]:
        found.setdefault(row[0], []).extend(filter(None, row[first:]))
    return found


def filled(path, truth):
    """A worksheet's rows with every answer filled in."""
    rows = cells(path)
    members = pools(rows)
    for row in rows[1:]:
        labels = [truth[name] for name in members[row[0]]]
        label = re.search("'(.*)'", row[1])
        if row[1].startswith("Is any"):
            row[2] = "yes" if label[1] in labels else "no"
        elif row[1].startswith("Is every"):
            row[2] = "yes" if set(labels) == {label[1]} else "no"
        elif label:
            row[2] = labels.count(label[1])
        elif row[1].startswith("How many"):
            for place, name in enumerate(rows[0]):
                if name.startswith("answer: "):
                    row[place] = labels.count(name.removeprefix("answer: "))
    return rows


def sheet_named(output):
    return re.search(r" in (.*\.xlsx)$", output, re.MULTILINE)[1]
