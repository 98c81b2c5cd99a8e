from dataclasses import replace

from lgt_study.charts import Axis, Chart, Line, Panel
from lgt_study.figures.base import Figure, Tables, at_largest, facets, measured
from lgt_study.figures.methods import MethodLooks, at_best, by_method

ORACLES: dict[str, tuple[str, Line]] = {
    "verify": ("verify", "solid"),
    "histogram": ("counts", "dashed"),
}


def chart(tables: Tables) -> Chart:
    if tables["progress"].empty:
        return Chart([])
    best = at_best(tables["summary"])[["scenario", "cell"]]
    looks, panels = MethodLooks(), []
    for title, rows in facets(tables["progress"].merge(best), "oracle", "n"):
        rows = at_largest(rows, "n")
        curves = []
        for oracle, (asked, line) in ORACLES.items():
            for label, part in by_method(rows[rows["oracle"] == oracle]):
                look = replace(looks.of(part), marker=None, line=line)
                curves.append(measured(f"{label}, {asked}", look, part, "spent", "proved"))
        panels.append(Panel(title, Axis("queries spent"), Axis("share proved", "share"), curves))
    return Chart(panels, columns=3, same_y=True)


FIGURE = Figure(
    "Labels recovered against queries spent",
    "The share of a table's labels that the answers so far prove, under the verify oracle and "
    "with counts. A method reports its progress after whole rounds or searches, and the curves "
    "take it to advance evenly in between. Where the features are telling, Guided first spends "
    "its queries on the doubtful items, and then proves most labels with a few large pools. So a "
    "run that is cut short has proved few labels, however well it could guess the rest.",
    chart,
    shows=["table"],
)
