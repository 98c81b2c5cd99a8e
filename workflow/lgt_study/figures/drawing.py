"""From a plot job's spec to its chart."""

from dataclasses import replace
from importlib import import_module
from typing import Any

from lgt_study.charts import Axis, Chart
from lgt_study.figures.base import told
from lgt_study.tables import read_all


def chart_for(spec: dict[str, Any]) -> Chart:
    """The module's chart of the tables, with the words and scales that the config gives."""
    tables, layout = read_all(spec["tables"]), spec["layout"]
    chart = import_module(spec["module"]).chart(
        tables, **{k: layout[k] for k in "xy" if k in layout}
    )

    def axis(given: Axis, which: str) -> Axis:
        own = {part: layout.get(which + part) for part in ("label", "scale", "lim")}
        return replace(given, **{part: value for part, value in own.items() if value is not None})

    panels = [replace(p, x=axis(p.x, "x"), y=axis(p.y, "y")) for p in chart.panels]
    title = layout.get("title", "")
    if title and len(panels) == 1:
        panels, title = [replace(panels[0], title=title)], ""
    note = f"{chart.note} {told(tables.get('summary', []))}".strip()
    return replace(
        chart, panels=panels, title=title, note=note, asked_columns=layout.get("columns")
    )
