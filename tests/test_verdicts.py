"""Deduction from yes/no answers, and rounds planned under caps."""

from itertools import combinations, product

import numpy as np
import pytest

from lgt.arrays import cuts_of
from lgt.errors import Contradiction
from lgt.guided.beliefs import Failures, believe
from lgt.guided.evidence import UNKNOWN
from lgt.guided.layers import two_round_design
from lgt.guided.verdicts import Verdicts
from lgt.oracle import Oracle
from lgt.queries import Pools


class Prior:
    informed = True

    def __init__(self, chances):
        self.chances = np.column_stack([1 - chances, chances]) if chances.ndim == 1 else chances

    def __call__(self, labels):
        return self.chances


class Rates:
    """Learns each class's rate within each stratum."""

    informed = False
    prior = None

    def __init__(self, strata, K=2):
        self.strata, self.K, self.shown = strata, K, []

    def __call__(self, labels):
        known = labels != UNKNOWN
        self.shown.append(labels[known])
        counts = np.full((self.strata.max() + 1, self.K), 0.5)
        np.add.at(counts, (self.strata[known], labels[known]), 1)
        return (counts / counts.sum(axis=1, keepdims=True))[self.strata]


def run(y, forecast, rounds, cap=None, kind="or", K=2, granted=()):
    """Every group asked and its answers, once the caps and the labels are checked."""
    oracle, rng = Oracle.simulated(y, kind, range(K)), np.random.default_rng(99)
    state, log = Verdicts(len(y), K, kind), []
    granted = np.array(granted, dtype=int)
    state.grant(granted, y[granted])
    for left in range(rounds or 2000, 0, -1):
        groups = state.next_round(forecast, rng, cap, left if rounds else None)
        assert bool(groups) == (state.labels == UNKNOWN).any()
        if not groups:
            break
        for pools in groups:
            assert 1 <= pools.sizes.min() <= pools.sizes.max() <= (cap or len(y))
            assert (state.labels[pools.items] == UNKNOWN).all()
        for pools in groups:
            log.append((pools, oracle.answer(pools)))
            state.absorb(*log[-1])
    assert state.labels.tolist() == y.tolist()
    return log


def cost(*args, **options):
    return sum(len(pools) for pools, _ in run(*args, **options))


def draw(risk, seed=0):
    """Labels with these risks, and their code length in bits."""
    y = (np.random.default_rng(seed).random(len(risk)) < risk).astype(int)
    return y, -np.log2(np.where(y, risk, 1 - risk)).sum()


def pools_of(*rows, label=0):
    return Pools(np.concatenate(rows), cuts_of([len(row) for row in rows]), label)


def random_case(rng, sizes):
    kind, K = [("or", 2), ("verify", 2), ("verify", 3), ("verify", 5)][rng.integers(4)]
    n = rng.choice(sizes)
    y = rng.choice(K, n, p=rng.dirichlet(np.full(K, rng.choice([0.05, 1]))))
    forecast = [
        Rates(rng.integers(3, size=n), K),
        Prior(rng.dirichlet(np.full(K, 0.2), n)),
        Prior(np.eye(K)[np.full(n, rng.integers(K))]),
        Prior(np.eye(K)[(y + 1) % K]),
        Prior(np.eye(K)[y] * 0.9 + 0.1 / K),
    ][rng.integers(5)]
    rounds, cap = rng.choice([1, 2, 3, 4, 7, 20, None]), rng.choice([1, 2, 3, 7, 32, None])
    return y, forecast, rounds, cap, kind, K


@pytest.mark.parametrize("seed", range(4))
def test_caps_hold_and_labels_are_exact_whatever_the_forecast(seed):
    rng = np.random.default_rng(seed)
    for _ in range(40):
        y, *rest = random_case(rng, [1, 2, 3, 5, 20, 60, 200])
        run(y, *rest, granted=np.flatnonzero(rng.random(len(y)) < rng.choice([0, 0, 0.3, 0.97])))


def test_no_items_need_no_round():
    assert run(np.zeros(0, dtype=int), Prior(np.zeros(0)), 3) == []


def test_deduction_agrees_with_brute_force_even_on_false_answers():
    rng, refused = np.random.default_rng(0), 0
    for _ in range(150):
        y, forecast, rounds, cap, kind, K = random_case(rng, [3, 5, 6])
        state, fitting = Verdicts(len(y), K, kind), np.array([*product(range(K), repeat=len(y))])
        for left in range(rounds or 9, 0, -1):
            groups = state.next_round(forecast, rng, cap, left)
            answers = [rng.random(len(pools)) < 0.4 for pools in groups]
            for pools, replies in zip(groups, answers, strict=True):
                for j, reply in enumerate(replies):
                    fitting = fitting[(fitting[:, pools.rows(j)] == pools.label).all(1) == reply]
            try:
                for pools, replies in zip(groups, answers, strict=True):
                    state.absorb(pools, replies)
            except Contradiction:
                assert not len(fitting)
                refused += 1
                break
            agreed = (fitting == fitting[0]).all(axis=0)
            assert state.labels.tolist() == np.where(agreed, fitting[0], UNKNOWN).tolist()
    assert refused > 10


def test_granted_labels_explain_pools_and_can_contradict_them():
    state = Verdicts(5, 2, "or")
    state.absorb(pools_of([0, 1], [2, 3, 4]), np.array([False, False]))
    state.grant(np.array([0, 2]), np.array([0, 1]))
    assert state.labels.tolist() == [0, 1, 1, UNKNOWN, UNKNOWN]
    with pytest.raises(Contradiction):
        state.grant(np.array([1]), np.array([0]))


@pytest.mark.parametrize("rounds", [3, 8])
def test_answers_absorbed_singly_and_shuffled_give_the_same_state(rounds):
    y, _ = draw(np.full(600, 0.05))
    forecast = Rates(np.zeros(600, dtype=int))
    log = run(y, forecast, rounds)
    whole, pieces = Verdicts(600, 2, "or"), Verdicts(600, 2, "or")
    for pools, answers in log[:-2]:
        whole.absorb(pools, answers)
        rows = [(pools_of(pools.rows(j)), answers[j : j + 1]) for j in range(len(pools))]
        for j in np.random.default_rng(0).permutation(len(rows)):
            pieces.absorb(*rows[j])
    assert (whole.labels == UNKNOWN).any()
    assert pieces.labels.tolist() == whole.labels.tolist()
    assert pieces.chances(forecast) == pytest.approx(whole.chances(forecast), abs=0.05)


def test_chances_are_exact_when_the_failed_pools_form_no_loop():
    risk = np.array([0.2, 0.3, 0.4, 0.25, 0.35, 0.3])
    rows = [0, 1, 2], [2, 3], [3, 4, 5], [0, 1, 2, 5]  # the last adds nothing to the first
    state = Verdicts(6, 2, "or")
    state.absorb(pools_of(*rows), np.zeros(4, dtype=bool))
    ys = np.array([y for y in product([0, 1], repeat=6) if all(np.take(y, r).any() for r in rows)])
    exact = np.average(ys, axis=0, weights=np.where(ys, risk, 1 - risk).prod(axis=1))
    assert state.chances(Prior(risk))[:, 1] == pytest.approx(exact, abs=0.01)


def test_a_refuted_forecast_moves_to_the_rate_found_for_items_not_yet_asked_too():
    possible = np.ones((2000, 2), dtype=bool)
    possible[:200, 0] = possible[200:1000, 1] = False
    none = Failures(*np.empty((3, 0), dtype=int))
    for told, mended in [(0.01, 0.2), (0.9, 0.2), (0.21, 0.21)]:
        forecast = np.tile([1 - told, told], (2000, 1))
        _, chances = believe(forecast, possible, *[np.arange(2000) < 1000] * 2, none)
        assert chances[-1, 1] == pytest.approx(mended, abs=0.005)


@pytest.mark.parametrize(("p", "per_item"), [(0.01, 0.1106), (0.05, 0.3730), (0.1, 0.5833)])
def test_two_round_design_meets_the_formula_for_large_n(p, per_item):
    assert two_round_design(10**6, p, 1000)[0] / 10**6 == pytest.approx(per_item, rel=0.01)


def test_two_round_design_prices_a_small_band_exactly():
    n, p = 8, 0.03
    expected, count, layers = two_round_design(n, p, 4)
    assert (count, layers) == (2, 1)
    assert expected == pytest.approx(2 + n * (1 - (1 - p) ** 4), rel=1e-3)


def test_queries_fall_towards_the_entropy_as_either_cap_rises():
    risk = np.random.default_rng(1).beta(0.5, 9.5, 5000)
    y, bits = draw(risk)
    by_rounds = [cost(y, Prior(risk), rounds) for rounds in (1, 2, 4, 8, 50)]
    by_pool = [cost(y, Prior(risk), 50, cap) for cap in (1, 2, 4, 16, None)]
    for costs in by_rounds, by_pool:
        assert costs[0] == len(y) and costs[-1] < 1.03 * bits
        assert all(a > b for a, b in combinations(costs, 2))
    assert by_rounds[1] < 0.32 * len(y)  # the best Dorfman pools take 0.3414


def test_likely_positives_are_pooled_under_verify_and_asked_alone_under_or():
    risk = np.full(1000, 0.97)
    y, bits = draw(risk)
    assert cost(y, Prior(risk), 5, kind="verify") < 1.4 * bits
    assert cost(y, Prior(risk), 5, kind="or") == 1000


@pytest.mark.parametrize("told", [1e-9, 0.002, 0.6])
def test_a_wrong_prior_is_corrected(told):
    y, bits = draw(np.full(4000, 0.05))
    assert cost(y, Prior(np.full(4000, told)), 12) < 1.25 * bits


@pytest.mark.parametrize("hand_picked", [0, 60])
def test_learning_on_the_way_beats_knowing_only_the_overall_rate(hand_picked):
    strata = np.arange(6000) // 1000
    y, _ = draw(np.where(strata == 5, 0.3, 0.002))
    forecast = Rates(strata)
    learnt = cost(y, forecast, 10, granted=np.flatnonzero(y)[:hand_picked])
    assert learnt < 0.85 * draw(np.full(6000, y.mean()))[1]


def test_the_forecast_is_shown_a_fair_sample():
    y, _ = draw(np.full(8000, 0.1))
    forecast = Rates(np.zeros(8000, dtype=int))
    run(y, forecast, 20)
    samples = [labels for labels in forecast.shown if len(labels) > 100]
    assert len(samples) > 3
    assert all(abs(s.mean() - 0.1) < 3 * np.sqrt(0.09 / len(s)) for s in samples)
