"""Lay a chart out for a style's width, and draw it to the same bytes every time."""

import io
import math
import re
import warnings
from collections.abc import Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.text import Text
from PIL import Image

from lgt.errors import InputError
from lgt_study.charts import Chart, Curve, Panel
from lgt_study.documents.markup import MATHS, tex
from lgt_study.style import MARKERS, NEUTRALS, PNG_DPI, Style
from lgt_study.ticks import set_axis

# Inches, for text of 8 points.
PANEL, END_VALUES, LEGEND = 1.6, 0.6, 1.0  # the least width of a panel, and what the others add
HEIGHTS = [1.6, 2.1, 3.15, 6.3], [1.6, 1.95, 2.3, 2.9]  # a panel's widths, and its heights
HANDLE, LEGEND_LINE, NOTE_LINE = 0.48, 0.15, 0.125
UNDATED: dict[str, Any] = {
    "pdf": {"metadata": {"CreationDate": None}},
    "svg": {"metadata": {"Date": None}},
}


def render(chart: Chart, style: Style) -> dict[str, bytes]:
    """The chart in each of the style's formats."""
    mpl.rcdefaults()
    mpl.rcParams.update(style.rc())
    with warnings.catch_warnings(record=True, action="always") as met:
        figure = _Layout(chart, style).figure
        canvas: Any = figure.canvas
        canvas.draw()
        if sum(
            _thin_ticks(ax.yaxis, 0) + (not panel.x.names and _thin_ticks(ax.xaxis, 2))
            for ax, panel in zip(figure.axes, chart.panels, strict=True)
        ):
            canvas.draw()
        figure.set_layout_engine("none")
        picture = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        # PGF comes last, since it rewrites the text.
        files = {k: io.BytesIO() for k in sorted(style.files, key="pgf".__eq__) if k != "csv"}
        for kind, file in files.items():
            if kind == "pgf":
                _to_latex(figure, style.math)
            if kind == "png":  # a palette makes the file a third of the size
                picture.quantize(256, Image.Quantize.MAXCOVERAGE).save(file, "png")
            else:
                figure.savefig(file, format=kind, dpi=300, **UNDATED.get(kind, {}))
    _pass_on([str(warning.message) for warning in met])
    return {kind: file.getvalue() for kind, file in files.items()}


def _thin_ticks(ruler: Any, gap: float) -> bool:
    """Leave out the numbers that come within `gap` pixels of another, and say if any did."""
    low, high = sorted(ruler.get_view_interval())
    labels = zip(ruler.get_majorticklocs(), ruler.get_ticklabels(), strict=False)  # may be hidden
    ticks = [(at, t.get_text(), t.get_window_extent()) for at, t in labels if low <= at <= high]
    kept = ticks[:1]
    for tick in ticks[1:]:
        if not tick[2].padded(gap).overlaps(kept[-1][2]):
            kept.append(tick)
    if crowded := len(kept) < len(ticks):
        ruler.set_ticks([at for at, *_ in kept], [text for _, text, _ in kept])
    return crowded


def _pass_on(messages: list[str]) -> None:
    """Warn once of all the glyphs that the font lacks, and of anything else as it came."""
    glyphs = {m: re.match(r"Glyph (\d+) .* missing", m) for m in messages}
    if lacking := "".join(dict.fromkeys(chr(int(found[1])) for found in glyphs.values() if found)):
        warnings.warn(
            f"the font lacks {lacking}; name one that has it in style > font", stacklevel=1
        )
    for message in (message for message, found in glyphs.items() if not found):
        warnings.warn(message, stacklevel=1)


def _to_latex(figure: Figure, maths: bool) -> None:
    """Keep the layout, and rewrite each text so that LaTeX prints it as it stands."""
    rulers = [ruler for ax in figure.axes for ruler in (ax.xaxis, ax.yaxis)]
    limits = [{"xlim": ax.get_xlim(), "ylim": ax.get_ylim()} for ax in figure.axes]
    places = [list(ruler.get_majorticklocs()) for ruler in rulers]
    labels = [r.get_major_formatter().format_ticks(p) for r, p in zip(rulers, places, strict=True)]
    for ruler, where, words in zip(rulers, places, labels, strict=True):
        ruler.set_ticks(where, [tex(word, maths) for word in words])
    for ax, view in zip(figure.axes, limits, strict=True):
        ax.set(**view)
        for line in ax.lines:
            line.set_rasterized(False)  # or the picture would need a second file
    ticks = {t for ax in figure.axes for t in (*ax.get_xticklabels(), *ax.get_yticklabels())}
    for text in set(figure.findobj(Text)) - ticks:
        text.set(text=tex(text.get_text(), maths), parse_math=False)


class _Layout:
    def __init__(self, chart: Chart, style: Style) -> None:
        self.style, self.scale = style, style.font_size / 8
        self.figure = figure = Figure(layout="constrained", dpi=PNG_DPI)
        self.renderer = FigureCanvasAgg(figure).get_renderer()
        small, width = style.font_size * 7 / 8, style.width
        least = (
            PANEL
            + LEGEND * chart.own_legends
            + END_VALUES * any(p.end_values for p in chart.panels)
        )
        columns = chart.asked_columns or min(chart.columns, int(width / least / self.scale))
        columns = max(1, min(columns, len(chart.panels)))
        rows = max(1, math.ceil(len(chart.panels) / columns))
        shared: dict[str, Any] = {}
        extra = np.zeros((3, rows))  # lines of each row that go on legends, titles and categories
        room = width / columns - (0.6 / columns if chart.same_y else 0.6) * self.scale - 0.08
        for i, panel in enumerate(chart.panels):
            first = figure.axes[0] if chart.same_y and i else None
            ax = figure.add_subplot(rows, columns, i + 1, sharey=first)
            entries = self._draw(ax, panel)
            title = self._wrap(chart.heading(i).replace(" = ", "\xa0=\xa0"), room)
            ax.set_title(title)
            ax.set_xlabel(self._wrap(panel.x.label, room))
            ax.set_ylabel(self._wrap(panel.y.label, 1.6 * self.scale if columns > 1 else 1.9))
            if chart.same_y and i % columns:
                ax.set_ylabel("")
                ax.tick_params(labelleft=False)
            lines, below_axis = 0, self._categories(ax, panel.x.names, room)
            if not chart.own_legends:
                shared |= entries
            elif entries:
                # Under the panel, a legend can hide no data.
                below = mpl.transforms.offset_copy(ax.transAxes, figure, y=-0.36 * self.scale)
                lines = self._legend(ax, entries, room + 0.2, "upper center", below)
            row = extra[:, i // columns]
            np.maximum(row, [lines, max(0, title.count("\n") - 1), below_axis], out=row)
        note = self._wrap(chart.note * style.footer, width - 0.1, small)
        foot = NOTE_LINE * self.scale * len(note.splitlines()) + 0.01
        if shared:
            above = mpl.transforms.offset_copy(figure.transFigure, figure, y=foot)
            lines = self._legend(figure, shared, width - 0.1, "lower center", above)
            foot += (0.07 + LEGEND_LINE * lines) * self.scale
        if not chart.panels:
            figure.text(0.5, 0.5, "No scenario has the runs\nthat this figure shows.", ha="center")
        if chart.title:
            figure.suptitle(
                self._wrap(chart.title, width - 0.1), size=style.font_size, weight="bold"
            )
        usual = np.interp(width / columns / self.scale, *HEIGHTS) * (0.85 if rows > 2 else 1)
        height = rows * (style.height or usual * self.scale) + foot
        height += LEGEND_LINE * self.scale * (extra.sum() + bool(chart.title))
        figure.set_size_inches(width, height)
        figure.set_layout_engine("constrained", rect=(0, foot / height, 1, 1 - foot / height))
        figure.text(0.5, 0.04 / height, note, size=small, color="#444444", ha="center", va="bottom")

    def _width(self, text: str, size: float | None = None) -> float:
        """Inches that a line of text takes."""
        maths = self.style.math and bool(MATHS.search(text))
        try:
            font = FontProperties(size=size)
            return self.renderer.get_text_width_height_descent(text, font, maths)[0] / PNG_DPI
        except ValueError as error:
            reason = str(error).strip().splitlines()[-1]
            raise InputError(f"the maths in '{text}' cannot be set: {reason}") from None

    def _wrap(self, text: str, width: float, size: float | None = None) -> str:
        """Text in lines that fit a width. A formula stays whole."""
        lines: list[str] = []
        for word in re.findall(rf"(?:{MATHS.pattern}|[^ ])+" if self.style.math else "[^ ]+", text):
            if lines and self._width(f"{lines[-1]} {word}", size) <= width:
                lines[-1] += f" {word}"
            else:
                self._width(word)  # which refuses bad maths
                lines.append(word)
        return "\n".join(lines)

    def _categories(self, ax: Axes, names: Sequence[str], room: float) -> float:
        """Wrap the names under an axis, or else stand them up. Return the lines that this adds."""
        if not names:
            return 0
        size, each = mpl.rcParams["xtick.labelsize"], 0.9 * room / len(names)
        labels = [self._wrap(name, each, size) for name in names]
        if all(self._width(line, size) <= each for text in labels for line in text.splitlines()):
            ax.set_xticklabels(labels)
            return max(text.count("\n") for text in labels)
        ax.tick_params("x", labelrotation=90)
        return max(self._width(name, size) for name in names) / LEGEND_LINE / self.scale

    def _legend(self, owner: Any, entries: dict[str, Any], width: float, loc: str, at: Any) -> int:
        """Add a legend of as many columns as fit, and return its number of lines."""
        # Measurements, which have markers, come before reference lines.
        names = sorted(entries, key=lambda name: not _has_marker(entries[name]))
        size, handle = mpl.rcParams["legend.fontsize"], HANDLE * self.scale
        labels = [self._wrap(name, width - handle, size) for name in names]
        widths = [max(self._width(line, size) for line in text.splitlines()) for text in labels]
        for count in range(len(labels), 0, -1):
            columns = np.array_split(np.arange(len(labels)), count)
            if sum(handle + max(widths[i] for i in column) for column in columns) <= width:
                break
        count = math.ceil(len(labels) / len(columns[0]))  # as few as give that many lines
        place = {"loc": loc, "bbox_to_anchor": (0.5, 0), "bbox_transform": at, "ncols": count}
        owner.legend([entries[name] for name in names], labels, **place)
        return max(sum(len(labels[i].splitlines()) for i in column) for column in columns)

    def _draw(self, ax: Axes, panel: Panel) -> dict[str, Any]:
        """Draw a panel, and return its legend's entries."""
        drawn = [(c, _curve(ax, c, self._colour(c))) for c in panel.curves if len(c.x)]
        marked = {x for curve in panel.curves if curve.look.marker is not None for x in curve.x}
        set_axis(ax, "x", panel.x, sorted(marked))
        set_axis(ax, "y", panel.y, [])
        if panel.end_values:
            lines = [line for curve, line in drawn if curve.look.line != "none"]
            _end_values(ax, lines, self.style.font_size * 7 / 8)
        return {
            curve.label: Line2D([], [], color="black", linestyle=curve.look.line)
            if curve.of
            else line
            for curve, line in drawn
        }

    def _colour(self, curve: Curve) -> str:
        colour, palette = curve.look.colour, self.style.colours
        if isinstance(palette, dict):
            label = (curve.of or curve.label).replace(" (uncertified)", "")
            if own := [name for name in palette if f"{label}, ".startswith(f"{name}, ")]:
                return palette[max(own, key=len)]
            palette = Style().colours
        return palette[colour % len(palette)] if isinstance(colour, int) else NEUTRALS[colour]


def _has_marker(handle: Any) -> bool:
    return isinstance(handle, Line2D) and handle.get_marker() != "None"


def _end_values(ax: Axes, lines: list[Line2D], size: float) -> None:
    """Print each line's last value in the margin, moved as little as keeps them all apart."""
    ends = sorted((np.asarray(line.get_ydata())[-1], i) for i, line in enumerate(lines))
    bottom, top = np.log(ax.get_ylim())
    wanted = (np.log([max(value, 1e-9) for value, _ in ends]) - bottom) / (top - bottom)
    gaps = 0.062 * np.arange(len(ends))
    up = np.maximum.accumulate(wanted - gaps)
    down = np.minimum.accumulate((wanted - gaps)[::-1])[::-1]
    for (value, i), height in zip(ends, (up + down) / 2 + gaps, strict=True):
        text = {"color": lines[i].get_color(), "size": size, "weight": "bold", "va": "center"}
        ax.text(0.985, height, f"{value:,.0f}", text, transform=ax.transAxes)


def _curve(ax: Axes, curve: Curve, colour: str) -> Any:
    look, x = curve.look, np.asarray(curve.x, dtype=float)
    if look.kind == "vertical":
        return ax.axvline(x[0], color=colour, linestyle=look.line, linewidth=0.9)
    if look.kind == "span":
        return ax.axvspan(x.min(), x.max(), color=colour, alpha=0.12, linewidth=0)
    marker = None if look.marker is None else MARKERS[look.marker % len(MARKERS)]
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
