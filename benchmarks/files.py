"""Time and peak memory of `lgt start` on files that are wide, tall or oddly saved."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from xlsxwriter import Workbook

from benchmarks import data
from benchmarks.report import Table, main
from benchmarks.speed import LGT, command, shown

WIDE = 300, 20_000


def _numbers() -> pd.DataFrame:
    values = np.random.default_rng(data.FIRST_SEED).normal(size=WIDE)
    return pd.DataFrame(values).add_prefix("gene ").rename_axis("id")


def _words() -> pd.DataFrame:
    values = np.random.default_rng(data.FIRST_SEED).choice(["AA", "AB", "BB"], WIDE)
    return pd.DataFrame(values).add_prefix("marker ").rename_axis("id")


def _tall(n: int) -> pd.DataFrame:
    return data.noisy_table(n).rename_axis("id")


def _stray_space(path: Path) -> None:
    with Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["id", *(f"S{i}" for i in range(40))])
        sheet.write_column("B1", ["age", *range(40)])
        sheet.write("Z1048576", " ")


FILES: dict[str, tuple[str, Callable[[Path], object]]] = {
    "300 × 20,000 numbers of 16 digits": ("csv", lambda path: _numbers().to_csv(path)),
    "the same, with decimal commas": ("csv", lambda p: _numbers().to_csv(p, sep=";", decimal=",")),
    "the same, typed": ("parquet", lambda path: _numbers().to_parquet(path)),
    "300 × 20,000 words": ("csv", lambda path: _words().to_csv(path)),
    "100,000 × 20": ("csv", lambda path: _tall(100_000).to_csv(path)),
    "20,000 × 20": ("xlsx", lambda path: _tall(20_000).to_excel(path)),
    "40 items, and a space in cell Z1048576": ("xlsx", _stray_space),
}


def start() -> Table:
    """`lgt start`, by the table that it reads"""
    yield "table", "format", "cost"
    for name, (suffix, write) in FILES.items():
        with tempfile.TemporaryDirectory() as folder:
            write(path := Path(folder, f"items.{suffix}"))
            options = "--items", path, "--id", "id", "--oracle", "or"
            yield name, suffix, shown(command(*LGT, "start", "study", *options, folder=folder))


if __name__ == "__main__":
    main(__doc__, start)
