from lgt_study.charts import Chart
from lgt_study.figures.base import Figure, Frame, Looks, Tables, facets, phrase
from lgt_study.figures.uniqueness import panel
from lgt_study.fits import at_fixed_m


def _size(rows: Frame) -> str:
    return f", {phrase('n', rows['n'].iloc[0])}" if rows["n"].nunique() == 1 else ""


def chart(tables: Tables) -> Chart:
    summary = at_fixed_m(tables["summary"]).query("oracle in ('or', 'parity')")
    looks = Looks()
    panels = [
        panel(f"{phrase('oracle', oracle)}, {title}{_size(rows)}", rows, looks)
        for oracle, under in summary.groupby("oracle")
        for title, rows in facets(under, "n")
    ]
    return Chart(panels, same_y=True)


FIGURE = Figure(
    "Algorithm 3: a unique decoding from random yes/no tests",
    "The share of trials decoded from m random pools. Under OR, dense labels make nearly every "
    "pool positive, and more pools do not help. With at most k positives and pools of density "
    "1/(k+1), OR works: the exhaustive decoder needs the fewest pools, and the classical COMP and "
    "DD decoders, which count as decoded whenever their labels are right, run on the same pools. "
    "Under parity every class decodes within a few queries of log₂ N (dotted).",
    chart,
)
