"""Draw a chart, to the same bytes every time."""

import io
import math
import textwrap
from itertools import pairwise
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from PIL import Image

from lgt_study import style
from lgt_study.charts import Axis, Chart, Curve, Panel, number, power_of_ten

LETTER = 0.058  # inches: the usual width of a character
LEGEND_LINE = 0.15  # inches
NOTE_LINE = 0.125  # inches


def render(chart: Chart) -> dict[str, bytes]:
    """The chart as a PDF and as a PNG."""
    mpl.rcdefaults()
    mpl.rcParams.update(style.RC)
    figure = _figure(chart)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    figure.set_layout_engine("none")
    pdf, png = io.BytesIO(), io.BytesIO()
    # A palette makes the file a third of the size.
    picture = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE).save(png, "png")
    figure.savefig(pdf, format="pdf", dpi=300, metadata={"CreationDate": None})
    return {"pdf": pdf.getvalue(), "png": png.getvalue()}


def _figure(chart: Chart) -> Figure:
    columns = min(chart.columns, max(1, len(chart.panels)))
    rows = max(1, math.ceil(len(chart.panels) / columns))
    figure = Figure(layout="constrained", dpi=style.PNG_DPI)
    shared: dict[str, Any] = {}
    legend_lines = [0] * rows
    margin = 0.35 if chart.same_y else 0.6  # inches that a panel's y axis takes
    for i, panel in enumerate(chart.panels):
        first = figure.axes[0] if chart.same_y and i else None
        ax = figure.add_subplot(rows, columns, i + 1, sharey=first)
        entries = _draw(ax, panel)
        title = chart.title(i).replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}")
        ax.set_title(textwrap.fill(title, int((style.WIDTH / columns - margin) / LETTER)))
        if chart.same_y and i % columns:
            ax.set_ylabel("")
            ax.tick_params(labelleft=False)
        if not chart.own_legends:
            shared |= entries
        elif entries:
            # Under the panel, a legend can hide no data.
            below = mpl.transforms.offset_copy(ax.transAxes, figure, y=-0.36)
            place = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "bbox_transform": below}
            lines = _legend(ax, entries, style.WIDTH / columns - 0.4, place)
            legend_lines[i // columns] = max(lines, legend_lines[i // columns])
    note = textwrap.wrap(chart.note, int(style.WIDTH / LETTER * 1.08))
    foot = NOTE_LINE * len(note) + 0.01
    if shared:
        above = mpl.transforms.offset_copy(figure.transFigure, figure, y=foot)
        place = {"loc": "lower center", "bbox_to_anchor": (0.5, 0), "bbox_transform": above}
        foot += 0.07 + LEGEND_LINE * _legend(figure, shared, style.WIDTH - 0.15, place)
    if not chart.panels:
        figure.text(0.5, 0.5, "No scenario has the runs that this figure shows.", ha="center")
    height = rows * style.PANEL_HEIGHT[columns] * (0.85 if rows > 2 else 1) + LEGEND_LINE * sum(
        legend_lines
    )
    figure.set_size_inches(style.WIDTH, height + foot)
    bottom = foot / (height + foot)
    figure.set_layout_engine("constrained", rect=(0, bottom, 1, 1 - bottom))
    figure.text(0.5, 0.05 / height, "\n".join(note), **style.NOTE)
    return figure


def _legend(owner: Any, entries: dict[str, Any], width: float, place: dict[str, Any]) -> int:
    """Add a legend of as many columns as fit, and return its number of lines."""
    # Measurements, which have markers, come before reference lines.
    labels = sorted(entries, key=lambda label: not _has_marker(entries[label]))
    for lines in range(1, len(labels) + 1):
        columns = np.array_split([len(label) for label in labels], math.ceil(len(labels) / lines))
        if sum(0.48 + LETTER * column.max() for column in columns) <= width:
            break
    owner.legend([entries[label] for label in labels], labels, ncols=len(columns), **place)
    return lines


def _has_marker(handle: Any) -> bool:
    return isinstance(handle, Line2D) and handle.get_marker() != "None"


def _draw(ax: Axes, panel: Panel) -> dict[str, Any]:
    """Draw a panel, and return its legend's entries."""
    handles = [(curve, _curve(ax, curve)) for curve in panel.curves if len(curve.x)]
    marked = {x for curve in panel.curves if curve.look.marker is not None for x in curve.x}
    _axis(ax, "x", panel.x, sorted(marked))
    _axis(ax, "y", panel.y, [])
    if panel.end_values:
        _end_values(ax, [drawn for curve, drawn in handles if curve.look.line != "none"])
    return {
        curve.label: Line2D([], [], color="black", linestyle=curve.look.line) if curve.of else drawn
        for curve, drawn in handles
    }


def _end_values(ax: Axes, lines: list[Line2D]) -> None:
    """Print each line's last value in the margin, moved as little as keeps them all apart."""
    ends = sorted((np.asarray(line.get_ydata())[-1], i) for i, line in enumerate(lines))
    bottom, top = np.log(ax.get_ylim())
    wanted = (np.log([max(value, 1e-9) for value, _ in ends]) - bottom) / (top - bottom)
    gaps = 0.062 * np.arange(len(ends))
    up = np.maximum.accumulate(wanted - gaps)
    down = np.minimum.accumulate((wanted - gaps)[::-1])[::-1]
    for (value, i), height in zip(ends, (up + down) / 2 + gaps, strict=True):
        text = {"color": lines[i].get_color(), "size": 7, "weight": "bold", "va": "center"}
        ax.text(0.985, height, f"{value:,.0f}", text, transform=ax.transAxes)


def _curve(ax: Axes, curve: Curve) -> Any:
    look, x = curve.look, np.asarray(curve.x, dtype=float)
    if isinstance(look.colour, int):
        colour = style.COLOURS[look.colour % len(style.COLOURS)]
    else:
        colour = style.NEUTRALS[look.colour]
    if look.kind == "vertical":
        return ax.axvline(x[0], color=colour, linestyle=look.line, linewidth=0.9)
    if look.kind == "span":
        return ax.axvspan(x.min(), x.max(), color=colour, alpha=0.12, linewidth=0)
    marker = None if look.marker is None else style.MARKERS[look.marker % len(style.MARKERS)]
    options: dict[str, Any] = {"color": colour, "marker": marker, "linestyle": look.line}
    if look.kind == "cloud":
        options |= {"markersize": 2.4, "markeredgewidth": 0, "rasterized": True}
    if look.kind == "band":
        options |= {"linewidth": 4, "alpha": 0.35}
    if look.kind == "rings":
        options |= {"markersize": 5.5, "markerfacecolor": "none", "markeredgewidth": 0.7}
    if look.front:
        options |= {"zorder": 3}
    if curve.low is not None:
        low, high = np.asarray(curve.low), np.asarray(curve.high)
        if marker is None:
            ax.fill_between(x, low, high, color=colour, linewidth=0, alpha=0.15)
        else:
            ax.vlines(x, low, high, color=colour, linewidth=0.7, alpha=0.6)
    return ax.plot(x, np.asarray(curve.y, dtype=float), **options)[0]


def _axis(ax: Axes, which: str, axis: Axis, steps: list[float]) -> None:
    ruler = getattr(ax, f"{which}axis")
    ruler.set_label_text(axis.label)
    if axis.names:
        ruler.set_ticks(range(len(axis.names)), axis.names)
        ruler.grid(False)
    elif axis.scale == "bare":
        ruler.set_ticks([])
    elif axis.scale == "share":
        ax.set(**{f"{which}lim": (-0.04, 1.04)})
    elif axis.scale == "whole":
        ruler.set_major_locator(ticker.MaxNLocator(6, integer=True, steps=[1, 2, 4, 5, 10]))
    elif axis.scale in ("log", "steps"):
        ax.set(**{f"{which}scale": "log"})
        ruler.set_minor_locator(ticker.NullLocator())
        if 0 < len(steps) <= 8 and (axis.scale == "steps" or _make_ticks(steps)):
            ruler.set_ticks(steps, [number(step) for step in steps])
        else:
            ruler.set_major_locator(_Decades())
            ruler.set_major_formatter(lambda value, _: _tick(value, *ruler.get_view_interval()))


class _Decades(ticker.Locator):
    """Powers of ten, with 2 and 5 between them on a short axis. Limits are read at drawing."""

    def __call__(self) -> Any:
        low, high = self.axis.get_view_interval()  # type: ignore[union-attr]
        if high < 4 * low:
            return ticker.MaxNLocator(5).tick_values(low, high)
        subs = (1, 2, 5) if _is_short(low, high) else (1,)
        return ticker.LogLocator(subs=subs, numticks=8).tick_values(low, high)

    def nonsingular(self, v0: float, v1: float) -> tuple[float, float]:
        locator = ticker.LogLocator()
        locator.set_axis(self.axis)
        return locator.nonsingular(v0, v1)


def _make_ticks(steps: list[float]) -> bool:
    """Whether the points of a short log axis are whole, and far enough apart to be its ticks."""
    apart = all(1.3 * a < b for a, b in pairwise(steps))
    return _is_short(steps[0], steps[-1]) and apart and not any(step % 1 for step in steps)


def _is_short(low: float, high: float) -> bool:
    """Whether a log axis shows too few powers of ten to be read by them alone."""
    powers = math.floor(math.log10(high)) - math.ceil(math.log10(low)) + 1
    return powers < (3 if high < 1e4 else 2)


def _tick(value: float, low: float, high: float) -> str:
    if value <= 0:
        return ""
    if not _is_short(low, high):
        return power_of_ten(value)
    return f"{value:,.0f}" if value >= 1e3 else f"{value:.3g}"
