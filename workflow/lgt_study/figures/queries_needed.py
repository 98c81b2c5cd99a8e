from dataclasses import replace

from lgt import bounds
from lgt_study.charts import Axis, Chart, Curve, Line, Look, Panel, number
from lgt_study.figures.base import AXES, Figure, Frame, Looks, Tables, computed, measured, split

ORACLES = {"histogram": "counts", "parity": "parity"}
CONVERSES: dict[str, tuple[str, Line]] = {
    "printed": ("converse, as printed", "dotted"),
    "corrected": ("converse, corrected", "dashed"),
}


def _with_converses(rows: Frame) -> Frame:
    cells = list(rows.itertuples())
    return rows.assign(
        printed=[bounds.printed_converse(c.n, c.d, c.oracle) for c in cells],
        corrected=[bounds.converse(c.n, c.log2_N, c.oracle) for c in cells],
    )


def _row(cells: Frame, x: str, axis: Axis, suffix: str, looks: Looks) -> list[Panel]:
    """Queries under each oracle, then the decoder's work."""
    panels, work = [], []
    for oracle, title in ORACLES.items():
        curves: list[Curve] = []
        for name, rows in split(cells[cells["oracle"] == oracle], ["concept"]):
            curves.append(measured(name, looks(name), rows, x))
            for y, (label, line) in CONVERSES.items():
                curve = computed(label, Look(looks(name).colour, None, line), rows, x, y)
                curves.append(replace(curve, of=name))
            if oracle == "histogram":
                work.append(measured(name, looks(name), rows, x, "work"))
        panels.append(Panel(title + suffix, axis, Axis("queries needed", "linear"), curves))
    return [*panels, Panel("work" + suffix, axis, Axis("labellings examined"), work)]


def chart(tables: Tables) -> Chart:
    summary, looks = tables["summary"], Looks()
    needed = _with_converses(summary[summary.get("m", summary["n"]) == "needed"])
    geometric, sparse = needed.query("concept != 'sparse'"), needed.query("concept == 'sparse'")
    n = sparse["n"].max()
    panels = [
        *_row(geometric, "n", AXES["n"], "", looks),
        *_row(
            sparse.query("n == @n"),
            "d",
            Axis("VC dimension d", "whole"),
            f", n = {number(n)}",
            looks,
        ),
    ]
    return Chart([panel for panel in panels if panel.curves], columns=3)


FIGURE = Figure(
    "Queries needed, and the decoder's work",
    "The fewest random pools after which the decoding is unique, against n (top) and, for k = d "
    "positives, against d (bottom). Dotted lines are the converses of Corollary 7 and Theorem 6 as "
    "their proofs give them, with (en/d)^d in place of N; dashed lines are the corrected ones, "
    "log N / log(n+1) and log₂ N. "
    "Counts of geometric classes need hardly more queries as n grows, while parities follow "
    "log₂ N. Right: the labellings that the exhaustive search rules on: all N of them, a "
    "power of n that rises with d.",
    chart,
)
