from typing import Any

import numpy as np

from lgt import bounds
from lgt.arrays import Floats
from lgt_study.charts import Axis, Chart, Curve, Look, Panel
from lgt_study.figures.base import (
    AXES,
    LIMIT,
    Figure,
    Frame,
    Looks,
    Tables,
    facets,
    is_swept,
    measured,
    variants,
)

PER_ITEM = Axis("queries per item", "linear")
QUANTILES = (np.arange(2_000) + 0.5) / 2_000


def risks(cell: Any) -> Floats:
    """The items' chances of being positive, as far as they are known without learning."""
    from scipy.special import betaincinv

    if cell.get("alpha", np.nan) > 0:
        return betaincinv(cell["alpha"], cell["beta"], QUANTILES)
    return np.array([cell["prevalence"]])


def best_dorfman(risks: Floats, max_pool: float = np.inf) -> float:
    """Two-stage tests per item, if there are enough items to pool each with its like."""
    sizes = np.arange(2, min(max_pool, 2_000) + 1)[:, None]
    return float((1 / sizes + 1 - (1 - risks) ** sizes).min(axis=0, initial=1).mean())


def _panel(title: str, rows: Frame, cap: str, looks: Looks) -> Panel:
    costs = ["queries", "queries_low", "queries_high"]
    rows = rows.assign(**{name: rows[name] / rows["n"] for name in costs})
    # The other cap's sweep crosses this one's in a few points, which make no curve here.
    parts = dict(variants(rows.dropna(subset=cap), cap))
    most = max(map(len, parts.values()))
    curves = [measured(k, looks(k), part, cap) for k, part in parts.items() if len(part) == most]
    caps = sorted({x for curve in curves for x in curve.x})
    if (chances := risks(rows.iloc[0]))[0] >= 0:  # a table with more classes has no prevalence
        dorfman = [best_dorfman(chances, x if cap == "max_pool" else np.inf) for x in caps]
        curves += [
            Curve("best Dorfman (2 rounds)", Look("grey", None, "dashdot"), caps, dorfman),
            Curve("entropy", LIMIT, caps, [bounds.entropy(chances).mean()] * len(caps)),
        ]
    return Panel(title, AXES[cap], PER_ITEM, curves)


def chart(tables: Tables) -> Chart:
    looks, summary = Looks(), tables["summary"]
    summary = summary[summary["n"] == summary.groupby("scenario")["n"].transform("max")]
    panels = [
        _panel(title, rows, cap, looks)
        for cap in ("max_rounds", "max_pool")
        for title, rows in facets(summary, "n")
        if is_swept(rows, cap)
    ]
    return Chart(panels, columns=3)


FIGURE = Figure(
    "Few rounds and small pools",
    "OR tests per item under a cap on the rounds (top) and on the size of a pool (bottom), with "
    "every label still proved. The items have one known risk, known risks from Beta(0.5, 9.5), or "
    "risks that Guided must learn on the way from the crashes table. Dorfman's two stages are "
    "computed at their best: told each risk, or for crashes the prevalence. The entropy is that of "
    "the same risks, so only learning can pass it. One round must ask every item. With known "
    "risks, two rounds of overlapping pools beat Dorfman unless the pools are tiny. Without them, "
    "two rounds rest on a blind guess at the prevalence, and learning pays from three.",
    chart,
    shows=["risk", "table"],
)
