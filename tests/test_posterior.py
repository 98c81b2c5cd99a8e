"""Belief propagation, calibration, and the posterior that they make."""

from itertools import product

import numpy as np
import pytest

import lgt
from engines import engine_for, pools_of
from lgt.guided.calibration import Calibration
from lgt.guided.deduction import YesNoLog
from lgt.guided.models.linear import Linear
from lgt.guided.propagation import Messages
from lgt.queries import Pools

RISK = np.array([0.2, 0.3, 0.4, 0.25, 0.35, 0.3])
FAILED = [0, 1, 2], [2, 3], [3, 4, 5], [0, 1, 2, 5]  # the last adds nothing to the first


def enumerated():
    ys = [y for y in product([0, 1], repeat=6) if all(np.take(y, pool).any() for pool in FAILED)]
    return np.average(ys, axis=0, weights=np.where(ys, RISK, 1 - RISK).prod(axis=1))


def test_propagation_is_exact_when_the_failed_pools_form_no_loop():
    log, before = YesNoLog(6, 2), np.array([1 - RISK, RISK])
    log.absorb(pools_of(*FAILED), np.zeros(4, dtype=bool))
    after = before * Messages(log.failures.minimal()).likelihood(before)
    assert after[1] / after.sum(axis=0) == pytest.approx(enumerated(), abs=0.01)


def test_the_posterior_is_exact_once_other_items_have_borne_the_prior_out():
    others = np.repeat(RISK, 400)
    risk = np.append(RISK, others)
    engine = engine_for(risk, lgt.Guided(prior=risk), "or")
    engine.log.grant(np.arange(6, len(risk)), 1 * (np.arange(2400) % 400 < 400 * others))
    engine.log.absorb(pools_of(*FAILED), np.zeros(4, dtype=bool))
    assert engine.chances()[:6, 1] == pytest.approx(enumerated(), abs=0.01)


@pytest.mark.parametrize("told", [0.01, 0.9, 0.21])
def test_a_refuted_prior_moves_to_the_rate_found_for_items_not_yet_asked_too(told):
    engine = engine_for(np.zeros(2000), lgt.Guided(prior=told), "or")
    engine.log.ask([pools := Pools.singly(np.arange(1000), 0)])
    engine.log.absorb(pools, np.arange(1000) >= 200)
    assert engine.chances()[-1, 1] == pytest.approx(0.2, abs=0.01)


@pytest.mark.parametrize("surprises", [0, 0.1])
def test_calibration_finds_the_weights_and_the_surprises_behind_the_labels(surprises):
    rng = np.random.default_rng(0)
    m, theta = 20_000, np.array([0.5, -1.0, 0.0])
    scores = rng.normal(0, 4, size=(3, 4, m))
    y = (np.tensordot(theta, scores, 1) + rng.gumbel(size=(4, m))).argmax(axis=0)
    y = np.where(rng.random(m) < surprises, rng.integers(4, size=m), y)
    calibration = Calibration(np.ones(3), np.ones(3), np.full(3, -np.inf))
    for _ in range(3):
        calibration.fit(scores, np.eye(4)[:, y])
    assert calibration.theta == pytest.approx(theta, abs=0.05)
    assert calibration.surprises == pytest.approx(surprises, abs=0.01)


@pytest.mark.parametrize("seed", range(3))
def test_far_flips_do_not_turn_a_sharp_halfspace_around(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(400_000, 2))
    clean = X @ rng.normal(size=2) > 0.3
    y = (clean ^ (rng.random(len(X)) < 0.03)).astype(int)
    model, unseen = Linear(X, 2), np.arange(399_000, 400_000)
    for count in np.geomspace(100, 399_000, 25).astype(int):
        model.fit(np.arange(count), y[:count])
        assert (model.scores(unseen).argmax(axis=0) == clean[unseen]).mean() > 0.9
    assert np.exp(-abs(np.diff(model.scores(unseen), axis=0))).min() == pytest.approx(0.031, 0.1)
