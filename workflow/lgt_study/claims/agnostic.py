"""Section 2.2: Algorithm 1 when the best hypothesis errs on a share ε₀."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from lgt import bounds
from lgt_study.charts import number
from lgt_study.claims.base import (
    LEVEL_PROGRAM,
    Claim,
    Finding,
    at_most,
    curves,
    every,
    level,
    span,
    stays_level,
)
from lgt_study.fits import fitted_crossovers, fitted_exponents

FLIPS = "noise > 0 and noise_kind == 'flips'"
YES_NO = f"{FLIPS} and oracle == 'verify'"
PROGRAM = "model == 'agnostic'"
EXPONENT_SLACK, POWER_SLACK = 0.02, 0.25


def _grows_like_log(rows: pd.DataFrame) -> Finding:
    """Queries per item would grow with ln n. One method for which they do not refutes that."""
    outcomes, ratios = [], []
    for curve in curves(rows[rows["noise"] * rows["n"] >= 100]):
        first, last = curve.iloc[0], curve.iloc[-1]
        if last["n"] >= 100 * first["n"]:
            growth = np.log(last["n"]) / np.log(first["n"])
            scale = first["n"] / last["n"]
            ratios.append(scale * last["queries"] / first["queries"])
            most = scale * last["queries_high"] / max(first["queries_low"], 1)
            least = scale * last["queries_low"] / first["queries_high"]
            slow = at_most(least, most, np.sqrt(growth))
            outcomes.append(None if slow is None else not slow)
    if not ratios:
        return Finding(None, "n spans less than two decades")
    return Finding(every(outcomes), f"queries per item change by a factor of {span(ratios)}")


def _entropy_floor(rows: pd.DataFrame) -> Finding:
    rows = rows[rows["noise"] * rows["n"] >= 100]
    if rows.empty:
        return Finding(None, "no cell expects 100 flips")
    floor = rows["n"] * bounds.entropy(rows["noise"])
    above = (rows["queries_high"] / floor).min()
    best = (rows["queries"] / floor).min()
    holds = None if np.isnan(above) else bool(above >= 0.98) and (bool(best <= 1.25) or None)
    return Finding(holds, f"the lowest mean is {best:.3f} n H(ε₀), over {len(rows)} cells")


def _printed_exponent(rows: pd.DataFrame) -> Finding:
    exponent = rows["ell"].map(partial(bounds.printed_exponent, agnostic=True))
    bound = rows["n"] ** exponent * np.log(rows["n"]) ** 2
    return stays_level(rows, rows["cost"] / bound, LEVEL_PROGRAM)


def _matches(fitted: dict[int, float], law: Callable[[int], float], slack: float) -> Finding:
    holds = every(bool(abs(value - law(ell)) <= slack) for ell, value in fitted.items())
    pairs = [f"{value:.3f} at ℓ = {ell}" for ell, value in fitted.items()]
    return Finding(holds, "fitted: " + ", ".join(pairs))


def _derived_exponent(rows: pd.DataFrame) -> Finding:
    law = partial(bounds.derived_exponent, agnostic=True)
    return _matches(fitted_exponents(rows, "agnostic"), law, EXPONENT_SLACK)


def _crossover(law: Callable[[int], float], rows: pd.DataFrame) -> Finding:
    return _matches(fitted_crossovers(rows), law, POWER_SLACK)


def _large_n(rows: pd.DataFrame) -> Finding:
    bound = rows["eps0"] * rows["n"] * np.log(rows["n"]) ** 2
    past = (rows["n"] >= 10 * rows["eps0"] ** -3.0) & (bound < rows["n"])
    if not past.any():
        return Finding(None, "no n is past the crossover")
    ratios = (rows["cost"] / bound)[past]
    return Finding(bool(ratios.max() <= 1), f"the optimum is {span(ratios, '.3f')} of the bound")


def _runs_within_program(rows: pd.DataFrame) -> Finding:
    rows = rows[(rows["sizes"] == "agnostic") & (rows["program_cost"] < rows["n"] / 2)]
    if rows.empty:
        return Finding(None, "no cell has an optimum under n/2")
    low, mean, high = (
        rows[f"queries{end}"] / rows["program_cost"] for end in ("_low", "", "_high")
    )
    holds = every(at_most(*ends, 2) for ends in zip(low, high, strict=True))
    where = f"in {len(rows)} cells, up to n = {number(rows['n'].max())}"
    return Finding(holds, f"queries are {span(mean)} of the optimum, {where}")


WITHIN_PROGRAM = (
    "Where the agnostic program's optimum is under n/2, the 95% interval of the queries lies "
    "under twice that optimum."
)
EXPONENT = "Before the crossover, ℓ > 1 costs O(d ℓ n^(4/(3ℓ+4)) ln² n)."
CROSSOVER = "The noise takes over at n ≈ ε₀^(−3), whatever ℓ."
FITTED_POWER = (
    "The n at which noise doubles the optimum follows a power of 1/ε₀ "
    f"within {POWER_SLACK} of that, at each ℓ."
)

CLAIMS = (
    Claim(
        claim="agnostic-floor",
        printed="Any method needs Ω(ε₀ n log n) queries.",
        criterion="Over two decades of n, from 100 flips up, every method's queries per item grow "
        "by at least the square root of the growth of ln n (95% intervals).",
        figure="agnostic",
        where=YES_NO,
        judge=_grows_like_log,
    ),
    Claim(
        claim="agnostic-floor",
        printed="Any method needs Ω(ε₀ n log n) queries.",
        corrected="With random flips, the floor for yes/no answers is about n H(ε₀).",
        criterion="From 100 flips up, no 95% interval lies under 0.98 n H(ε₀), and some mean is at "
        "most 1.25 n H(ε₀).",
        figure="agnostic",
        where=YES_NO,
        judge=_entropy_floor,
    ),
    Claim(
        claim="theorem-4",
        printed="Before the crossover, ℓ = 1 costs O(d n^(2/3) ln² n).",
        criterion=level("the optimum at ε₀ = 0 over the bound", LEVEL_PROGRAM),
        figure="exponents",
        reads="program",
        where=f"{PROGRAM} and eps0 == 0 and ell == 1",
        judge=_printed_exponent,
    ),
    Claim(
        claim="theorem-4",
        printed=EXPONENT,
        criterion=level("the optimum at ε₀ = 0 over the bound", LEVEL_PROGRAM),
        figure="exponents",
        reads="program",
        where=f"{PROGRAM} and eps0 == 0 and ell > 1",
        judge=_printed_exponent,
    ),
    Claim(
        claim="theorem-4",
        printed=EXPONENT,
        corrected="The program's exponent is 2^ℓ/(2^(ℓ+1) − 1).",
        criterion="The exponent fitted over the last three decades of n is within "
        f"{EXPONENT_SLACK} of that, at each ℓ.",
        figure="exponents",
        reads="program",
        where=PROGRAM,
        judge=_derived_exponent,
    ),
    Claim(
        claim="theorem-4",
        printed=CROSSOVER,
        criterion=FITTED_POWER,
        figure="exponents",
        reads="program",
        where=PROGRAM,
        judge=partial(_crossover, lambda ell: bounds.PRINTED_CROSSOVER_POWER),
    ),
    Claim(
        claim="theorem-4",
        printed=CROSSOVER,
        corrected="The power is 2 + 1/(2^ℓ − 1).",
        criterion=FITTED_POWER,
        figure="exponents",
        reads="program",
        where=PROGRAM,
        judge=partial(_crossover, bounds.derived_crossover_power),
    ),
    Claim(
        claim="theorem-4",
        printed="Past the crossover, the cost is O(ε₀ n ln² n).",
        criterion="From n = 10 ε₀^(−3) up, where that bound is under n, the optimum is under it.",
        figure="exponents",
        reads="program",
        where=f"{PROGRAM} and eps0 > 0",
        judge=_large_n,
    ),
    Claim(
        claim="theorem-4",
        printed="Algorithm 1 meets these bounds with ordinary (OR) group tests.",
        corrected="With verify tests, it meets the program's optimum, and so the corrected bounds.",
        criterion=WITHIN_PROGRAM,
        figure="agnostic",
        where="algorithm == 'adplgt' and noise > 0 and oracle == 'verify'",
        judge=_runs_within_program,
    ),
    Claim(
        claim="corollary-5",
        printed="Theorem 4 holds for histogram queries.",
        corrected="It holds with the corrected exponent and crossover.",
        criterion=WITHIN_PROGRAM,
        figure="agnostic",
        where="algorithm == 'adplgt' and noise > 0 and oracle == 'histogram'",
        judge=_runs_within_program,
    ),
)
