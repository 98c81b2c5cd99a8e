import numpy as np
import pytest

import lgt
from lgt.one_round import OneRound

SHAPE = (8000, 6)
FEATURES = {
    "gaussian": lambda rng: rng.normal(size=SHAPE),
    "log-normal": lambda rng: rng.lognormal(size=SHAPE),
    "cauchy": lambda rng: rng.standard_cauchy(SHAPE),
    "integers": lambda rng: rng.poisson(2, SHAPE),
    "binary": lambda rng: rng.random(SHAPE) < 0.2,
    "rare indicators": lambda rng: np.c_[rng.normal(size=SHAPE), rng.random(SHAPE) < 0.003],
    "repeated rows": lambda rng: rng.normal(size=SHAPE)[rng.zipf(1.3, 8000) % 500],
    "repeated columns": lambda rng: np.c_[np.tile(rng.random((8000, 2)), 2), np.full(8000, 7)],
    "far from the origin": lambda rng: rng.normal(size=SHAPE) * np.logspace(-3, 6, 6) + 1e7,
}


def planted(X, share, rng):
    score = X @ (rng.normal(size=X.shape[1]) / np.where(X.std(axis=0) > 0, X.std(axis=0), 1))
    return score > np.quantile(score, 1 - share) + 1e-4


def run(X, y, queries=None):
    return lgt.recover(X, lgt.Oracle.simulated(y, "histogram"), OneRound(queries))


@pytest.mark.parametrize("share", [0.01, 0.4, 0.97])
@pytest.mark.parametrize("name", FEATURES)
def test_planted_halfspaces_are_recovered(name, share):
    rng = np.random.default_rng(0)
    X = FEATURES[name](rng).astype(float)
    y = planted(X, share, rng)
    result = run(X, y)
    assert (result.labels == y).all()
    assert (result.queries, result.rounds) == (3 * (X.shape[1] + 1), 1)
    assert result.status == "unproved"


@pytest.mark.parametrize("n", [0, 1, 2, 7])
@pytest.mark.parametrize("label", [0, 1])
def test_identical_rows_with_one_label(n, label):
    assert run(np.ones((n, 3)), np.full(n, label)).labels.tolist() == [label] * n


def test_labels_match_every_answer_even_when_the_queries_are_too_few():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(100, 2))
    y = planted(X, 0.5, rng)
    asked = []

    def answer(rows):
        asked.append(rows)
        return np.bincount(y[rows], minlength=2)

    # With most seeds, even three counts find the truth.
    result = lgt.recover(X, lgt.Oracle(answer, "histogram"), OneRound(3), seed=8)
    assert (result.labels != y).any()
    assert len(asked) == 3
    assert all(result.labels[rows].sum() == y[rows].sum() for rows in asked)
    assert result.work > 0
    assert not result.certified


def test_labels_that_are_no_halfspace_are_not_returned():
    X = np.random.default_rng(2).normal(size=(3000, 4))
    with pytest.raises(lgt.NoMatch):
        run(X, X[:, 0] * X[:, 1] > 0, 30)


def test_what_it_cannot_serve_is_refused():
    with pytest.raises(lgt.InputError, match="two classes"):
        run(np.eye(3), [0, 1, 2])
    with pytest.raises(lgt.InputError, match="features"):
        run(np.eye(300), np.arange(300) % 2)
    for queries in (0, 2.5, 10**6):
        with pytest.raises(lgt.InputError, match="queries"):
            OneRound(queries)
