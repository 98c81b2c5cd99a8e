"""Panels of the share of decoded trials against the number of queries."""

from lgt_study.charts import Curve, Look, Panel
from lgt_study.figures.base import AXES, DECODED, Frame, Looks, measured, variants


def panel(title: str, rows: Frame, looks: Looks) -> Panel:
    """A curve for each method and n, with d and each n's log₂ N marked."""
    curves = []
    limits: dict[float, str] = {}
    for label, part in variants(rows, "m"):
        curves.append(measured(label, looks(label), part, "m", "decoded"))
        limits.setdefault(part["log2_N"].iloc[0], label)
    curves.append(Curve("m = d", Look("black", None, "dashed", "vertical"), rows["d"][:1]))
    for log2_N, label in limits.items():
        look = Look(looks(label).colour if len(limits) > 1 else "black", None, "dotted", "vertical")
        curves.append(Curve("m = log₂ N", look, [log2_N], of=label))
    return Panel(title, AXES["m"], DECODED, curves)
