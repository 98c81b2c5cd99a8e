import datetime

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.preprocessing import OneHotEncoder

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


@pytest.mark.parametrize("backend", [{}, {"dtype_backend": "pyarrow"}])
def test_parquets_lists_durations_orders_and_records_keep_their_meaning(backend, tmp_path):
    pd.DataFrame(
        {
            "vector": [[1.0, 8.0], None, [3.0, 4.0]],
            "wait": pd.to_timedelta([10, 2, 100], unit="s"),
            "grade": pd.Categorical(["high", "low", "mid"], ["low", "mid", "high"], ordered=True),
            "place": [{"x": 5, "y": 0.5}, {"x": 6, "y": 1.5}, {"x": 7, "y": 2.5}],
            "at": [datetime.time(0, minute) for minute in (1, 2, 3)],
        }
    ).to_parquet(tmp_path / "a.parquet")
    assert encode(pd.read_parquet(tmp_path / "a.parquet", **backend)).T.tolist() == [
        [1, 2, 3],
        [8, 6, 4],
        [0, 1, 0],
        [10, 2, 100],
        [2, 0, 1],
        [5, 6, 7],
        [0.5, 1.5, 2.5],
        [60, 120, 180],
    ]


def test_categories_get_scikit_learns_indicators():
    rng = np.random.default_rng(0)
    for values in 2, 3, 31, 33, 80:
        names = np.repeat(
            [f"c{i:02}" for i in range(values)], rng.permutation(values) + values % 3 + 1
        )
        one_hot = OneHotEncoder(drop="if_binary", min_frequency=3, max_categories=32)
        expected = one_hot.fit_transform(names[:, None]).toarray()
        assert np.array_equal(encode(names)[:, -expected.shape[1] :], expected)


def test_measurements_among_remarks_are_numbers():
    assert encode(np.array([*map(str, np.arange(41) / 2), "n/a"])).T.tolist() == [
        [*np.arange(41) / 2, 10],
        [0] * 41 + [1],
    ]


def test_features_with_nothing_to_learn_from_are_reported():
    assert not encode(pd.DataFrame(index=range(50))).any()  # no features is no mistake
    with pytest.warns(lgt.ModelWarning, match="only IDs"):
        encode(pd.DataFrame({"id": [f"P{i}" for i in range(50)]}))


@pytest.mark.parametrize(
    ("X", "message"),
    [
        (pd.DataFrame({"v": [[0.5, 1], [2.0]]}), "'v' holds vectors of 2 .* row position 1"),
        (pd.DataFrame({"v": [[0.5, 1], "none"]}), "'v' holds lists .* row position 1"),
        (pd.DataFrame({"v": [[0.5, 1], [2, np.inf]]}), "'v' is infinite at row position 1"),
        (sparse.coo_array(([np.inf], ([1], [700]))), "700 is infinite at row position 1"),
        (np.array([1j, 2]), "complex"),
    ],
)
def test_bad_features_are_refused_before_a_pilot_is_spent(X, message):
    with pytest.raises(lgt.InputError, match=message):
        lgt.Session(X, method=lgt.Guided(max_rounds=4))


def test_what_cannot_fit_in_memory_is_refused():
    X, classes = np.zeros(1_000_000), range(256)
    for kind, method in ("verify", lgt.Guided()), ("histogram", lgt.Individual()):
        with pytest.raises(lgt.InputError, match="limit is 50,000,000 items × classes"):
            lgt.recover(X, lgt.Oracle(print, kind, classes), method)
    with pytest.raises(lgt.InputError, match="limit is 50,000,000 items × classes"):
        lgt.Session(X, classes=classes)
    with pytest.raises(lgt.InputError, match="limit is 250,000,000 numbers"):
        encode(sparse.csr_array((4_000_000, 200)))
