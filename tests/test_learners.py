"""A user's learner gets the user's data, and a model that fails is reported."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.feature_selection import SelectKBest
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neighbors import LocalOutlierFactor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import lgt
from benchmarks.corpora import topics
from lgt.hypotheses import HypothesisClass

N = 400
RNG = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "site": RNG.choice(list("ABCDE"), N),
        "id": [f"{i:04}" for i in RNG.permutation(N)],
        "dose": RNG.normal(size=N),
        "age": np.where(np.arange(N) == 7, np.nan, RNG.normal(size=N)),
    },
    index=RNG.permutation(N),
)
Y = np.where(TABLE.dose > 0.3, "ill", "well")
CLASSES = ["well", "ill"]


def cost(X, y, method, kind="verify", classes=None):
    result = lgt.recover(X, lgt.Oracle.simulated(y, kind, classes), method)
    assert result.labels.tolist() == list(y)
    return result.queries


def in_session(X, y, method):
    session = lgt.Session(X, "verify", CLASSES, method)
    while queries := session.ask():
        session.tell([(y[query.rows] == query.label).all() for query in queries])
    assert session.result().labels.tolist() == list(y)
    return session.queries


WAYS = {
    "verify": lambda X, y, h: cost(X, y, lgt.Guided(h), "verify", CLASSES),
    "or": lambda X, y, h: cost(X, y, lgt.Guided(h, max_pool=8), "or", CLASSES),
    "histogram": lambda X, y, h: cost(X, y, lgt.Guided(h), "histogram", CLASSES),
    "capped": lambda X, y, h: cost(X, y, lgt.Guided(h, max_rounds=4), "verify", CLASSES),
    "with a prior": lambda X, y, h: cost(X, y, lgt.Guided(h, 0.4, None, 4), "verify", CLASSES),
    "Algorithm 1": lambda X, y, h: cost(X, y, lgt.AdpLGT(4, h), "verify", CLASSES),
    "session": lambda X, y, h: in_session(X, y, lgt.Guided(h, max_rounds=5)),
}
each_way = pytest.mark.parametrize("way", WAYS.values(), ids=WAYS)


@each_way
def test_a_learner_is_taught_the_users_rows_and_labels(way):
    lessons = []

    class Spy(BaseEstimator):
        def fit(self, X, y):
            lessons.append((X, y))

        def predict(self, X):
            return np.where(X["dose"] > 0.3, "ill", "well")

    way(TABLE, Y, Spy())
    assert len(lessons) > 1
    for X, y in lessons[1:]:  # the first is the trial, on made-up labels
        pd.testing.assert_frame_equal(X, TABLE.loc[X.index])
        assert y.tolist() == Spy().predict(X).tolist()


@pytest.mark.parametrize("way", ["verify", "capped", "with a prior", "Algorithm 1", "session"])
def test_a_frozen_classifier_is_used_whatever_the_order_of_its_classes(way):
    X = TABLE[["dose"]]
    frozen = FrozenEstimator(LogisticRegression(C=1e6).fit(X, Y))
    assert WAYS[way](X, Y, frozen) < N / 3


@pytest.mark.parametrize("columns", [([2], [0]), (["dose"], ["site"])])
def test_a_column_transformer_picks_the_users_columns(columns):
    steps = make_column_transformer((StandardScaler(), columns[0]), (OneHotEncoder(), columns[1]))
    first = cost(steps.fit_transform(TABLE), Y, lgt.Guided(LogisticRegression()))
    assert cost(TABLE, Y, lgt.Guided(make_pipeline(steps, LogisticRegression()))) <= 1.25 * first
    assert first < N / 4


@pytest.mark.parametrize("form", [list, pd.Series, np.array])
def test_a_text_pipeline_learns_its_vocabulary_from_every_row(form):
    texts, y = topics(600, 0, on_topic=0.5, vocabulary=1000)
    steps = TfidfVectorizer(min_df=3), TruncatedSVD(10, random_state=0)
    first = cost(make_pipeline(*steps).fit_transform(texts), y, lgt.Guided(LogisticRegression()))
    pipeline = make_pipeline(*steps, LogisticRegression())
    assert cost(form(texts), y, lgt.Guided(pipeline)) <= 1.25 * first < 100


def test_a_step_that_needs_labels_is_fitted_to_the_true_ones():
    X = np.random.default_rng(0).normal(size=(N, 40))
    pipeline = make_pipeline(StandardScaler(), SelectKBest(k=1), LogisticRegression())
    assert cost(X, X[:, 31] > 0, lgt.Guided(pipeline)) < 80


def test_algorithm_1_records_hypotheses_that_take_the_users_rows():
    texts, y = topics(300, 0)
    method = lgt.AdpLGT(2, make_pipeline(TfidfVectorizer(), LogisticRegression()))
    for side in lgt.recover(texts, lgt.Oracle.simulated(y), method).sides[1:]:
        assert (side.hypothesis([texts[i] for i in side.items]) == side.guess).all()


def test_a_sparse_matrix_reaches_the_learner_whole():
    shapes = set()

    class Spy(LogisticRegression):
        def fit(self, X, y):
            shapes.add((sparse.issparse(X), X.shape[1]))
            return super().fit(X, y)

    cost(sparse.coo_array(np.eye(N)), Y, lgt.Guided(Spy(), max_rounds=3))
    assert shapes == {(True, N)}


@pytest.mark.parametrize(
    ("columns", "learner"),
    [
        (list(TABLE), LogisticRegression()),
        (["dose", "age"], LogisticRegression()),  # one value is missing
        (list(TABLE), make_pipeline(StandardScaler(), LogisticRegression())),
        (list(TABLE), LinearRegression()),
        (list(TABLE), LogisticRegression(class_weight={0: 1, 1: 2})),
    ],
)
def test_a_learner_that_cannot_take_the_table_or_its_labels_gets_them_encoded(columns, learner):
    assert cost(TABLE[columns], Y, lgt.Guided(learner)) < 0.6 * N


def test_a_bare_classifier_never_takes_an_id_for_a_number():
    method = lgt.Guided(LogisticRegression())
    assert cost(TABLE[["id", "dose"]], Y, method) == cost(TABLE[["dose"]], Y, method)


class Mute(LogisticRegression):
    def predict_proba(self, X):
        raise RuntimeError("no chances today")


def by_position(column):
    return make_pipeline(make_column_transformer(("passthrough", [column])), LogisticRegression())


@pytest.mark.parametrize(
    ("learner", "message"),
    [
        (Mute(), "Mute cannot .* predict .*RuntimeError: no chances today"),
        (LocalOutlierFactor(), "learner must be"),
        (by_position(0), "as given .*could not convert string"),
        (by_position(3), "as given .*NaN"),
        (make_pipeline(PCA(50), LogisticRegression()), "as given .*encoded .*n_components=50"),
        (
            FrozenEstimator(
                HistGradientBoostingClassifier(max_iter=1).fit(np.eye(8), ["cat", "dog"] * 4)
            ),
            "the label 'cat' .*not one of the classes",
        ),
    ],
)
def test_a_learner_that_cannot_serve_is_refused_before_any_query(learner, message):
    oracle = lgt.Oracle(lambda rows, label: pytest.fail("a query was spent"), classes=CLASSES)
    for method in lgt.Guided(learner), lgt.AdpLGT(learner=learner):
        with pytest.raises(lgt.InputError, match=message):
            lgt.recover(TABLE, oracle, method)
    with pytest.raises(lgt.InputError, match=message):
        lgt.Session(TABLE, classes=CLASSES, method=lgt.Guided(learner))


@each_way
@pytest.mark.parametrize("stage", ["fit", "predict"])
def test_a_later_failure_gives_one_warning_with_its_cause(way, stage):
    fits = []

    class Flaky(BaseEstimator):
        def fit(self, X, y):
            fits.append(y)
            self.check("fit")

        def predict(self, X):
            self.check("predict")
            return np.full(len(X), "ill")

        def check(self, now):
            if now == stage and len(fits) > 1:
                raise OSError("the licence\nserver is down")

    with pytest.warns(lgt.ModelWarning, match="Flaky failed .OSError: the licence server") as seen:
        way(TABLE, Y, Flaky())
    assert len(seen) == 1


def test_a_failing_default_model_is_named(monkeypatch):
    monkeypatch.setattr(HistGradientBoostingClassifier, "fit", lambda *_: 1 / 0)
    with pytest.warns(lgt.ModelWarning, match="default boosting model .*ZeroDivision") as seen:
        assert cost(TABLE, Y, lgt.Guided()) < 60
    assert len(seen) == 1


def test_guided_uses_a_class_of_the_users_own():
    class Disc(HypothesisClass):
        def erm(self, X, y):
            radius = np.hypot(*X[y == 1].T).max(initial=0)
            return lambda X: (np.hypot(*X.T) <= radius).astype(int)

        def vc_dimension(self, dim):
            return 1

        def labellings(self, n, dim):
            raise NotImplementedError

    X = np.random.default_rng(0).normal(size=(2000, 2))
    assert cost(X, np.hypot(*X.T) < 1.2, lgt.Guided(Disc())) < 200


def test_guided_takes_its_rate_from_sparse():
    y = np.arange(5000) % 1000 == 3
    told, blind = lgt.Guided(lgt.Sparse(5), max_rounds=2), lgt.Guided(max_rounds=2)
    assert cost(y * 0, y, told, "or") < 200 < cost(y * 0, y, blind, "or")


@pytest.mark.parametrize(
    ("X", "method", "message"),
    [
        (np.eye(3), lgt.Guided(lgt.Sparse(1), prior=0.1), "give one"),
        (np.eye(3, 2001), lgt.Guided(lgt.Halfspace()), "up to 2,000 features"),
        (sparse.eye_array(3, 300), lgt.OneRound(), "wide sparse matrix"),
    ],
)
def test_a_class_that_cannot_be_used_is_refused(X, method, message):
    with pytest.raises(lgt.InputError, match=message):
        cost(X, [0, 1, 0], method, "histogram")
