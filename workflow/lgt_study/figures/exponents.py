from collections.abc import Callable
from functools import partial

from lgt import bounds
from lgt_study.charts import Axis, Chart, Curve, Look, Panel
from lgt_study.figures.base import Figure, Tables
from lgt_study.fits import fitted_crossovers, fitted_exponents

Law = Callable[[int], float]


def _panel(title: str, y: str, fitted: dict[int, float], printed: Law, derived: Law) -> Panel:
    ells, rings = range(1, max(fitted) + 1), Look("black", 0, "none", "rings")
    curves = [
        Curve("derived", Look(5), ells, [*map(derived, ells)]),
        Curve("as printed", Look(1, None, "dashed"), ells, [*map(printed, ells)]),
        Curve("fitted to the solved program", rings, [*fitted], [*fitted.values()]),
    ]
    return Panel(title, Axis("hypotheses learnt ℓ", "whole"), Axis(y, "linear"), curves)


def chart(tables: Tables) -> Chart:
    panels = [
        _panel(
            title,
            "exponent of n",
            fitted_exponents(tables["program"], model),
            partial(bounds.printed_exponent, agnostic=model == "agnostic"),
            partial(bounds.derived_exponent, agnostic=model == "agnostic"),
        )
        for title, model in (("Theorem 1", "realizable"), ("Theorem 4", "agnostic"))
    ]
    crossover = _panel(
        "Theorem 4's crossover",
        "power of 1/ε₀",
        fitted_crossovers(tables["program"]),
        lambda ell: bounds.PRINTED_CROSSOVER_POWER,
        bounds.derived_crossover_power,
    )
    return Chart([*panels, crossover], columns=3)


FIGURE = Figure(
    "Exponents against ℓ",
    "The exponent of n in the cost, and the power of 1/ε₀ at which noise takes over: as printed, "
    "as derived, and fitted to the solved program at n up to 10¹⁵. (a) For Theorem 1 the printed "
    "and derived exponents are both 1/(ℓ+1). (b) For Theorem 4 they agree at ℓ = 1 only: the "
    "program's exponent is 2^ℓ/(2^(ℓ+1) − 1), and never falls under 1/2. (c) The crossover is "
    "where noise doubles the cost; log factors shift its fitted power a little.",
    chart,
    shows=[],
    theory=["program"],
)
