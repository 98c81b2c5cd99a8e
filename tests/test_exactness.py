"""Every adaptive method proves every label, whatever the data and however poor the learner."""

import itertools

import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression, Perceptron
from sklearn.naive_bayes import CategoricalNB
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid, RadiusNeighborsClassifier

import lgt

# Some of these classifiers cannot learn from a few labels.
pytestmark = pytest.mark.filterwarnings(
    r"ignore:(\w*Neighbors|NearestCentroid|LinearDiscriminant|CategoricalNB):lgt.ModelWarning"
)

CLASSES = [lgt.Threshold(), lgt.Interval(), lgt.Rectangle(), lgt.Halfspace(), lgt.Sparse(2)]
SEARCHES = [
    lgt.Individual(),
    lgt.Dorfman(),
    lgt.Dorfman(3),
    lgt.Splitting(),
    lgt.Halving(),
    lgt.Detecting(),
]
QUICK = [
    *SEARCHES,
    lgt.AdpLGT(learner=lgt.Halfspace(), ell=2),
    lgt.Guided(lgt.Halfspace()),
    lgt.Guided(prior=0.01),
    lgt.Guided(prior=0.2, max_pool=4, max_rounds=3),
]
USELESS = DummyClassifier(strategy="uniform")
LEARNING = [
    *(lgt.AdpLGT(ell=3, learner=h) for h in CLASSES),
    *(lgt.AdpLGT(ell=2, learner=USELESS, search=search) for search in SEARCHES),
    *(lgt.Guided(h) for h in [*CLASSES, USELESS, Perceptron(), KNeighborsClassifier()]),
    lgt.AdpLGT(ell=2, learner=KNeighborsClassifier()),
    lgt.AdpLGT(ell=2, learner=LinearRegression()),
    lgt.AdpLGT(ell=2),
    lgt.Guided(),
    lgt.Guided(max_rounds=4),
    lgt.Guided(lgt.Halfspace(), max_pool=5),
    lgt.Guided(prior=0.0),
    lgt.Guided(prior=1.0),
]


def under_each_oracle(methods, kinds=("or", "verify", "histogram", "parity")):
    cases = [(method, kind) for method in methods for kind in method.oracles if kind in kinds]
    ids = [f"{method}-{kind}"[:110] for method, kind in cases]
    return pytest.mark.parametrize(("method", "kind"), cases, ids=ids)


def check(X, y, method, kind, seed=0):
    result = lgt.recover(X, lgt.Oracle.simulated(y, kind), method, seed=seed)
    assert result.certified
    assert result.labels.tolist() == list(y)
    assert result.history[-1, 1] == len(y)
    return result


@under_each_oracle([*QUICK, lgt.AdpLGT(learner=lgt.Halfspace(), sizes=None, ell=9)])
def test_every_labelling_of_up_to_eight_items(method, kind):
    rng = np.random.default_rng(0)
    for n in range(9):
        X = rng.normal(size=(n, 2))
        for y in itertools.product([0, 1], repeat=n):
            check(X, np.array(y, dtype=int), method, kind)


@pytest.mark.parametrize("kind", ["or", "verify", "histogram"])
@pytest.mark.parametrize("learner", [lgt.Interval(), lgt.Halfspace()], ids=str)
def test_every_labelling_when_each_stage_learns(kind, learner):
    X = np.random.default_rng(0).normal(size=(8, 1))
    for y in itertools.product([0, 1], repeat=8):
        check(X, y, lgt.AdpLGT(learner=learner, sizes=[2, 3, 0, 3]), kind)


@under_each_oracle([*QUICK, *LEARNING])
def test_awkward_data(method, kind):
    rng = np.random.default_rng(1)
    n = 40
    x = rng.normal(size=n)
    random, shuffled = rng.random(n) < 0.3, rng.permutation(n)
    for X, y in [
        (x[:0], random[:0]),
        (x[:1], [True]),
        (x[:2], [False, True]),
        (x, np.zeros(n, dtype=int)),
        (x, np.ones(n, dtype=int)),
        (x, np.arange(n) == 17),
        (x.round(), random),
        (np.full(n, 0.1), random),
        (pd.DataFrame({"x": x}, index=shuffled), pd.Series(x > 0, shuffled)),
    ]:
        check(X, y, method, kind)


@under_each_oracle([*QUICK, *LEARNING])
def test_queries_are_the_calls_to_a_users_function(method, kind):
    rng = np.random.default_rng(2)
    X, y = rng.normal(size=(1500, 1)), np.where(rng.random(1500) < 0.03, "sick", "well")
    calls = []

    def answer(rows, label=None):
        calls.append(len(rows))
        assert len(set(rows.tolist())) == len(rows) > 0
        sick = int((y[rows] == "sick").sum())
        if kind == "verify":
            return (y[rows] == label).all()
        return {"or": sick > 0, "parity": sick % 2, "histogram": [len(rows) - sick, sick]}[kind]

    result = lgt.recover(X, lgt.Oracle(answer, kind, classes=["well", "sick"]), method)
    assert result.labels.tolist() == y.tolist()
    assert result.queries == len(calls) >= result.rounds > 0
    assert max(calls) <= (getattr(method, "max_pool", None) or 1500)


@under_each_oracle(
    [
        *SEARCHES,
        lgt.AdpLGT(ell=3),
        lgt.Guided(),
        lgt.Guided(USELESS),
        lgt.Guided(Perceptron(), max_pool=6, max_rounds=5),
    ],
    kinds=("verify", "histogram"),
)
def test_several_classes_of_any_type(method, kind):
    rng = np.random.default_rng(3)
    X = rng.normal(size=(300, 2))
    names = ["a", 7, (1, 2), "None", 2.5]
    y = [names[c] for c in np.digitize(X[:, 0] + rng.normal(0, 0.2, 300), [-1, 0, 1])]
    y[5] = names[4]
    check(X, y, method, kind)
    check(X[:9], ["only"] * 9, method, kind)


@pytest.mark.parametrize(
    "learner",
    [NearestCentroid(), LinearDiscriminantAnalysis(), CategoricalNB(), RadiusNeighborsClassifier()],
    ids=str,
)
def test_a_classifier_that_fails_on_few_labels_does_not_end_the_run(learner):
    for seed in range(3):
        X = np.random.default_rng(seed).poisson([0.2, 3], size=(150, 2))
        for method in (
            lgt.Guided(learner),
            lgt.Guided(learner, max_rounds=5),
            lgt.AdpLGT(9, learner),
        ):
            check(X, X[:, 0] > 0, method, "verify", seed)
