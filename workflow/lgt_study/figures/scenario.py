"""The figure that every scenario gets: its first sweep on the x axis, and a curve a method."""

from dataclasses import replace

from lgt_study.charts import Axis, Chart, Panel
from lgt_study.figures.base import (
    AXES,
    DECODED,
    QUERIES,
    Frame,
    Looks,
    Tables,
    costs,
    facets,
    is_swept,
    measured,
    variants,
)


def chart(tables: Tables) -> Chart:
    summary, looks = tables["summary"], Looks()
    x = next((name for name in AXES if is_swept(summary, name)), None)
    within = ["n"]  # the conditions that share a panel
    methods = summary.groupby("oracle")["method"].nunique()
    if methods.min() == 1 < summary["method"].nunique():
        within.append("oracle")  # or some methods would be alone in theirs
    if x is None:
        panels = [_side_by_side(title, rows, looks) for title, rows in facets(summary, *within)]
    else:
        panels = [_sweep(title, rows, x, looks) for title, rows in facets(summary, x, *within)]
    note = "A missing point is a schedule that is infeasible." * summary["queries"].hasnans
    return Chart(panels, columns=2 if len(panels) in (2, 4) else 3, same_y=True, note=note)


def _sweep(title: str, rows: Frame, x: str, looks: Looks) -> Panel:
    without, rows = rows[rows[x].isna()], rows.dropna(subset=x)
    steps = sorted(rows[x].astype(float).unique())
    # A method that lacks the swept option is the same all along the axis.
    level = without.loc[without.index.repeat(len(steps))].assign(**{x: steps * len(without)})
    level.loc[level["method"].isin(rows["method"]), "method"] += f", without {x}"
    axis = replace(AXES[x], scale="linear") if 0 in steps else AXES[x]
    if x == "m":
        # An adaptive method has decoded everything once m reaches its mean number of queries.
        level = level[level["m"] >= level["queries"]]
        curves = [
            measured(label, looks(label), part, x, "decoded")
            for table in (rows, level)
            for label, part in variants(table, x)
        ]
        return Panel(title, axis, DECODED, curves)
    return Panel(title, axis, QUERIES, costs(rows, x, looks) + costs(level, x, looks))


def _side_by_side(title: str, rows: Frame, looks: Looks) -> Panel:
    """With no sweep, each method is one point."""
    curves = costs(rows.assign(place=range(1, len(rows) + 1)), "place", looks)
    return Panel(title, Axis("method", "bare"), QUERIES, curves)
