import datetime

import numpy as np
import pandas as pd
import pytest

import lgt
from lgt.features import encode


def test_each_kind_of_column_gets_its_numbers():
    table = pd.DataFrame(
        {
            "id": [f"P{i}" for i in range(6)],
            "dose": pd.array([1, None, 3, 3, 5, 9], dtype="Int64"),
            "ward": list("aaabbb"),
            "smokes": [True, False] * 3,
            "seen": [datetime.date(2020, 1, day) for day in range(1, 7)],
        },
        index=[5, 3, 1, 0, 2, 4],
    )
    assert encode(table).T.tolist() == [
        [1, 3, 3, 3, 5, 9],
        [0, 1, 0, 0, 0, 0],
        [0, 0, 0, 1, 1, 1],
        [1, 0, 1, 0, 1, 0],
        [86_400 * day for day in range(6)],
    ]


def test_infinity_is_refused_by_column_and_row():
    with pytest.raises(lgt.InputError, match="'dose' is infinite at row position 1"):
        encode(pd.DataFrame({"dose": [1, np.inf]}))


def test_a_messy_sorted_table_is_learnt():
    rng = np.random.default_rng(0)
    n = 2000
    word = rng.choice(["urgent", "routine"], n)
    table = pd.DataFrame(
        {
            "id": [f"P{i}" for i in rng.permutation(n)],
            "note": [f"case {i} is {w}" for i, w in enumerate(word)],
            "grade": pd.Categorical(rng.choice(["low", "high", None], n), ["low", "high"], True),
            "when": pd.to_datetime(rng.integers(2**30, size=n), unit="s", utc=True),
            "wait": pd.to_timedelta(np.where(rng.random(n) < 0.1, np.nan, 1), unit="D"),
            "empty": np.nan,
            "none": None,
            "mixed": [1, "x"] * (n // 2),
            "y": word,
        }
    ).sort_values("y")
    result = lgt.recover(table.drop(columns="y"), lgt.Oracle.simulated(table.y))
    assert result.labels.tolist() == table.y.tolist()
    assert result.queries < 60
