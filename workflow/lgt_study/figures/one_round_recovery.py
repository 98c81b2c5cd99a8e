from dataclasses import replace

from lgt_study.charts import Axis, Chart, Look, Panel
from lgt_study.figures.base import (
    AXES,
    DECODED,
    Figure,
    Frame,
    Looks,
    Tables,
    at_largest,
    computed,
    measured,
    phrase,
    variants,
)

PER_D = Axis("queries m / (dim + 1)", "linear")


def _recovery(rows: Frame, looks: Looks) -> Panel:
    """A colour for each n. The exhaustive search has a dashed line."""
    curves = []
    for label, part in variants(rows, "m"):
        look = looks(str(part["n"].iloc[0]))
        if part["algorithm"].iloc[0] != "one_round":
            look = replace(look, line="dashed", kind="rings")
        curves.append(measured(label, look, part, "per_d", "decoded"))
    title = phrase("dim", rows["dim"].iloc[0]) + ", both" * (rows["algorithm"].nunique() > 1)
    return Panel(title, PER_D, DECODED, curves)


def _work(ours: Frame) -> list[Panel]:
    """The polynomial decoder with the most queries that it was given."""
    steps = [
        measured(phrase("dim", dim), Look("black", 5 + i), at_largest(cells, "per_d"), "n", "work")
        for i, (dim, cells) in enumerate(ours.groupby("dim"))
    ]
    low = at_largest(ours[ours["dim"] == ours["dim"].min()], "per_d")
    scored = {name: low[name] * low["n"] for name in ("work", "work_low", "work_high")}
    low = low.assign(**scored, N=2 ** low["log2_N"].clip(upper=1_000))
    both = [
        measured("OneRound: steps × n", Look("grey", 0), low, "n", "work"),
        computed("Algorithm 2: N labellings", Look("grey", None, "dashed"), low, "n", "N"),
    ]
    return [
        Panel("OneRound's decoder", AXES["n"], Axis("steps", "whole"), steps),
        Panel(f"both, {phrase('dim', low['dim'].iloc[0])}", AXES["n"], Axis("work"), both),
    ]


def chart(tables: Tables) -> Chart:
    summary = tables["summary"].query("algorithm in ('one_round', 'nadplhq') and noise == 0")
    summary = summary[summary.get("m", summary["n"]) != "needed"].query("concept == 'halfspace'")
    summary, looks = summary.assign(per_d=summary["queries"] / summary["d"]), Looks()
    panels = [
        _recovery(rows, looks) for _, rows in summary.groupby(["scenario", "dim"], sort=False)
    ]
    ours = summary.query("algorithm == 'one_round'")
    return Chart(panels + (_work(ours) if len(ours) else []), columns=3)


FIGURE = Figure(
    "One round of counts, decoded in polynomial time",
    "The share of halfspaces whose every label is recovered from m counts, all asked at once. "
    "OneRound cuts its pools along the features. Its labels match every count, which is no proof, "
    "so they are compared with the truth. Algorithm 2 draws its pools at random and searches all N "
    "labellings, which it can do only in the plane. It must find a unique match, which is the "
    "stricter test. The last two panels give the decoding work at the largest m. OneRound takes a "
    "few steps, each of which scores all n items, while N grows like n^(dim). This is evidence "
    "against Remark 9 for halfspaces, and no theorem: a decoding can fail.",
    chart,
)
