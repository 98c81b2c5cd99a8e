"""Fits to the result tables, which figures and claims share."""

from typing import Any

import numpy as np

from lgt import bounds

Frame = Any  # a pandas DataFrame


def at_fixed_m(summary: Frame) -> Frame:
    """The cells that were given their number of queries."""
    summary = summary.reindex(columns=summary.columns.union(["m"], sort=False))
    return summary.loc[[str(m)[0].isdigit() for m in summary["m"]]].astype({"m": float})


def with_exact_chance(summary: Frame) -> Frame:
    """The cells of Algorithm 2 whose chance of a unique decoding is known, as `chance`."""
    rows = at_fixed_m(summary).query("algorithm == 'nadplhq' and noise == 0")
    rows = rows.query("concept == 'threshold' or k == 1")
    chance = np.where(
        rows["concept"] == "threshold",
        bounds.threshold_uniqueness(rows["m"]),
        bounds.single_positive_uniqueness(rows["m"], rows["n"]),
    )
    return rows.assign(chance=chance)


def fitted_exponents(program: Frame, model: str) -> dict[int, float]:
    """For each ℓ, the optimum's exponent in n without noise, over the table's last three decades.

    The program depends on n, apart from a factor ln² n, through n / ln² n. Fitting against that
    removes the log factors without assuming any exponent.
    """
    rows = program.query("model == @model and sizes == 'optimal' and eps0 == 0")
    rows = rows[rows["n"] >= rows["n"].max() / 1e3]
    slopes = {}
    for ell, part in rows.groupby("ell"):
        logs = np.log(part["n"]) ** 2
        slopes[ell] = np.polyfit(np.log(part["n"] / logs), np.log(part["cost"] / logs), 1)[0]
    return slopes


def fitted_crossovers(program: Frame) -> dict[int, float]:
    """For each ℓ, the power p for which the noise doubles the optimum at n ∝ ε₀^−p."""
    powers = {}
    for ell, rows in program.query("model == 'agnostic'").groupby("ell"):
        cost = rows.pivot(index="n", columns="eps0", values="cost")
        ratios = cost.drop(columns=0).div(cost[0], axis=0)
        ratios = ratios.loc[:, ratios.max() > 2]
        n = np.log(cost.index.to_numpy(dtype=float))
        crossings = [np.interp(2, ratios[eps0].cummax(), n) for eps0 in ratios]
        if len(crossings) > 1:
            powers[ell] = -np.polyfit(np.log(ratios.columns.to_numpy(float)), crossings, 1)[0]
    return powers
