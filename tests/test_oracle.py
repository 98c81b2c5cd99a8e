from collections import Counter

import numpy as np
import pandas as pd
import pytest

import lgt
from lgt.queries import Meter, Pools, drive, together


@pytest.mark.parametrize("kind", ["or", "verify", "histogram", "parity"])
def test_the_simulator_answers_as_the_definitions_say(kind):
    rng = np.random.default_rng(0)
    y = (rng.random(60) < 0.3).astype(int)
    label = {"or": 0, "verify": 1}.get(kind)
    pools = Pools(rng.integers(60, size=50), np.array([0, 1, 2, 4, 7, 8, 20, 50]), label)
    define = {
        "or": lambda part: not part.any(),
        "verify": lambda part: part.all(),
        "histogram": lambda part: [(part == 0).sum(), part.sum()],
        "parity": lambda part: part.sum() % 2,
    }[kind]
    expected = [define(y[pools.rows(j)]) for j in range(7)]
    assert lgt.Oracle.simulated(y, kind).answer(pools).tolist() == expected


@pytest.mark.parametrize(
    ("y", "classes"),
    [
        ([0, 0], [0, 1]),
        ([True], [False, True]),
        (["b", "a", "NA"], ["NA", "a", "b"]),
        (pd.Series([10, 9, 2.5], dtype=object), [2.5, 9, 10]),
        (pd.Series([True, True], dtype="boolean"), [False, True]),
        (pd.Categorical(["y", "x"]), ["x", "y"]),
    ],
)
def test_classes_come_from_the_labels(y, classes):
    assert lgt.Oracle.simulated(y).classes.tolist() == classes


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lgt.Oracle.simulated([0, 1], "xor"), "unknown oracle kind 'xor'"),
        (lambda: lgt.Oracle.simulated([0, 1, 2], "or"), "two classes"),
        (lambda: lgt.Oracle.simulated([0, np.nan]), "row position 1 is missing"),
        (lambda: lgt.Oracle.simulated(["a", None]), "row position 1 is missing"),
        (lambda: lgt.Oracle.simulated(["a", "c"], classes=["a", "b"]), "'c' at row position 1"),
        (lambda: lgt.Oracle.simulated(np.arange(5000)), "5,000 distinct labels"),
        (lambda: lgt.Oracle.simulated(np.eye(2)), "one column"),
        (lambda: lgt.Oracle([0, 1]), "Oracle.simulated"),
        (lambda: lgt.Oracle(print, classes=[1, 1]), "twice"),
        (lambda: lgt.Oracle(print, classes={"a", "b"}), "in order"),
        (lambda: lgt.Oracle(print, classes=3), "in order"),
        (lambda: lgt.Oracle(print, classes=[None, 1]), "missing"),
        (lambda: lgt.Oracle.simulated([[0], [1]]), "single values"),
        (lambda: lgt.recover([1], lgt.Oracle.simulated([0]), seed=-1), "seed must be"),
        (lambda: lgt.recover([1], lgt.Oracle.simulated([0]), progress=True), "progress must be"),
        (lambda: lgt.recover([1, 2, 3], lgt.Oracle.simulated([0, 1])), "3 rows"),
        (lambda: lgt.recover([1], lgt.Oracle.simulated([0], "parity")), "no default method"),
        (lambda: lgt.recover([1], lgt.Oracle.simulated([0]), lgt.Halving()), "'histogram'"),
        (lambda: lgt.recover([1], lgt.Oracle.simulated([0]), lgt.Guided), "method object"),
        (lambda: lgt.recover("my.csv", lgt.Oracle.simulated([0])), "array or a DataFrame"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(lgt.InputError, match=message):
        call()


@pytest.mark.parametrize(
    ("kind", "reply"),
    [("or", None), ("or", "no"), ("or", 2), ("verify", [True]), ("histogram", [1, 1])],
)
def test_a_reply_that_is_no_answer_is_refused(kind, reply):
    with pytest.raises(lgt.InputError, match="answer"):
        lgt.recover([[0.0]], lgt.Oracle(lambda *asked: reply, kind), lgt.Individual())


@pytest.mark.parametrize("count", [Counter, lambda labels: pd.Series(labels).value_counts()])
@pytest.mark.parametrize("classes", [["well", "ill"], [1, 0]])
def test_counts_that_name_their_classes_are_read_by_name(count, classes):
    y = np.array(classes)[np.random.default_rng(0).integers(2, size=60)]
    oracle = lgt.Oracle(lambda rows: count(y[rows]), "histogram", classes)
    assert lgt.recover(y, oracle, lgt.Halving()).labels.tolist() == y.tolist()


def test_a_date_is_asked_about_as_a_date():
    days = np.array(["2020-01-01", "2021-01-01"], dtype="datetime64[ns]")
    y = days[[0, 1, 1, 0]]
    oracle = lgt.Oracle(lambda rows, label: (pd.Series(y[rows]) == label).all(), "verify", days)
    assert (lgt.recover(np.zeros(4), oracle, lgt.Individual()).labels == y).all()


def test_independent_plans_share_their_rounds():
    def plan(rounds):
        for _ in range(rounds):
            yield [Pools.singly(np.arange(3), 0)]
        yield [Pools.singly(np.arange(0), 0)]
        return rounds

    meter = Meter()
    both = meter.watch(together([plan(2), plan(0), plan(5)]))
    assert drive(both, lgt.Oracle.simulated([0, 1, 0]).answer) == [2, 0, 5]
    assert (meter.queries, meter.rounds) == (21, 5)
