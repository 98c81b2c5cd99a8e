"""Labels and priors are never read against the wrong rows."""

import numpy as np
import pandas as pd
import pytest

import lgt

SHUFFLED = pd.DataFrame({"x": [0.0, 1, 2]}, index=[2, 0, 1])


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("y", lambda s: lgt.recover(SHUFFLED, lgt.Oracle.simulated(s))),
        (
            "prior",
            lambda s: lgt.recover(SHUFFLED, lgt.Oracle.simulated([0, 1, 1]), lgt.Guided(prior=s)),
        ),
        (
            "prior",
            lambda s: lgt.Session(
                SHUFFLED.x, method=lgt.Guided(prior=pd.DataFrame({0: 1 - s, 1: s}))
            ),
        ),
        ("known", lambda s: lgt.Session(SHUFFLED, known=s)),
    ],
)
def test_a_series_in_another_order_is_refused_until_it_is_reindexed(name, call):
    values = pd.Series([1, 1, 0])
    with pytest.raises(lgt.InputError, match=f"{name} and X have different indexes"):
        call(values)
    call(values.reindex(SHUFFLED.index))


@pytest.mark.parametrize(
    ("index", "known", "proved"),
    [
        ([0, 1, 2], {2: 1}, [False, False, True]),
        (["c", "a", "b"], {"a": 1}, [False, True, False]),
        (["c", "a", "b"], {0: 1}, [True, False, False]),
        ([30, 1, 0], {30: 1, 0: 1}, [True, False, True]),
    ],
)
def test_a_key_of_known_names_the_one_row_that_it_can(index, known, proved):
    assert lgt.Session(SHUFFLED.set_axis(index), known=known).proved.tolist() == proved


@pytest.mark.parametrize(
    ("index", "known", "message"),
    [
        ([2, 0, 1], {0: 1}, "one row by position, and another by the index"),
        (["a", "a", "b"], {"a": 1}, "'a', which is not once in the index"),
        ([7, 8, 9], {7: 1, 0: 1}, "0, which is not once in the index"),
    ],
)
def test_a_key_of_known_that_names_no_one_row_is_refused(index, known, message):
    with pytest.raises(lgt.InputError, match=message):
        lgt.Session(SHUFFLED.set_axis(index), known=known)


def test_a_priors_columns_are_read_by_the_names_of_the_classes():
    prior = pd.DataFrame({"ill": [0.1, 0.3], "well": [0.9, 0.7]})
    session = lgt.Session([1, 2], classes=["well", "ill"], method=lgt.Guided(prior=prior))
    assert session.chances() == pytest.approx(np.array([[0.9, 0.1], [0.7, 0.3]]))
