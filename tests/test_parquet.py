"""Parquet's types keep their meaning, from the file and through a stored session."""

import json
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from commands import FOLDER
from lgt.features import encode
from lgt.session.folder import Folder
from lgt.tables import read_labelled

FILE = Path("items.parquet")
START = ["start", FOLDER, "--items", FILE, "--id", "id", "--oracle", "or"]
LEVELS = ["low", "mid", "high"]


@pytest.fixture(params=["file", "folder"])
def read(request, lgt):
    def read(column):
        pd.DataFrame({"id": range(len(column)), "x": column}).to_parquet(FILE)
        if request.param == "file":
            return read_labelled(FILE, "id").features
        lgt(*START)
        return Folder(FOLDER).items.frame()

    return read


@pytest.mark.parametrize(
    "dtype",
    [object, pd.ArrowDtype(pa.list_(pa.float32(), 2)), pd.ArrowDtype(pa.large_list(pa.float64()))],
)
def test_vectors(read, dtype):
    vectors = [[0.5, -1.25], [2, np.nan], [3, 4]]
    np.testing.assert_array_equal(np.stack(read(pd.Series(vectors, dtype=dtype)).x), vectors)


def test_a_vector_teaches_what_its_columns_would(read):
    vectors = np.random.default_rng(0).normal(size=(20, 4))
    np.testing.assert_array_equal(encode(read(list(vectors))), vectors)


def test_lists_of_words_and_missing_lists(read):
    tags, gap, empty = read([["a", "b c"], None, []]).x
    assert (list(tags), gap, list(empty)) == (["a", "b c"], None, [])


def test_durations(read):
    features = read(pd.to_timedelta(["10 days", "2 days 00:00:00.25", None]))
    assert encode(features[:2]).ravel().tolist() == [864_000, 172_800.25] and pd.isna(features.x[2])


def test_ordered_categories(read):
    features = read(pd.Categorical(["high", "low", "mid", None], LEVELS, ordered=True))
    assert features.x.cat.ordered and features.x.cat.categories.tolist() == LEVELS
    assert encode(features[:3])[:, 0].tolist() == [2, 0, 1] and pd.isna(features.x[3])


def test_decimals_and_structs_are_numbers_whatever_the_text_beside_them(read):
    features = read([{"dose": Decimal("1.125"), "volume": "2,5"}])
    assert features.to_dict("list") == {"x.dose": [1.125], "x.volume": [2.5]}


def test_lists_that_cannot_be_used(lgt):
    pd.DataFrame({"id": [1, 2], "x": [[1.0], [np.inf]]}).to_parquet(FILE)
    lgt(*START, refused="row 2: column 'x' is infinite")
    lgt(*START, "--id", "x", refused="column 'x' holds lists")


def test_a_wide_table_is_summed_up(lgt):
    table = pd.DataFrame(np.ones((2, 200))).add_prefix("gene ").assign(id=[1, 2], site="a")
    table.to_parquet(FILE)
    assert "201 columns, from gene 0 to site (number: 200, text: 1)." in lgt(*START)
    assert len(json.loads((FOLDER / "items.json").read_bytes())["features"]) == 201
