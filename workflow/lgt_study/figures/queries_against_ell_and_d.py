from lgt_study.charts import Axis, Chart, Look, Panel, number
from lgt_study.figures.base import (
    AXES,
    LIMIT,
    QUERIES,
    Figure,
    Looks,
    Tables,
    at_largest,
    computed,
    costs,
    facets,
    is_swept,
)


def chart(tables: Tables) -> Chart:
    panels = []
    for _, scenario in tables["summary"].groupby("scenario", sort=False):
        looks = Looks()
        scenario = at_largest(scenario[scenario["algorithm"] == "adplgt"], "n")
        swept, x, axis = "ell", "ell_used", AXES["ell"]
        if is_swept(scenario, "dim"):
            swept, x, axis = "dim", "d", Axis("VC dimension d", "steps")
        for title, rows in facets(scenario, swept):
            curves = costs(rows, x, looks, swept)
            if swept == "ell":
                optimal = rows[rows["sizes"] == "optimal"]
                dotted = Look("grey", line="dotted")
                curves.append(computed("the program's optimum", dotted, optimal, x, "program_cost"))
            curves.append(computed("log₂ N", LIMIT, rows, x, "log2_N"))
            panels.append(Panel(f"{title}, n = {number(rows['n'].max())}", axis, QUERIES, curves))
    return Chart(panels, own_legends=True)


FIGURE = Figure(
    "Queries against ℓ and against d",
    "Algorithm 1 under the verify oracle. The first few hypotheses bring most of the gain, and "
    "further ones add little. The Theorem 1 program (C = 1, δ = 0.05) is a worst-case model, and "
    "lies above the measured cost. The cost grows with the VC dimension d, no faster than in "
    "proportion.",
    chart,
)
