"""Each default model learns, and together they learn from whatever users have."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

import lgt
from benchmarks.corpora import keywords, topics
from lgt.guided.models.defaults import default_models
from lgt.method import Task
from lgt_study.realdata import PUBLIC


def cost(X, y, method=None, kind="verify"):
    result = lgt.recover(X, lgt.Oracle.simulated(y, kind), method)
    assert np.array_equal(result.labels, y)
    return result.queries


def plane(dim, label):
    X = np.random.default_rng(0).normal(size=(800, dim))
    return X, label(*X.T[:2]).astype(int)


def blobs(n, dim, gap):
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=n)
    return rng.normal(size=(n, dim)) + gap * y[:, None], y


RING = plane(2, lambda a, b: np.hypot(a, b) > 1.2)


def beside_text(X, y):
    return pd.DataFrame(X).assign(remark=topics(len(X), 0)[0]), y


SKILLS = {
    "column forest": beside_text(*RING),
    "column halfspace": beside_text(*plane(5, lambda a, b: a > b)),
    "forest": RING,
    "boosting": RING,
    "graph": RING,
    "kernel": RING,
    "halfspace": plane(5, lambda a, b: a > b),
    "logistic": plane(5, lambda a, b: np.digitize(a + b, [-0.6, 0.6])),
    "dense linear": blobs(800, 300, 0.3),
    "dense forest": plane(300, lambda a, b: b > 0),
    "dense boosting": plane(300, lambda a, b: b > 0),
    "sparse linear": topics(800, 0),
    "sparse forest": keywords(800, 0),
}


@pytest.mark.parametrize("name", SKILLS)
def test_each_model_predicts_labels_that_it_was_not_shown(name):
    X, y = SKILLS[name]
    rng = np.random.default_rng(0)
    models = default_models(Task(X, "verify", y.max() + 1, rng), np.ones(len(y)), rng)
    assert models.keys() <= SKILLS.keys()
    models[name].fit(np.arange(400), y[:400])
    guess = models[name].scores(np.arange(400, 800)).argmax(axis=0)
    assert min((guess[y[400:] == c] == c).mean() for c in set(y)) > 0.8


def test_the_shuttles_anomalies_cost_under_200_queries():
    assert cost(*PUBLIC["shuttle"].load()) < 200  # of 49,097 rows, whose entropy is 18,241 bits


@pytest.mark.parametrize("corpus", [topics, keywords])
def test_raw_text_costs_no_more_than_tf_idf_with_logistic_regression(corpus):
    texts, y = corpus(800, 1)
    usual = cost(TfidfVectorizer().fit_transform(texts), y, lgt.Guided(LogisticRegression()))
    assert cost(texts, y) < usual


TEXTS, TOPIC = topics(500, 1, on_topic=0.6, vocabulary=600)
HAN = {letter: 0x4E00 + letter for letter in range(97, 123)} | {32: None}
VECTORS, GROUP = blobs(500, 24, 1)
FORMS = {
    "Cyrillic": ([t.translate({c: c + 975 for c in range(97, 123)}) for t in TEXTS], TOPIC),
    "no spaces": ([text.translate(HAN) for text in TEXTS], TOPIC),
    "tags": (pd.Series([text.split() for text in TEXTS]), TOPIC),
    "text with gaps": (pd.DataFrame({"id": range(500), "t": [None, *TEXTS[1:]]}), TOPIC),
    "a list of vectors": (list(VECTORS), GROUP),
    "sparse columns": (
        pd.DataFrame.sparse.from_spmatrix(TfidfVectorizer().fit_transform(TEXTS)),
        TOPIC,
    ),
    "vectors": (pd.DataFrame({"v": [None, *VECTORS[1:]]}), GROUP),
}


@pytest.mark.parametrize("form", FORMS)
def test_text_tags_and_vectors_are_learnt(form):
    assert cost(*FORMS[form]) < 130  # about 450 with no learning


@pytest.mark.parametrize(
    ("method", "kind"),
    [(lgt.AdpLGT(), "verify"), (lgt.Guided(max_rounds=6), "verify"), (lgt.Guided(), "histogram")],
)
def test_every_planner_learns_from_text(method, kind):
    assert cost(TEXTS, TOPIC, method, kind) < 0.6 * cost(np.zeros(500), TOPIC, method, kind)


def test_a_wide_sparse_matrix_is_never_made_dense():
    counts = TfidfVectorizer(norm=None).fit_transform(TEXTS)
    X = sparse.hstack([counts, sparse.coo_array((500, 500_000))])  # 2 GB if dense
    tracemalloc.start()
    try:
        assert cost(X, TOPIC, lgt.Guided(max_rounds=4)) < 200
        assert tracemalloc.get_traced_memory()[1] < 100e6
    finally:
        tracemalloc.stop()


def test_one_deciding_column_is_found_among_hundreds():
    assert cost(*plane(400, lambda a, b: b > 0.5)) < 160


@pytest.mark.parametrize(
    "method", [lgt.AdpLGT(), lgt.AdpLGT(learner=lgt.Halfspace()), lgt.Guided()], ids=str
)
def test_units_do_not_matter(method):
    X, y = plane(2, lambda a, b: a + b > 0.3)
    usual = cost(X, y, method)
    for moved in X * 1e-8, X + 1.7e9, X * [1e-315, 4e307]:
        assert cost(moved, y, method) < 1.3 * usual


@pytest.mark.parametrize("kind", ["verify", "histogram"])
def test_subnormal_numbers_beside_ordinary_ones_break_no_model(kind):
    X, y = plane(2, lambda a, b: a + b > 0.3)
    X = np.vstack([X[1:] * 1e-315, [1, 1]])
    for method in lgt.Guided(), lgt.Guided(lgt.Halfspace()), lgt.AdpLGT(learner=lgt.Halfspace()):
        cost(X, np.append(y[1:], 1), method, kind)
