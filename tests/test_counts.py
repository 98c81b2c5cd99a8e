import numpy as np
import pytest

import lgt
from engines import Rates, cost, engine_for, run
from lgt.guided.counts import CountLog
from lgt.guided.method import Guided
from lgt.hypotheses import Halfspace
from lgt.queries import Pools
from lgt.search.counting import Detecting


def unaided(y):
    return lgt.recover(y, lgt.Oracle.simulated(y, "histogram"), Detecting()).queries


@pytest.mark.parametrize("max_rounds", [1, 2, 3, 5, 14, None])
@pytest.mark.parametrize("max_pool", [1, 2, 7, 100, None])
def test_caps_hold_whatever_the_forecast_says(max_pool, max_rounds):
    rng = np.random.default_rng([max_pool or 0, max_rounds or 0])
    for n, K in [(1, 2), (9, 3), (200, 2), (1500, 2), (1500, 5)]:
        y = rng.choice(K, n, p=rng.dirichlet(np.full(K, 0.5)))
        X, prior = rng.integers(8, size=(n, 1)), rng.dirichlet(np.full(K, 0.02), n)
        models = [(Rates(), None), (None, prior)][rng.integers(2)]
        known = range(rng.choice([0, n // 5]))
        run(y, Guided(*models, max_pool, max_rounds), "histogram", K, X, known)


def test_good_chances_save_much_and_bad_ones_cost_little():
    ratios = []
    for rng in map(np.random.default_rng, range(4)):
        p = rng.beta(0.02, 0.4, 30_000)
        y = 1 * (rng.random(len(p)) < p)
        methods = Guided(prior=p), Guided(Rates()), Guided(prior=rng.beta(0.05, 0.05, len(y)))
        ratios.append(np.array([cost(y, method, "histogram") for method in methods]) / unaided(y))
    assert (np.mean(ratios, axis=0) < [0.5, 1.03, 1.2]).all()


@pytest.mark.parametrize(
    ("rate", "rounds"), [(0.5, 2), (0.5, 3), (0.5, 8), (0.5, None), (0.05, 20)]
)
def test_useless_features_cost_about_what_detecting_does_at_any_cap(rate, rounds):
    rng = np.random.default_rng(5)
    X, y = rng.integers(8, size=(20_000, 1)), 1 * (rng.random(20_000) < rate)
    method = Guided(Rates(), max_rounds=rounds)
    assert np.mean([cost(y, method, "histogram", X=X, seed=s) for s in range(4)]) < 1.05 * unaided(
        y
    )


def test_flips_cost_little_more_than_if_the_halfspace_were_known_and_less_with_more_rounds():
    rng = np.random.default_rng(6)
    X, flipped = rng.normal(size=(30_000, 5)), rng.random(30_000) < 0.01
    oracle = lgt.Oracle.simulated((X.sum(axis=1) > 1) ^ flipped, "histogram")
    methods = [Guided(Halfspace(), max_rounds=rounds) for rounds in (2, 3, 4, 6, 10, None)]
    costs = [lgt.recover(X, oracle, method).queries for method in methods]
    assert costs == sorted(costs, reverse=True)
    assert costs[-1] < 1.1 * unaided(flipped)


def test_the_learner_sees_a_fair_sample():
    shown = []

    class Watched(Rates):
        def fit(self, X, y):
            shown.append(X[:, 0] % 2)
            return super().fit(X, y)

    strata = np.arange(20_000) % 4
    y = 1 * (np.random.default_rng(2).random(20_000) < np.array([0, 0.1, 1, 0.9])[strata])
    run(y, Guided(Watched()), "histogram", X=strata[:, None])
    # The easy items are proved first, yet make up half of every sample, within four deviations.
    assert max(map(len, shown)) > 500
    for hard in shown:
        assert abs(2 * hard.sum() - len(hard)) <= 4 * len(hard) ** 0.5


@pytest.mark.parametrize("max_pool", [3, None])
def test_answers_alone_rebuild_the_state_even_in_pieces(max_pool):
    rng = np.random.default_rng(3)
    y = rng.choice(3, 300, p=[0.9, 0.05, 0.05])
    log = CountLog(300, 3)
    for groups in run(y, Guided(None, rng.dirichlet([9, 1, 1], 300), max_pool), "histogram", 3):
        for pools, answers in groups:
            if pools.design is not None:
                log.absorb(pools, answers)
                continue
            for j in rng.permutation(len(pools)):
                piece = Pools.between(pools.items, pools.cuts[[j]], pools.cuts[[j + 1]])
                log.absorb(piece, answers[[j]])
    assert (log.labels == y).all()


def test_contradictions_change_nothing():
    log = CountLog(6, 2)
    log.absorb(Pools(np.arange(6), np.array([0, 6])), np.array([[5, 1]]))
    with pytest.raises(lgt.Contradiction):  # each is possible, but not both
        log.absorb(Pools.singly(np.array([0, 1])), np.array([[0, 1], [0, 1]]))
    log.absorb(Pools.singly(np.array([1])), np.array([[0, 1]]))
    with pytest.raises(lgt.Contradiction):
        log.absorb(Pools.singly(np.array([0])), np.array([[0, 1]]))
    assert log.labels.tolist() == [0, 1, 0, 0, 0, 0]


def test_chances_follow_the_counts():
    engine = engine_for(np.zeros(8), Guided(prior=np.full((8, 3), 1 / 3)), "histogram", 3)
    engine.log.grant(np.array([4, 5, 6]), np.array([2, 1, 0]))
    engine.log.absorb(Pools(np.arange(4), np.array([0, 4])), np.array([[3, 1, 0]]))
    assert np.allclose(engine.chances(), [[0.75, 0.25, 0]] * 4 + [*np.eye(3)[::-1], [1 / 3] * 3])


@pytest.mark.parametrize(("offset", "flips"), [(0.5, 0), (99, 0), (-99, 0), (0.5, 1), (0.5, 300)])
def test_the_opening_certifies_a_halfspace_and_gives_way_to_noise(offset, flips):
    rng = np.random.default_rng(4)
    X = rng.normal(size=(5000, 4))
    y = (X.sum(axis=1) > offset) ^ (np.arange(5000) < flips)
    result = lgt.recover(X, lgt.Oracle.simulated(y, "histogram"), Guided(learner=Halfspace()))
    assert result.certified
    assert (result.labels == y).all()
    assert flips or result.queries <= 4 * 5


def test_the_opening_searches_on_when_wrong_labels_match_its_counts(monkeypatch):
    X = np.arange(200.0)[:, None]
    y = 1 * (X[:, 0] >= 150)
    monkeypatch.setattr("lgt.one_round.method.Survey.decode", lambda self: (np.roll(y, -2), 1))
    result = lgt.recover(X, lgt.Oracle.simulated(y, "histogram"), Guided(learner=Halfspace()))
    assert (result.labels == y).all()
