"""The figure of an entry under `schedules`: the sizes, and the cost along the first sweep."""

from dataclasses import replace

from lgt_study.charts import Axis, Chart, Curve, Panel
from lgt_study.figures.base import AXES, Frame, Looks, Tables, split

GIVEN = ["n", "ell", "d", "eps0", "delta", "C"]


def _curves(rows: Frame, names: list[str], x: str, y: str, looks: Looks) -> list[Curve]:
    parts = ((words or y, part.sort_values(x)) for words, part in split(rows, names))
    return [Curve(label, looks(label), part[x], part[y]) for label, part in parts]


def chart(tables: Tables) -> Chart:
    table, looks = tables["schedule"], Looks()
    swept = [name for name in GIVEN if table[name].nunique(dropna=False) > 1]
    fixed = [name for name in GIVEN[:4] if name not in swept]
    x = next((name for name in swept if table[name].min() > 0 and not table[name].hasnans), None)
    others = [name for name in swept if name != x]
    # An empty segment has no place on a logarithmic axis.
    used, by_panel = table[table["size"] > 0], others and table[x or "n"].nunique() <= 4
    panels = [
        Panel(title, Axis("segment i", "whole"), Axis("items in the segment"), curves)
        for title, rows in split(used, [*filter(None, [x if by_panel else None]), *fixed])
        for curves in [_curves(rows, others if by_panel else swept, "segment", "size", looks)]
    ]
    if x:
        programs = table[table["segment"] == 1]
        axis = replace(AXES.get(x, Axis(x)), scale="steps")
        curves = _curves(programs, others, x, "cost", looks)
        panels.append(Panel("the program's cost", axis, Axis("queries"), curves))
    rows = table.astype(object).where(table.notna(), None).to_dict("records")
    return Chart(panels, columns=2 if len(panels) in (2, 4) else 3, table=rows)
