"""Text, vectors, sparse matrices and pipelines: queries, time and peak memory."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import lgt
from benchmarks import corpora, data
from benchmarks.queries import runs
from benchmarks.report import Table, main
from benchmarks.speed import Cost, _peak, apart, shown
from lgt.queries import Kind

SEEDS = 3
TEXTS: dict[str, data.Source] = {
    "two topics": partial(corpora.topics, 1500),
    "five topics": partial(corpora.topics, 1500, K=5),
    "three keywords": partial(corpora.keywords, 1500),
    "tweets, by phone": partial(corpora.tweets, 1500),
}


def _transformed(source: data.Source, steps: list[Any]) -> data.Source:
    def draw(seed: int) -> data.Data:
        X, y = source(seed)
        return make_pipeline(*steps).fit_transform(X), y

    return draw


def text() -> Table:
    """The default on 1,500 raw texts, against TF-IDF with logistic regression"""
    yield "texts", "default", "TF-IDF first", "ratio", "no learning"
    for name, source in TEXTS.items():
        ours = runs(source, "verify", lgt.Guided(), SEEDS)
        tf_idf = _transformed(source, [TfidfVectorizer()])
        theirs = runs(tf_idf, "verify", lgt.Guided(LogisticRegression()), SEEDS)
        none = runs(source, "verify", lgt.Splitting(), SEEDS)
        yield name, ours.shown(), theirs.shown(), f"{ours.mean / theirs.mean:.2f}", none.shown()


def pipelines() -> Table:
    """A pipeline that ends in logistic regression, against transforming first"""
    yield "data", "steps", "pipeline", "transformed first", "ratio"
    words = TfidfVectorizer()
    numbers = make_pipeline(SimpleImputer(), StandardScaler())
    columns = make_column_transformer(
        (numbers, make_column_selector(dtype_include="number")), remainder=OneHotEncoder()
    )
    cases: list[tuple[str, data.Source, list[Any]]] = [
        ("two topics", TEXTS["two topics"], [words]),
        ("five topics", TEXTS["five topics"], [words, TruncatedSVD(20, random_state=0)]),
        ("tweets, by phone", TEXTS["tweets, by phone"], [words]),
        ("crashes", data.public("crashes"), [columns]),
    ]
    for name, source, steps in cases:
        whole = make_pipeline(*steps, LogisticRegression())
        ours = runs(source, "verify", lgt.Guided(whole), SEEDS)
        first = runs(_transformed(source, steps), "verify", lgt.Guided(whole[-1]), SEEDS)
        names = ", ".join(type(step).__name__ for step in steps)
        yield name, names, ours.shown(), first.shown(), f"{ours.mean / first.mean:.2f}"


def _tf_idf(on_topic: float) -> data.Data:
    texts, y = corpora.topics(20_000, data.FIRST_SEED, 2, on_topic, vocabulary=60_000, length=60)
    X = TfidfVectorizer(max_features=50_000).fit_transform(texts)
    assert X.shape == (20_000, 50_000)
    return X, y


def _recover(draw: Callable[[], data.Data], kind: Kind) -> tuple[int, Cost]:
    X, y = draw()
    start = time.perf_counter()
    result = lgt.recover(X, lgt.Oracle.simulated(y, kind))
    assert np.array_equal(result.labels, y)
    return result.queries, (time.perf_counter() - start, _peak())


def wide() -> Table:
    """`lgt.recover(X, oracle)` on wide inputs"""
    yield "data", "oracle", "queries", "time and memory"
    vectors = partial(corpora.embeddings, 50_000, data.FIRST_SEED)
    cases: list[tuple[str, Callable[[], data.Data], Kind]] = [
        ("TF-IDF, 20,000 × 50,000, clear topics", partial(_tf_idf, 0.3), "verify"),
        ("TF-IDF, 20,000 × 50,000, faint topics", partial(_tf_idf, 0.03), "verify"),
        ("TF-IDF, 20,000 × 50,000, faint topics", partial(_tf_idf, 0.03), "histogram"),
        ("embeddings, 50,000 × 768", vectors, "verify"),
        ("embeddings, 50,000 × 768, 5% flips", partial(vectors, flips=0.05), "verify"),
        ("embeddings, 50,000 × 768, 5% flips", partial(vectors, flips=0.05), "histogram"),
    ]
    for name, draw, kind in cases:
        queries, cost = apart(_recover, draw, kind)
        yield name, kind, f"{queries:,}", shown(cost)


if __name__ == "__main__":
    main(__doc__, text, pipelines, wide)
