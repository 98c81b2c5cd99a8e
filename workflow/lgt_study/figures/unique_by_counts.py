from dataclasses import replace

from lgt_study.charts import Chart, Look
from lgt_study.figures.base import Figure, Looks, Tables, computed, facets
from lgt_study.figures.uniqueness import panel
from lgt_study.fits import at_fixed_m, with_exact_chance


def chart(tables: Tables) -> Chart:
    looks, panels = Looks(), []
    summary = at_fixed_m(tables["summary"]).query("algorithm == 'nadplhq'")
    for title, rows in facets(summary, "n"):
        drawn = panel(title, rows, looks)
        exact = [
            computed("exact chance", Look("grey", kind="band"), part, "m", "chance")
            for _, part in with_exact_chance(rows).groupby("n")
        ]
        panels.append(replace(drawn, curves=[*exact, *drawn.curves]))
    return Chart(panels, columns=3, same_y=True)


FIGURE = Figure(
    "Algorithm 2: a unique decoding from random counts",
    "The share of trials in which exactly one labelling of the class matches m random counts. "
    "Theorem 8 says that the share at m = d tends to 1 as n grows. It does not: the curves of the "
    "geometric classes hardly move with n, and those of sparse labels move right. Dotted lines "
    "mark log₂ N in each curve's colour (an upper bound for rectangles). Grey bands are the exact "
    "chances: (1 − 2^(−m))² for thresholds, and (1 − 2^(−m))^n for one positive.",
    chart,
)
