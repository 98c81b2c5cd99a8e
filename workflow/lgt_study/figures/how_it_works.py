from lgt_study.charts import Axis, Chart, Curve, Look, Panel
from lgt_study.figures.base import Figure, Tables


def chart(tables: Tables) -> Chart:
    panels = []
    for stage, rows in tables["example"].groupby("stage"):
        items, boundary = rows.dropna(subset="truth"), rows[rows["truth"].isna()]
        wrong = items[(items["truth"] != items["guess"]) & (len(boundary) > 0)]
        parts = {
            "negative item": (Look(5, 0, "none", "cloud"), items[items["truth"] == 0]),
            "positive item": (Look(1, 1, "none", "cloud"), items[items["truth"] == 1]),
            "hypothesis learnt so far": (Look("black"), boundary),
            "its mistakes": (Look("black", 0, "none", "rings"), wrong),
        }
        mistakes = f"{len(wrong)} mistakes, " if len(boundary) else ""
        title = (
            f"stage {stage}: {len(items):,} items, {mistakes}{rows['queries'].max():.0f} queries"
        )
        curves = [Curve(name, look, at["x1"], at["x2"]) for name, (look, at) in parts.items()]
        panels.append(Panel(title, Axis("x₁", "bare"), Axis("x₂", "bare"), curves))
    return Chart(panels, same_y=True)


FIGURE = Figure(
    "How Algorithm 1 works",
    "One run on points in the plane, with ℓ = 3, geometric segments and the verify oracle. The "
    "first segment has no hypothesis to help it. In each later one, the hypothesis learnt from the "
    "earlier segments predicts the labels, and pooled queries find its mistakes. Compare each "
    "title's queries with its items and its mistakes: the cost follows the mistakes.",
    chart,
    shows=[],
    theory=["example"],
)
