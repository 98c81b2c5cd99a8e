from lgt.queries import KINDS
from lgt_study.charts import Chart, Look, Panel
from lgt_study.figures.base import (
    AXES,
    LIMIT,
    QUERIES,
    Figure,
    Tables,
    computed,
    facets,
    measured,
    variants,
)


def chart(tables: Tables) -> Chart:
    panels = []
    for title, rows in facets(tables["summary"], "n", "oracle"):
        curves = []
        for label, part in variants(rows, "n"):
            kind = KINDS.index(part["oracle"].iloc[0])
            learns = part["algorithm"].iloc[0] == "adplgt"
            look = Look(kind, kind) if learns else Look(kind, None, "dotted")
            curves.append(measured(label, look, part, "n"))
        rows = rows.assign(count=rows["n"] * rows["positives"])
        curves.append(computed("number of positives", LIMIT, rows, "n", "count"))
        panels.append(Panel(title.rpartition(", ")[2], AXES["n"], QUERIES, curves))
    return Chart(panels, columns=3, same_y=True)


FIGURE = Figure(
    "The same data under each oracle",
    "Algorithm 1 under the classical OR test, the verify test (is every item labelled c?) and "
    "counts. An OR test proves at most one item positive, so its cost cannot fall below the "
    "number of positives, however good the hypothesis. Under the other two oracles the cost grows "
    "slowly at any share of positives. Dotted lines use no learning.",
    chart,
)
