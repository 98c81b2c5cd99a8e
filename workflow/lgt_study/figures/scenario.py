"""A scenario's own figure: by default its first sweep on the x axis, and a curve a method."""

from collections.abc import Collection
from dataclasses import replace

from lgt.errors import InputError
from lgt_study.charts import Axis, Chart, Curve, Panel, number
from lgt_study.figures.base import (
    AXES,
    DECODED,
    QUERIES,
    Frame,
    Looks,
    Tables,
    facets,
    failures,
    is_swept,
    measured,
    short,
    variants,
    varying,
)
from lgt_study.spec import unknown

MEASURES = {
    "queries": QUERIES,
    "rounds": Axis("rounds"),
    "decoded": DECODED,
    "wrong": Axis("wrong labels", "linear"),
    "work": Axis("decoder's steps"),
}
DECADE = 10  # a sweep that spans this factor gets a logarithmic axis


def column_for(x: str, columns: Collection[str]) -> str:
    """The column that an option's name stands for, such as data.blur for blur."""
    if x in columns:
        return x
    found = [c for c in columns if c.endswith(f".{x}") or (c, x) == ("m", "queries")]
    if len(found) > 1:
        raise InputError(f"'{x}' could be {' or '.join(found)}; write one of those")
    if not found:
        raise InputError(unknown("option", x, [short(name) for name in columns]))
    return found[0]


def chart(tables: Tables, x: str | None = None, y: str | None = None) -> Chart:
    summary, looks = tables["summary"], Looks()
    if x is None:
        swept = [*varying(summary), *" ".join(summary["swept"].dropna()).split()]
        x = next((name for name in [*AXES, *swept] if is_swept(summary, name)), None)
    else:
        x = "rounds" if x == "rounds" else column_for(x, [*summary.columns.drop("queries")])
    y = y or ("decoded" if x == "m" else "queries")
    within = ["n"] * (x != "rounds")  # the conditions that share a panel
    methods = summary.groupby("oracle")["method"].nunique()
    if methods.min() == 1 < summary["method"].nunique():
        within.append("oracle")  # or some methods would be alone in theirs
    panels = [
        Panel(title, *_curves(rows, x, y, looks))
        for title, rows in facets(summary, *filter(None, [x]), *within)
    ]
    if y == "wrong" and not summary[y].any():  # or the axis would be centred on zero
        panels = [replace(panel, y=replace(panel.y, scale="share")) for panel in panels]
    note = "A missing point is a schedule that is infeasible." * summary["queries"].hasnans
    return Chart(panels, columns=2 if len(panels) in (2, 4) else 3, same_y=True, note=note)


def _curves(rows: Frame, x: str | None, y: str, looks: Looks) -> tuple[Axis, Axis, list[Curve]]:
    """A panel's axes and curves. With no sweep, each method is one point."""
    if x is None:
        axis, along, tables = Axis("method", "bare"), "", [rows.assign(x=range(1, len(rows) + 1))]
    elif x == "rounds":  # a method's curve then runs over all its options
        axis, along, tables = MEASURES[x], "", [rows.assign(x=rows[x], swept=None)]
    else:
        axis, along, tables = _sweep(rows, x, y)
    curves, crosses = [], []
    parts = [part for table in tables for part in variants(table, along)]
    for i, (label, part) in enumerate(parts):
        look = looks(label)
        if axis.names:  # side by side, so that no interval hides another
            look = replace(look, line="none")
            part = part.assign(x=part["x"] + 0.6 * ((i + 0.5) / len(parts) - 0.5))
        curves.append(measured(label, look, part, "x", y))
        crosses += [failures(part, "x", y)] * (y not in ("decoded", "wrong"))
    return axis, MEASURES[y], curves + crosses


def _sweep(rows: Frame, x: str, y: str) -> tuple[Axis, str, list[Frame]]:
    from pandas import to_numeric

    without, rows = rows[rows[x].isna()], rows.dropna(subset=x)
    values = to_numeric(rows[x], errors="coerce")
    if values.hasnans or values.dtype == bool:
        values, names = rows[x].factorize()
        axis = Axis(short(x), "linear", [number(name) for name in names])
    else:
        wide = len(values) and values.min() > 0 and values.max() >= DECADE * values.min()
        axis = AXES.get(x, Axis(short(x), "steps" if wide else "linear"))
        axis = replace(axis, scale="linear") if (values <= 0).any() else axis
    # A method that lacks the swept option is the same all along the axis.
    steps = sorted(set(values))
    level = without.loc[without.index.repeat(len(steps))].assign(x=steps * len(without))
    level.loc[level["method"].isin(rows["method"]), "method"] += f", without {short(x)}"
    if (x, y) == ("m", "decoded"):
        # An adaptive method has decoded everything once m reaches its mean number of queries.
        level = level[level["x"] >= level["queries"]]
    return axis, x, [rows.assign(x=values), level]
