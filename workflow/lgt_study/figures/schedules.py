from lgt_study.charts import Axis, Chart, Curve, Look, Panel, number
from lgt_study.figures.base import (
    AXES,
    QUERIES,
    Figure,
    Frame,
    Looks,
    Tables,
    at_largest,
    computed,
    facets,
    measured,
)

N_SIZES, N_MOST = 1e9, 1e12


def _infeasible(rows: Frame, cost: str) -> Curve:
    span = rows.loc[(rows["sizes"] == "closed form") & rows[cost].isna(), "n"]
    alone = span.nunique() == 1
    look = Look(1, line="dotted", kind="vertical" if alone else "span")
    return Curve("closed form infeasible", look, span)


def chart(tables: Tables) -> Chart:
    looks = Looks()
    program = tables["program"].query("model == 'realizable' and n <= @N_MOST")
    d, sizes = program["d"].iloc[0], []
    for name, row in program.query("ell == 4 and n == @N_SIZES").set_index("sizes").iterrows():
        segments = [int(k) for k in row["segments"].split()]
        sizes.append(Curve(name, looks(name), range(1, len(segments) + 1), segments))
    title = f"sizes: d = {d}, ℓ = 4, n = {number(N_SIZES)}"
    panels = [Panel(title, Axis("segment i", "whole"), Axis("items in the segment"), sizes)]

    for ell in (4, 2):
        rows = program[program["ell"] == ell]
        curves = [
            computed(name, Look(looks(name).colour), part.dropna(subset="cost"), "n", "cost")
            for name, part in rows.groupby("sizes", sort=False)
        ]
        curves.append(_infeasible(rows, "cost"))
        panels.append(Panel(f"program: d = {d}, ℓ = {ell}", AXES["n"], Axis("cost"), curves))

    runs = at_largest(tables["summary"].query("algorithm == 'adplgt'"), "ell_used")
    for _, rows in facets(runs, "n"):
        curves = [
            measured(name, looks(name), part, "n")
            for name, part in rows.groupby("sizes", sort=False)
        ]
        title = f"measured: d = {rows['d'].iloc[0]}, ℓ = {rows['ell_used'].iloc[0]:.0f}"
        panels.append(Panel(title, AXES["n"], QUERIES, [*curves, _infeasible(rows, "queries")]))
    return Chart(panels)


FIGURE = Figure(
    "Three schedules",
    "The optimum of the Theorem 1 program (C = 1, δ = 0.05), the corrected closed form from the "
    "theorem's proof, and geometric segments. In the shaded range the closed form asks for more "
    "than n items, so it cannot be run. Where it fits, it has the optimum's slope at a higher cost "
    "(b, c). The program charges ln n queries for each mistake that the PAC bound allows. Real "
    "runs (d) pay less, so its optimum need not be the cheapest schedule in practice.",
    chart,
    theory=["program"],
)
