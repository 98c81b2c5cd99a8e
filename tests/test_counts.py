from dataclasses import dataclass, field
from itertools import count

import numpy as np
import pytest

import lgt
from lgt.guided.counts import Counts
from lgt.guided.evidence import UNKNOWN
from lgt.guided.method import Guided
from lgt.hypotheses import Halfspace
from lgt.queries import Pools
from lgt.search.counting import Detecting


@dataclass
class Fixed:
    """A forecast that never changes its mind."""

    chances: np.ndarray
    informed: bool = False
    shown: list = field(default_factory=list)

    def __call__(self, labels, rows=slice(None)):
        self.shown.append(labels != UNKNOWN)
        return self.chances[rows]


def binary(p):
    return np.column_stack([1 - p, p])


def run(y, forecast, max_pool=None, max_rounds=None, granted=0):
    """Each round's groups with their answers, once the labels are checked."""
    K = forecast.chances.shape[1]
    oracle, rng = lgt.Oracle.simulated(y, "histogram", range(K)), np.random.default_rng(0)
    evidence, rounds = Counts(len(y), K, "histogram"), []
    evidence.grant(np.arange(granted), y[:granted])
    for done in count():
        if (evidence.labels != UNKNOWN).all():
            assert (evidence.labels == y).all()
            return rounds
        assert done != max_rounds
        groups = evidence.next_round(forecast, rng, max_pool, max_rounds and max_rounds - done)
        rounds.append([(pools, oracle.answer(pools)) for pools in groups])
        for pools, answers in rounds[-1]:
            assert 1 <= pools.sizes.min() <= pools.sizes.max() <= (max_pool or len(y))
            evidence.absorb(pools, answers)


def queries(rounds):
    return sum(len(pools) for groups in rounds for pools, _ in groups)


def unaided(y):
    return lgt.recover(y, lgt.Oracle.simulated(y, "histogram"), Detecting()).queries


@pytest.mark.parametrize("max_rounds", [1, 2, 3, 5, 14, None])
@pytest.mark.parametrize("max_pool", [1, 2, 7, 100, None])
def test_caps_hold_whatever_the_forecast_says(max_pool, max_rounds):
    rng = np.random.default_rng([max_pool or 0, max_rounds or 0])
    for n, K in [(1, 2), (9, 3), (200, 2), (1500, 2), (1500, 5)]:
        y = rng.choice(K, n, p=rng.dirichlet(np.full(K, 0.5)))
        forecast = Fixed(rng.dirichlet(np.full(K, 0.02), n), informed=bool(rng.integers(2)))
        run(y, forecast, max_pool, max_rounds, granted=rng.choice([0, n // 5]))


def test_good_chances_save_much_and_bad_ones_cost_little():
    ratios = []
    for rng in map(np.random.default_rng, range(4)):
        p = rng.beta(0.02, 0.4, 30_000)
        y = 1 * (rng.random(len(p)) < p)
        good = Fixed(binary(p), informed=True)
        useless = Fixed(binary(np.full(len(y), y.mean())))
        wrong = Fixed(binary(rng.beta(0.05, 0.05, len(y))))
        ratios.append(np.array([queries(run(y, f)) for f in (good, useless, wrong)]) / unaided(y))
    assert (np.mean(ratios, axis=0) < [0.5, 1.03, 1.2]).all()


def test_the_forecast_sees_a_fair_sample():
    rng = np.random.default_rng(2)
    p = np.where(np.arange(20_000) % 2, 0.1, 1e-6)
    forecast = Fixed(binary(np.where(np.arange(20_000) % 4 > 1, p, 1 - p)))
    run(1 * (rng.random(20_000) < forecast.chances[:, 1]), forecast)
    # The easy items are proved first, yet make up half of every sample, within four deviations.
    assert len({shown.sum() for shown in forecast.shown}) > 1
    for shown in forecast.shown:
        assert abs(shown[::2].sum() - shown[1::2].sum()) <= 4 * shown.sum() ** 0.5


@pytest.mark.parametrize("max_pool", [3, None])
def test_answers_alone_rebuild_the_state_even_in_pieces(max_pool):
    rng = np.random.default_rng(3)
    y = rng.choice(3, 300, p=[0.9, 0.05, 0.05])
    evidence = Counts(300, 3, "histogram")
    for groups in run(y, Fixed(rng.dirichlet([9, 1, 1], 300)), max_pool):
        for pools, answers in groups:
            if pools.design is not None:
                evidence.absorb(pools, answers)
                continue
            for j in rng.permutation(len(pools)):
                piece = Pools.between(pools.items, pools.cuts[[j]], pools.cuts[[j + 1]])
                evidence.absorb(piece, answers[[j]])
    assert (evidence.labels == y).all()


def test_contradictions_change_nothing():
    evidence = Counts(6, 2, "histogram")
    evidence.absorb(Pools(np.arange(6), np.array([0, 6])), np.array([[5, 1]]))
    with pytest.raises(lgt.Contradiction):  # each is possible, but not both
        evidence.absorb(Pools.singly(np.array([0, 1])), np.array([[0, 1], [0, 1]]))
    evidence.absorb(Pools.singly(np.array([1])), np.array([[0, 1]]))
    with pytest.raises(lgt.Contradiction):
        evidence.absorb(Pools.singly(np.array([0])), np.array([[0, 1]]))
    assert evidence.labels.tolist() == [0, 1, 0, 0, 0, 0]


def test_chances_follow_the_counts():
    evidence = Counts(6, 3, "histogram")
    evidence.grant(np.array([4]), np.array([2]))
    evidence.absorb(Pools(np.arange(4), np.array([0, 4])), np.array([[3, 1, 0]]))
    chances = evidence.chances(Fixed(np.full((6, 3), 1 / 3)))
    assert np.allclose(chances, [[0.75, 0.25, 0]] * 4 + [[0, 0, 1], [1 / 3] * 3])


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
