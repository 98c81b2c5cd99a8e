from lgt_study.charts import Chart, Panel
from lgt_study.figures.base import (
    AXES,
    LIMIT,
    QUERIES,
    Figure,
    Looks,
    Tables,
    computed,
    costs,
    facets,
)


def chart(tables: Tables) -> Chart:
    looks, panels = Looks(), []
    for title, rows in facets(tables["summary"], "n"):
        curves = [*costs(rows, "n", looks), computed("log₂ N", LIMIT, rows, "n", "log2_N")]
        panels.append(Panel(f"{title} (d = {rows['d'].iloc[0]})", AXES["n"], QUERIES, curves))
    return Chart(panels, same_y=True)


FIGURE = Figure(
    "Queries against the number of items",
    "Algorithm 1 on the optimised schedule, under the verify oracle. Without learning, the cost is "
    "proportional to n. With it, the slope falls as ℓ grows, as the n^(1/(ℓ+1)) of Theorem 1 "
    "says. The dashed line is log₂ N, where N counts the class's labellings (an upper bound on N "
    "for rectangles): no method with yes/no answers can beat it on all labellings. A gap to it "
    "remains at every ℓ.",
    chart,
)
