from lgt_study.charts import Chart, Look, Panel
from lgt_study.figures.base import (
    AXES,
    QUERIES,
    Figure,
    Tables,
    computed,
    failures,
    measured,
)
from lgt_study.figures.methods import (
    MethodLooks,
    at_best,
    by_method,
    concepts,
    settings,
    with_limit,
)

BAND = Look("black", kind="band")  # wide, so that it shows behind the curves that follow it


def chart(tables: Tables) -> Chart:
    looks, panels = MethodLooks(), []
    for title, rows in settings(with_limit(at_best(tables["summary"]))):
        curves = [measured(label, looks.of(part), part, "n") for label, part in by_method(rows)]
        curves += [computed("information limit", BAND, rows, "n", "limit"), failures(rows, "n")]
        panels.append(Panel(title, AXES["n"], QUERIES, curves, end_values=True))
    data = concepts(tables["summary"])
    return Chart(panels, note=f"Queries to recover every label ({data}); means and 95% intervals.")


FIGURE = Figure(
    "All methods against the information limit",
    "Queries to recover every label of a random halfspace in 10 dimensions. The numbers are the "
    "means at the largest n. The grey limit is log₂ N bits for clean labels and n H(ε₀) for "
    "flipped ones; a yes/no answer (the verify oracle) carries at most one bit, and a count "
    "log₂(n+1). The bound log₂ N is for the worst labelling, so a mean over random halfspaces can "
    "fall a little below it. With yes/no answers, Guided follows the limit (on flipped labels, "
    "once the flips outweigh log₂ N), and its answers prove every label. Uncertainty sampling "
    "does as well on clean labels, but proves nothing, is stopped by the hidden truth, and must "
    "ask nearly every item once labels flip. On flipped labels Algorithm 1 is about as good as "
    "Guided, since the flips are nearly all the cost. With counts on flipped labels, "
    "neither comes near the limit. Algorithm 1 has the schedule and ℓ that "
    "measured best on other seeds. The search without learning is binary splitting, or detecting "
    "matrices for counts. OneRound takes clean labels only.",
    chart,
)
