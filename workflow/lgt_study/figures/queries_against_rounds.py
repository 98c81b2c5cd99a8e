from lgt_study.charts import Axis, Chart, Curve, Panel, number
from lgt_study.figures.base import (
    LIMIT,
    QUERIES,
    Figure,
    Tables,
    at_largest,
    failures,
    measured,
)
from lgt_study.figures.methods import MethodLooks, by_method, settings, with_limit


def chart(tables: Tables) -> Chart:
    looks, panels = MethodLooks(), []
    for title, rows in settings(with_limit(at_largest(tables["summary"], "n"))):
        curves = [measured(name, looks.of(part), part, "rounds") for name, part in by_method(rows)]
        ends = [rows["rounds"].min(), rows["rounds"].max()]
        curves.append(Curve("information limit", LIMIT, ends, [rows["limit"].iloc[0]] * 2))
        title = f"{title}, n = {number(rows['n'].max())}"
        panels.append(Panel(title, Axis("rounds"), QUERIES, [*curves, failures(rows, "rounds")]))
    return Chart(panels)


FIGURE = Figure(
    "Queries against rounds",
    "A round is a batch of queries that can be asked at once. The data are halfspaces in 10 "
    "dimensions. One line runs over Guided's cap on the rounds, and one over Algorithm 1's ℓ. With "
    "yes/no answers, Guided reaches the limit (log₂ N, which a mean can pass a little) only by "
    "asking one query a round, but a handful of rounds brings most of the saving. Under a cap of "
    "two, it has nothing to learn from in time: it asks every item, or with counts costs more "
    "than detecting matrices alone. Counts of a clean halfspace take just one round, and one more "
    "to prove the labels. Capped Guided tries that only if a third round is left to mend a "
    "failure. Without learning, the searches are binary splitting and Dorfman's, or detecting "
    "matrices and halving for counts. The scenario's caption lists the caps and the values of ℓ.",
    chart,
)
