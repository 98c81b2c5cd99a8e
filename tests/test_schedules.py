import csv
import math
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import minimize

from lgt import InputError
from lgt.bounds import derived_exponent
from lgt.schedules import (
    best_ell,
    closed_form_schedule,
    geometric_sizes,
    optimal_schedule,
    pac_error,
    program_cost,
)

# Optima on which shooting, a grid dynamic programme and multistart SLSQP agree.
OPTIMA = list(csv.DictReader(Path(__file__).with_name("schedule_optima.csv").read_text().split()))


def needed(eps, d, ell, delta, C, eps0):
    """The right-hand side of the paper's constraint."""
    b = math.log(ell / delta)
    return C * (d * np.log(1 / eps) + b) / eps if eps0 is None else C * (d + b) / eps**2


def multistart(n, d, ell, delta, C, eps0, rng):
    """The program as the paper states it, in the logarithms of K_i and ε_i, for SLSQP."""

    def cost(x):
        k = np.diff([0, *np.exp(x[:ell]), n])
        return (k[0] + math.log(n) * k[1:] @ ((eps0 or 0) + np.exp(x[ell:]))) / n

    def slack(x):
        enough = x[:ell] - np.log(needed(np.exp(x[ell:]), d, ell, delta, C, eps0))
        return np.append(enough, np.diff(x[:ell]))

    best = n  # learn nothing
    for _ in range(10):
        ln_K = np.sort(rng.uniform(math.log(C), math.log(n), ell))
        found = minimize(
            lambda x: math.log(max(cost(x), 1e-30)),
            np.append(ln_K, (math.log(C) - ln_K) / 3),
            method="SLSQP",
            bounds=[(-20, math.log(n))] * ell + [(-40, 0)] * ell,
            constraints={"type": "ineq", "fun": slack},
            options={"ftol": 1e-12, "maxiter": 200},
        )
        if slack(found.x).min() > -1e-7:
            best = min(best, n * cost(found.x))
    return best


@pytest.mark.parametrize("row", OPTIMA, ids=lambda row: f"{row['model']}-{row['n']}-{row['d']}")
def test_reference_optima(row):
    n, d, eps0 = int(row["n"]), int(row["d"]), float(row["eps0"]) if row["eps0"] else None
    sizes = [float(size) for size in row["sizes"].split(";")]
    schedule = optimal_schedule(n, d, int(row["ell"]), eps0=eps0)
    assert schedule.cost == pytest.approx(float(row["cost"]), rel=1e-9)
    assert schedule.sizes == pytest.approx(sizes, rel=1e-6, abs=1)
    assert program_cost(sizes, d, eps0=eps0) == pytest.approx(schedule.cost, rel=1e-9)


@pytest.mark.parametrize("seed", range(48))
def test_an_independent_optimiser_finds_the_same_cost(seed):
    rng = np.random.default_rng(seed)
    n = [2, 3, 10, 300, 10**5, 10**9][seed % 6]
    case = (
        n,
        rng.choice([1, 3, 40]),
        int(rng.integers(1, 5)),
        rng.choice([1e-9, 0.05, 0.99]),
        rng.choice([0.001, 0.05, 1, 30] if n > 10 else [0.001, 0.05, 0.3]),
        [None, None, 0, 0.02][rng.integers(4)],
    )
    assert optimal_schedule(*case).cost == pytest.approx(multistart(*case, rng), rel=1e-6)


@pytest.mark.parametrize("n", [0, 1, 2, 3, 7, 1000, 1e6, 10**18 + 1, 1e300])
@pytest.mark.parametrize("ell", [1, 4, 300])
def test_sizes_are_whole_and_add_up(n, ell):
    schedules = [
        solve(n, 3, ell, C=C, eps0=eps0)
        for solve in (optimal_schedule, closed_form_schedule)
        for C in (1e-3, 1)
        for eps0 in (None, 0, 0.3)
    ]
    for sizes in [geometric_sizes(n, ell, 3), *(s.sizes for s in schedules if s)]:
        assert (len(sizes), sum(sizes)) == (ell + 1, int(n))
        assert all(type(size) is int and size >= 0 for size in sizes)


@pytest.mark.parametrize("ell", [1, 2, 5])
@pytest.mark.parametrize("eps0", [None, 0])
@pytest.mark.parametrize("solve", [optimal_schedule, closed_form_schedule])
def test_costs_grow_with_the_derived_exponent(solve, ell, eps0):
    low, high = (solve(n, 3, ell, eps0=eps0).cost for n in (1e200, 1e300))
    exponent = derived_exponent(ell, agnostic=eps0 is not None)
    assert math.log10(high / low) / 100 == pytest.approx(exponent, abs=0.005)


def test_the_closed_form():
    n, b = 1e9, math.log(2 / 0.05)
    k = [1e3 * (3 * math.log(n) / 3 + b), 1e6 * (6 * math.log(n) / 3 + b)]
    schedule = closed_form_schedule(n, 3, 2)
    assert schedule.sizes == pytest.approx([*k, n - sum(k)], abs=1)
    assert schedule.cost == pytest.approx(k[0] + math.log(n) * (k[1] / 1e3 + (n - sum(k)) / 1e6))
    assert schedule.cost > program_cost(schedule.sizes, 3) > optimal_schedule(n, 3, 2).cost
    assert closed_form_schedule(1e6, 10, 4) is None


def test_geometric_sizes():
    assert geometric_sizes(1000, 2) == (10, 90, 900)
    assert geometric_sizes(5000, 2, d=5) == (50, 450, 4500)
    assert geometric_sizes(3, 2, d=5) == (3, 0, 0)


@pytest.mark.parametrize("eps0", [None, 0])
def test_pac_error_inverts_the_constraint(eps0):
    for eps in (1e-9, 0.01, 0.9):
        K = needed(eps, 7, 3, 0.1, 2.5, eps0)
        assert pac_error(K, 7, 3, 0.1, 2.5, agnostic=eps0 is not None) == pytest.approx(eps)
    assert pac_error(0, 7, 3) == pac_error(2, 7, 3) == 1


@pytest.mark.parametrize(
    ("n", "d", "eps0"), [(0, 1, None), (50, 9, None), (1000, 3, None), (1e4, 1, None), (1e6, 2, 0)]
)
def test_best_ell_beats_every_other(n, d, eps0):
    costs = [optimal_schedule(n, d, ell, eps0=eps0).cost for ell in range(1, 80)]
    assert best_ell(n, d, eps0=eps0) == np.argmin(costs) + 1
    assert best_ell(n, d, eps0=eps0, max_ell=5) == np.argmin(costs[:5]) + 1


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("n", bad) for bad in (-1, 2.5, math.nan, math.inf, 10**400, "9")],
        *[("ell", bad) for bad in (0, 1.5, 10**9)],
        *[("d", 0), ("delta", 0), ("delta", 1), ("C", -1), ("eps0", -0.1), ("eps0", math.nan)],
    ],
    ids=lambda value: str(value)[:9],
)
def test_bad_input_is_named(name, value):
    with pytest.raises(InputError, match=f"^{name} "):
        optimal_schedule(**{"n": 100, "d": 2, "ell": 2, name: value})
