"""What holds of the guided engine under every oracle."""

import numpy as np
import pytest

import lgt
from engines import Rates, cost, draw, random_case, run

KINDS = ["or", "verify", "histogram"]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", KINDS)
def test_caps_hold_and_labels_are_exact_whatever_the_models_say(kind, seed):
    rng = np.random.default_rng(seed)
    for _ in range(40):
        y, *rest = random_case(rng, [1, 2, 3, 5, 20, 60, 200], [kind])
        run(y, *rest, known=np.flatnonzero(rng.random(len(y)) < rng.choice([0, 0, 0.3, 0.97])))


@pytest.mark.parametrize("kind", KINDS)
def test_no_items_need_no_round(kind):
    oracle = lgt.Oracle.simulated(np.zeros(0, dtype=int), kind, range(2))
    assert lgt.recover(np.zeros(0), oracle, lgt.Guided(prior=0.1, max_rounds=3)).rounds == 0


@pytest.mark.parametrize("rounds", [12, None])
@pytest.mark.parametrize("kind", KINDS)
def test_a_prior_and_a_learner_that_know_different_things_beat_either_alone(kind, rounds):
    rng = np.random.default_rng(0)
    X, prior = rng.integers(4, size=(20_000, 1)), rng.choice([0.1, 1e-4], 20_000, p=[0.25, 0.75])
    y, _ = draw(prior * np.where(X[:, 0], 0.001, 4), seed=1)
    both, *alone = (
        cost(y, lgt.Guided(*models, max_rounds=rounds), kind, X=X)
        for models in [(Rates(), prior), (Rates(), None), (None, prior)]
    )
    assert both < 0.9 * min(alone)
